package hosted

import (
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
)

//go:embed offers.json
var bundledOffers []byte

const offersSchema = "arcaeon-offers/v1"

// Offers are the plans that the witness's vendor sells. Their text is the
// file's own, so escape it for a terminal.
type Offers struct {
	Updated string
	Tiers   []Tier // of every product, in file order
}

// A Tier is one plan.
type Tier struct {
	Plan, Price, Cap string
	// Checkout is where to pay. It is empty unless the link is https and on sale.
	Checkout string
	// Withheld says why Checkout is empty.
	Withheld string
}

// ReadOffers reads an offers file or, if path is empty, the bundled one.
func ReadOffers(path string) (*Offers, error) {
	if path == "" {
		return parseOffers(bundledOffers)
	}
	text, err := durable.ReadText(path, 16<<20)
	if err != nil {
		return nil, err
	}
	offers, err := parseOffers(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not an offers file: %w", path, err)
	}
	return offers, nil
}

func parseOffers(text []byte) (*Offers, error) {
	root, err := canon.ParseObject(text, canon.InvalidUTF8|canon.DuplicateKey)
	if err != nil {
		return nil, err
	}
	if schema := root.Get("schema"); !schema.Unset() && schema.Text() != offersSchema {
		return nil, fmt.Errorf(`its "schema" is not %s`, offersSchema)
	}
	if root.Get("products").Kind() != canon.Array {
		return nil, errors.New(`it has no list of "products"`)
	}
	offers := &Offers{Updated: root.Get("updated").Text()}
	for product := range root.Get("products").Items() {
		tiers := product.Get("tiers")
		if product.Kind() != canon.Object || !tiers.Unset() && tiers.Kind() != canon.Array {
			return nil, errors.New(`each product must be an object, and its "tiers" a list`)
		}
		for tier := range tiers.Items() {
			if tier.Get("plan").Text() == "" {
				return nil, fmt.Errorf(`tier %d has no "plan"`, len(offers.Tiers)+1)
			}
			offers.Tiers = append(offers.Tiers, tierOf(tier))
		}
	}
	return offers, nil
}

func tierOf(v canon.Value) Tier {
	shown := func(key string) string {
		if v.Get(key).Kind() == canon.Number {
			return string(v.Get(key).Raw())
		}
		return v.Get(key).Text()
	}
	t := Tier{Plan: shown("plan"), Cap: shown("cap"), Price: "see catalog"}
	if monthly := shown("price_usd_month"); monthly != "" {
		t.Price = "$" + monthly + "/month"
	} else if once := shown("price_usd"); once != "" {
		t.Price = "$" + once
	}
	link, status := v.Get("checkout").Text(), v.Get("status")
	switch u, err := url.Parse(link); {
	case link == "":
		t.Withheld = "it has no checkout link"
	case !status.Unset() && status.Text() != "live":
		t.Withheld = fmt.Sprintf(`its status is %.80s, not "live"`, status.Raw())
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.Contains(link, " "):
		t.Withheld = "its link is not a plain https URL"
	default:
		t.Checkout = link
	}
	return t
}

// Checkout returns the link of a plan that is on sale.
func (o *Offers) Checkout(plan string) (string, error) {
	var onSale []string
	why := "there is no such plan"
	for _, t := range o.Tiers {
		switch {
		case t.Plan == plan && t.Checkout != "":
			return t.Checkout, nil
		case t.Plan == plan:
			why = t.Withheld
		case t.Checkout != "":
			onSale = append(onSale, t.Plan)
		}
	}
	if onSale == nil {
		onSale = []string{"none"}
	}
	return "", fmt.Errorf("%q cannot be bought: %s (on sale: %.400s)", plan, why, strings.Join(onSale, ", "))
}
