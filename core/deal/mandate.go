package deal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A Mandate is what the buyer's agent is allowed to spend.
type Mandate struct {
	Merchant, Cap, Currency string
	NotBefore, NotAfter     *string  // ISO 8601
	May, MayNot             []string // recorded, never interpreted
}

func (m Mandate) body() object {
	return object{}.text("merchant", m.Merchant).text("cap", m.Cap).text("currency", m.Currency).
		optional("not_before", m.NotBefore).optional("not_after", m.NotAfter).
		raw("may", array(m.May, quoted)).raw("may_not", array(m.MayNot, quoted))
}

func (m Mandate) scope() string {
	scope := fmt.Sprintf("up to %s %s at %s", m.Cap, m.Currency, m.Merchant)
	if m.NotBefore != nil && *m.NotBefore != "" {
		scope += ", from " + *m.NotBefore
	}
	if m.NotAfter != nil && *m.NotAfter != "" {
		scope += ", until " + *m.NotAfter
	}
	return scope
}

// Mandate records the buyer's mandate. If sidecar is not empty the mandate is
// sealed: the tape gets only its digest, and its body goes to that new file.
func (w Writer) Mandate(m Mandate, sidecar string) (row []byte, err error) {
	body := m.body()
	digest := digestOf(body)
	if w.Party != Buyer {
		return nil, refuse("only the buyer records a mandate")
	} else if !utf8.Valid(body) {
		return nil, errNotText
	}
	shared := object{}.text("mandate_digest", digest)
	private := []ledger.Field{ledger.StringField("mandate_digest", digest)}
	if sidecar == "" {
		private = append(private, ledger.StringField("scope", m.scope()), ledger.Field{Key: "mandate", JSON: body})
	} else {
		// The body comes first: a digest without it could never be opened.
		if err := w.seal(sidecar, digest, body); err != nil {
			return nil, err
		}
		private = append(private, ledger.Field{Key: "sealed", JSON: []byte("true")})
	}
	if row, err = w.record(StepMandate, shared, private); err != nil {
		if sidecar != "" {
			_ = os.Remove(sidecar)
		}
		return nil, err
	}
	w.checkAmount("cap", m.Cap)
	w.checkWindow(m)
	return row, nil
}

func (w Writer) seal(path, digest string, body object) error {
	if durable.SamePath(path, w.Tape) || durable.SamePath(path, w.Tape+".lock") {
		return refuse("%s belongs to the tape; give the sealed mandate a file of its own", path)
	}
	sidecar := parsed(object{}.text("deal", w.Deal).text("mandate_digest", digest).raw("mandate", body))
	err := durable.Create(path, append(canon.Form{KeepOrder: true, Indent: 1}.Append(nil, sidecar), '\n'))
	if errors.Is(err, fs.ErrExist) {
		return refuse("%s exists, and may be another mandate's only copy; name a new file", path)
	} else if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return refuse("cannot write the sealed mandate: %v; check its folder", err)
	}
	return err
}

func (w Writer) checkWindow(m Mandate) {
	var times []time.Time
	for _, bound := range []*string{m.NotBefore, m.NotAfter} {
		if bound == nil {
			continue
		}
		if t, ok := parseTime(*bound); ok {
			times = append(times, t)
		} else if *bound == "" {
			w.warnf("a bound of the window is empty, so it sets no limit")
		} else {
			w.warnf("the window's bound %q is not ISO 8601, so no commit can be checked against it; write it as 2026-03-01T10:00:00Z", *bound)
		}
	}
	if len(times) == 2 && times[0].After(times[1]) {
		w.warnf("the window ends before it starts, so no commit can be inside it")
	}
}

const maxSidecar = ledger.MaxLine

// ReadSidecar returns the body that a sealed mandate's file holds, for
// [Commit.Disclosed]. It is empty if the file has none.
func ReadSidecar(path string) ([]byte, error) {
	var doc canon.Doc
	text, err := durable.ReadText(path, maxSidecar)
	if err = cmp.Or(err, doc.Parse(text)); err != nil {
		return nil, refuse(`cannot read %s: %v; give the file that "deal mandate --sealed" wrote`, path, err)
	}
	return doc.Root().Get("mandate").Raw(), nil
}

// A standing is the answer of the mandate check.
type standing struct {
	inside string // true, false or null, as JSON
	reason string // quotes nothing of the mandate, which may be sealed
}

func outside(reason string) standing   { return standing{"false", reason} }
func undecided(reason string) standing { return standing{"null", reason} }

// mandates maps the digest of each mandate row to its body, which is absent
// unless a row or one of disclosed has a body with that digest.
func mandates(rows []*row, disclosed [][]byte) map[string]canon.Value {
	bodies := map[string]canon.Value{}
	disclosed = slices.Clone(disclosed)
	for _, r := range rows {
		bodies[r.cited()] = canon.Value{}
		disclosed = append(disclosed, r.value().Get("mandate").Raw())
	}
	delete(bodies, "")
	for _, body := range disclosed {
		digest := digestOf(body)
		if _, cited := bodies[digest]; cited {
			bodies[digest] = parsed(body)
		}
	}
	return bodies
}

// judge holds terms, committed to at a time, against the mandate that they cite.
func judge(bodies map[string]canon.Value, cited string, terms canon.Value, at time.Time) standing {
	body, recorded := bodies[cited]
	total, totalOK := parseAmount(spelling(terms.Get("total")))
	limit, limitOK := parseAmount(spelling(body.Get("cap")))
	from, fromOK := bound(body.Get("not_before"), at)
	until, untilOK := bound(body.Get("not_after"), at)
	switch {
	case !recorded:
		return outside("it cites no mandate that this tape has for the deal")
	case body.Kind() != canon.Object:
		return undecided("the mandate is sealed or changed, and no sidecar has the body that fits its digest")
	case terms.Get("seller").Text() != body.Get("merchant").Text():
		return outside("the seller is not the mandate's merchant")
	case terms.Get("currency").Text() != body.Get("currency").Text():
		return outside("the currency is not the mandate's")
	case !totalOK:
		return undecided("the total is negative or no plain decimal")
	case !limitOK:
		return undecided("the cap is negative or no plain decimal")
	case total.exceeds(limit):
		return outside("the total is over the cap")
	case !fromOK || !untilOK:
		return undecided("a bound of the mandate's window is not ISO 8601")
	case at.Before(from):
		return outside("the mandate's window had not opened")
	case at.After(until):
		return outside("the mandate's window had closed")
	}
	return standing{"true", "seller, currency, total and time are within the mandate"}
}

// bound reads one end of a window. One that is not set is taken as open.
func bound(v canon.Value, open time.Time) (time.Time, bool) {
	if v.Unset() || string(v.Raw()) == `""` {
		return open, true
	}
	return parseTime(v.Text())
}
