package deal

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestPackKeepsRowsThatATapeLost(t *testing.T) {
	r, folder := newRig(t), t.TempDir()
	r.must(r.seller.Pay("card", "r", "1", "USD"))
	want := r.must(os.ReadFile(r.seller.Tape))
	r.must(nil, r.check("").Pack(folder))
	r.must(nil, os.Remove(r.seller.Tape))
	report := r.check("")
	r.must(nil, report.Pack(folder))
	if len(report.SetAside) != 1 || !bytes.Equal(r.must(os.ReadFile(report.SetAside[0])), want) {
		t.Errorf("the seller's row is not in %v", report.SetAside)
	}
}

func TestScopeOfASealedMandateIsDisclosed(t *testing.T) {
	r := newRig(t)
	r.must(nil, os.WriteFile(r.buyer.Tape, []byte(`{"kind":"deal.mandate","deal":"d","sealed":true,"scope":"up to 5 USD"}`+"\n"), 0o600))
	if got := r.check("").Disclosed(); !strings.Contains(got, "summary of a sealed mandate") {
		t.Errorf("got %q", got)
	}
}
