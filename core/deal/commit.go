package deal

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// An Item is one line of an order.
type Item struct {
	SKU       string
	Quantity  int64
	UnitPrice string
}

// ParseItem reads SKU:QTY:PRICE. The SKU may have colons of its own.
func ParseItem(text string) (Item, error) {
	if parts := strings.Split(text, ":"); len(parts) >= 3 {
		last := len(parts) - 1
		quantity, err := strconv.ParseInt(strings.TrimSpace(parts[last-1]), 10, 64)
		if item := (Item{strings.Join(parts[:last-1], ":"), quantity, parts[last]}); err == nil && item.SKU != "" && item.UnitPrice != "" {
			return item, nil
		}
	}
	return Item{}, refuse("the item %q must be SKU:QTY:PRICE with a whole QTY, such as pens-12:2:9.50", text)
}

func (i Item) json() []byte {
	return object{}.text("sku", i.SKU).raw("qty", strconv.AppendInt(nil, i.Quantity, 10)).text("unit_price", i.UnitPrice)
}

// A Commit is the terms that a party agrees to.
type Commit struct {
	Seller          string
	Items           []Item
	Total, Currency string
	ShipTo          *string // only its digest is recorded
	BuyerRef        *string
	// MandateDigest names the mandate. For the buyer it defaults to the deal's last.
	MandateDigest *string
	Note          *string  // not compared
	Disclosed     [][]byte // bodies of sealed mandates, for the check only: see [ReadSidecar]
}

// Commit records terms. The buyer's row also says whether they are inside the
// mandate, and is written whatever the answer.
func (w Writer) Commit(c Commit) (row []byte, err error) {
	var shipTo *string
	if c.ShipTo != nil {
		if !utf8.ValidString(*c.ShipTo) {
			return nil, errNotText
		}
		shipTo = new(digestOf(quoted(*c.ShipTo)))
	}
	if len(c.Items) == 0 {
		return nil, refuse("a commit needs an item")
	}
	terms := object{}.raw("items", array(c.Items, Item.json)).text("total", c.Total).text("currency", c.Currency).
		optional("ship_to_digest", shipTo).text("seller", c.Seller).optional("buyer_ref", c.BuyerRef)
	shared := func(cited *string) object { return object{}.raw("terms", terms).optional("mandate_digest", cited) }
	var private []ledger.Field
	if c.Note != nil {
		private = append(private, ledger.StringField("note", *c.Note))
	}
	var s standing
	if w.Party != Buyer {
		row, err = w.record(StepCommit, shared(c.MandateDigest), private)
	} else {
		row, err = w.decide(StepCommit, func(e *extract, now time.Time) (object, []ledger.Field, error) {
			rows, cited := e.of(StepMandate), ""
			if c.MandateDigest != nil {
				cited = *c.MandateDigest
			} else if len(rows) > 0 {
				cited = rows[len(rows)-1].cited()
			}
			s = judge(mandates(rows, c.Disclosed), cited, parsed(terms), now)
			return shared(orNull(cited)), append(private,
				ledger.Field{Key: "inside_mandate", JSON: []byte(s.inside)}, ledger.StringField("mandate_reason", s.reason)), nil
		})
	}
	if err != nil {
		return nil, err
	}
	w.checkAmount("total", c.Total)
	if s.inside != "" && s.inside != "true" {
		w.warnf("recorded with inside_mandate %s: %s", s.inside, s.reason)
	}
	return row, nil
}
