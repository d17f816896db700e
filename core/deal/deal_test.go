package deal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A rig is the two parties of one deal.
type rig struct {
	*testing.T
	buyer, seller Writer
}

func newRig(t *testing.T) rig {
	dir := t.TempDir()
	return rig{t, Writer{Tape: filepath.Join(dir, "b"), Deal: "d", Party: Buyer}, Writer{Tape: filepath.Join(dir, "s"), Deal: "d", Party: Seller}}
}

func (r rig) must(text []byte, err error) []byte {
	if err != nil {
		r.Error(err)
	}
	return text
}

func (r rig) check(pins string) *Report {
	d := Dispute{Deal: "d", Buyer: r.buyer.Tape, Seller: r.seller.Tape}
	if pins != "" {
		d.Pins = r.buyer.Tape + ".pins"
		r.must(nil, os.WriteFile(d.Pins, []byte(pins), 0o600))
	}
	return Check(d)
}

func order(price, total string) Commit {
	return Commit{Seller: "acme", Items: []Item{{"pen", 1, price}}, Total: total, Currency: "USD"}
}

func TestMandateCheck(t *testing.T) {
	for _, c := range []struct{ merchant, limit, currency, from, until, total, want string }{
		{"acme", "60.00", "USD", "2020-01-01", "2999-01-01", "6e1", "true"},
		{"acme", "1e999999999", "USD", "", "", "-0", "true"},
		{"Acme", "junk", "USD", "", "", "1", "false"},
		{"acme", "60", "usd", "", "", "1", "false"},
		{"acme", "1,000", "USD", "", "", "1", "null"},
		{"acme", "60", "USD", "", "", "-1", "null"},
		{"acme", "60", "USD", "soon", "", "1e999999999", "false"},
		{"acme", "60", "USD", "2999-01-01", "soon", "1", "null"},
		{"acme", "60", "USD", "2999-01-01", "", "1", "false"},
		{"acme", "60", "USD", "", "2020-01-01", "1", "false"},
	} {
		r := newRig(t)
		r.must(r.buyer.Mandate(Mandate{Merchant: c.merchant, Cap: c.limit, Currency: c.currency, NotBefore: &c.from, NotAfter: &c.until}, ""))
		if row := r.must(r.buyer.Commit(order("1", c.total))); string(parsed(row).Get("inside_mandate").Raw()) != c.want {
			t.Errorf("%v: got %s", c, row)
		}
	}
}

func TestAfterCancelFollowsTheTapesOrder(t *testing.T) {
	for range 10 {
		r := newRig(t)
		var writers sync.WaitGroup
		for i := range 6 {
			if i == 3 {
				writers.Go(func() { r.must(r.seller.Cancel("no stock")) })
			}
			writers.Go(func() { r.must(r.seller.Ship("ups", "1", nil)) })
		}
		writers.Wait()
		rows, report, err := Rows(r.seller.Tape, "d")
		if err != nil || len(rows) != 7 || report.Verdict != verdict.Verified {
			t.Fatal(len(rows), report, err)
		}
		want := "false"
		for _, row := range rows {
			if got := string(parsed(row).Get("after_cancel").Raw()); got == "" {
				want = "true"
			} else if got != want {
				t.Fatalf("%s", rows)
			}
		}
	}
}

func TestTapesInUseMatch(t *testing.T) {
	r := newRig(t)
	var writers sync.WaitGroup
	for _, w := range []Writer{r.buyer, r.seller} {
		r.must(w.Commit(order("1", "1")))
		w.Deal = "another"
		writers.Go(func() {
			for range 40 {
				r.must(w.Pay("card", "x", "1", "USD"))
			}
		})
	}
	for range 40 {
		if report := r.check(""); report.Verdict != verdict.Matched {
			t.Error(report.Summary)
		}
	}
	writers.Wait()
}

func TestWhoseAPinIs(t *testing.T) {
	r := newRig(t)
	pinOf := func(namespace string, rows int, row []byte) string {
		return fmt.Sprintf(`{"namespace": %q, "rows": %d, "chain": %q}`+"\n", namespace, rows, strings.ToUpper(parsed(row).Get("chain").Text()))
	}
	bought, sold := pinOf("b", 1, r.must(r.buyer.Commit(order("1", "1")))), pinOf("s", 1, r.must(r.seller.Commit(order("1", "1"))))
	cut := pinOf("b", 2, nil)
	for pins, want := range map[string]string{
		bought + sold:                      "MATCHED",
		bought + cut:                       "MISSING buyer",
		cut + sold:                         "MISSING buyer",
		cut:                                "MISSING buyer seller",
		bought + sold + pinOf("x", 5, nil): "COULD NOT LOOK",
		bought + pinOf("x", 5, nil) + pinOf("y", 5, nil): "COULD NOT LOOK",
		pinOf("b", 0, nil):                       "COULD NOT LOOK",
		"[]":                                     "COULD NOT LOOK",
		"[" + bought + ", 7]":                    "COULD NOT LOOK",
		`{"seller": ` + bought + `, "buyer": 7}`: "ALTERED seller",
	} {
		report := r.check(pins)
		got := report.Verdict.String()
		for _, f := range report.Findings {
			got += " " + string(f.Side)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", pins, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	r := newRig(t)
	digest := parsed(r.must(r.buyer.Mandate(Mandate{Merchant: "acme", Cap: "60", Currency: "USD"}, ""))).Get("mandate_digest").Text()
	for _, w := range []Writer{r.buyer, r.seller} {
		for _, c := range []Commit{order("0.1", "0.10"), order("60", "61")} {
			c.MandateDigest = &digest
			r.must(w.Commit(c))
		}
		r.must(w.Pay("card", "x", "61", "USD"))
	}
	want := []string{
		"commit#2 is outside its mandate: the total is over the cap",
		"2 commits together come to 61.10, which is over their mandate's cap of 60",
		"on both tapes, commit#2 has a total of 61, but its items come to 60",
		"on both tapes, the payments come to 61 USD, but the committed total is 61.10 USD",
	}
	if report := r.check(""); report.Verdict != verdict.Matched || !slices.Equal(report.Warnings, want) {
		t.Errorf("%s\n%q", report.Summary, report.Warnings)
	}
}

func TestUnusableTapes(t *testing.T) {
	for row, want := range map[string]string{
		`{"kind": "deal.refund", "deal": "d", "party": "seller"}`:            "COULD NOT LOOK",
		`{"kind": "deal.pay", "deal": "d", "party": "buyer"}`:                "COULD NOT LOOK",
		`{"kind": "deal.pay", "deal": "d", "party": "seller", "shared": []}`: "ALTERED at pay#1 (seller tape)",
		`{"kind": "note", "deal": "d"}`:                                      "MATCHED",
	} {
		r := newRig(t)
		r.must(r.buyer.Commit(order("1", "1")))
		r.must(r.seller.Commit(order("1", "1")))
		_, err := ledger.NewWriter(r.seller.Tape).AppendJSON([]byte(row))
		if got := r.check("").Summary; err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, %v", row, got, err)
		}
	}
}
