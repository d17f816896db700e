package pin

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func hold(text, pins, namespace string) *Report {
	return readText(pins).Verify(strings.NewReader(text), "ledger", namespace, ledger.Options{})
}

// brief returns v as JSON without quotes, and with H2 for the honest chain of
// row 2, R2 for the rewritten one, and so on.
func brief(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	pairs := []string{`"`, ""}
	for i := range honest.chains {
		pairs = append(pairs, honest.chains[i], fmt.Sprint("H", i+1), rewritten.chains[i], fmt.Sprint("R", i+1))
	}
	return strings.NewReplacer(pairs...).Replace(string(text))
}

func TestLedgerAgainstPins(t *testing.T) {
	const at2 = "namespace:ns,pinned_rows:2,pinned_chain:H2,"
	for name, c := range map[string]struct {
		ledger, pins string
		verdict      verdict.Verdict
		since        string
	}{
		"at the pin": {
			honest.text(2), pinFile(honest.pin(2)), verdict.Verified,
			"{rows_since_pin:0," + at2 + "chain_at_pin:H2,chain_matches:true,pins_compared:1}",
		},
		"grown, with legacy pins": {
			honest.text(4), honest.pin(1) + "\n" + honest.pin(2) + "\n" + honest.pin(2), verdict.Verified,
			"{rows_since_pin:2," + at2 + "chain_at_pin:H2,chain_matches:true,pins_compared:3}",
		},
		"truncated": {
			honest.text(1), pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:-1," + at2 + "truncated:true,pins_compared:1}",
		},
		"emptied": {
			"", pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:-2," + at2 + "truncated:true,pins_compared:1}",
		},
		"cut to look torn": {
			honest.text(1) + honest.lines[1][:9], pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:-1," + at2 + "truncated:true,pins_compared:1}",
		},
		"rewritten": {
			rewritten.text(3), pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:1," + at2 + "chain_at_pin:R2,chain_matches:false,rewritten:true,pins_compared:1}",
		},
		"chains stripped": {
			"{}\n{}\n", pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:0," + at2 + "chain_at_pin:null,chain_matches:false,rewritten:true,pins_compared:1}",
		},
		"broken, though the pin fits": {
			honest.text(2) + "junk\n", pinFile(honest.pin(2)), verdict.Broken,
			"{rows_since_pin:0," + at2 + "chain_at_pin:H2,chain_matches:true,pins_compared:1}",
		},
		"bounded, with the unchained row counted": {
			"{}\n\n" + honest.text(1), pinFile(record("ns", 2, honest.chains[0])), verdict.CouldNotLook,
			"{rows_since_pin:0,namespace:ns,pinned_rows:2,pinned_chain:H1,chain_at_pin:H1,chain_matches:true,pins_compared:1}",
		},
		"rewritten and pinned again": {
			rewritten.text(4), pinFile(honest.pin(1), honest.pin(2), honest.pin(3), rewritten.pin(4)), verdict.Broken,
			"{rows_since_pin:0,namespace:ns,pinned_rows:4,pinned_chain:R4,chain_at_pin:R4,chain_matches:true,rewritten:true,pins_compared:4," +
				"earlier_pin:{pinned_rows:2,pinned_chain:H2,chain_at_pin:R2,chain_matches:false,rewritten:true}}",
		},
		"truncated and pinned again": {
			honest.text(2), pinFile(honest.pin(3), honest.pin(2)), verdict.Broken,
			"{rows_since_pin:0," + at2 + "chain_at_pin:H2,chain_matches:true,truncated:true,pins_compared:2," +
				"earlier_pin:{pinned_rows:3,pinned_chain:H3,truncated:true}}",
		},
		"two histories": {
			honest.text(2), pinFile(rewritten.pin(2), rewritten.pin(2), honest.pin(2)), verdict.Broken,
			"{rows_since_pin:0," + at2 + "chain_at_pin:H2,chain_matches:true,rewritten:true,pins_compared:3," +
				"earlier_pin:{pinned_rows:2,pinned_chain:R2,chain_at_pin:H2,chain_matches:false,rewritten:true},equivocation:{rows:2,chains:[R2,H2]}}",
		},
	} {
		r := hold(c.ledger, c.pins, "")
		if got := brief(t, r.Since); r.Verdict != c.verdict || got != c.since {
			t.Errorf("%s:\n got %v %s\nwant %v %s", name, r.Verdict, got, c.verdict, c.since)
		}
		ok := map[verdict.Verdict]string{verdict.Verified: "true", verdict.Broken: "false", verdict.CouldNotLook: "null"}[c.verdict]
		if !r.TruncationChecked || brief(t, r.OK) != ok || (r.Gap != nil) != (ok == "null") {
			t.Errorf("%s: the report disagrees with its verdict: %s", name, brief(t, r))
		}
	}
}

func TestOtherNamespacesAreIgnored(t *testing.T) {
	pins := pinFile(honest.pin(2), record("NS", 4, rewritten.chains[3]))
	for namespace, want := range map[string]verdict.Verdict{"ns": verdict.Verified, "NS": verdict.Broken} {
		if r := hold(honest.text(4), pins, namespace); r.Verdict != want || r.Since.PinsCompared != 1 {
			t.Errorf("%s: got %s", namespace, brief(t, r))
		}
	}
}

func TestNoComparisonIsNeverVerified(t *testing.T) {
	good := honest.pin(2)
	for name, c := range map[string]struct {
		pins, namespace string
		reason          verdict.Reason
		rowsSince       string
	}{
		"no file":           {absent, "", verdict.ReasonMissing, "null"},
		"damaged":           {pinFile(good) + "junk", "", verdict.ReasonUnreadable, "null"},
		"negative rows":     {record("ns", -1, "genesis"), "", verdict.ReasonUnreadable, "null"},
		"rows is true":      {record("ns", true, honest.chains[0]), "", verdict.ReasonUnreadable, "null"},
		"no namespace":      {pinFile(record("", 2, honest.chains[1]), good), "ns", verdict.ReasonUnreadable, "null"},
		"not a chain":       {record("ns", 2, strings.ToUpper(honest.chains[1])), "", verdict.ReasonUnreadable, "null"},
		"no pins":           {"\n", "ns", verdict.ReasonEmpty, "null"},
		"a pin of no rows":  {record("ns", 0, "genesis"), "", verdict.ReasonEmpty, "2"},
		"unknown namespace": {pinFile(good), "other", verdict.ReasonNameNotFound, "null"},
		"two namespaces":    {pinFile(good, record("other", 1, honest.chains[0])), "", verdict.ReasonNameNotFound, "null"},
	} {
		path := filepath.Join(t.TempDir(), "pins")
		put(t, path, c.pins)
		f := ReadFile(path)
		r := f.Verify(strings.NewReader(honest.text(2)), "ledger", c.namespace, ledger.Options{})
		if r.Verdict != verdict.CouldNotLook || r.OK != nil || r.TruncationChecked || r.Reason != c.reason || r.Where != path ||
			r.Since.Reason != c.reason || brief(t, r.Since.RowsSincePin) != c.rowsSince {
			t.Errorf("%s: got %s", name, brief(t, r))
		}
		if r := f.Verify(strings.NewReader("junk"), "ledger", c.namespace, ledger.Options{}); r.Verdict != verdict.Broken || r.Gap != nil {
			t.Errorf("%s softens a break: %s", name, brief(t, r))
		}
	}
}

func TestChainlessRowAgainstAGenesisPin(t *testing.T) {
	r := hold("{}\n", record("ns", 1, "genesis"), "")
	if r.Verdict != verdict.CouldNotLook || r.TruncationChecked || !strings.Contains(brief(t, r.Since), "chain_at_pin:null,chain_matches:null") {
		t.Errorf("got %s", brief(t, r))
	}
	if r := hold(honest.text(1), record("ns", 1, "genesis"), ""); r.Verdict != verdict.Broken {
		t.Errorf("a chained row: got %s", brief(t, r))
	}
}

func TestDeclarationCannotExcusePinnedRows(t *testing.T) {
	// Row 2 is edited, and row 4 declares it.
	changed := strings.Replace(honest.lines[1], "2", "9", 1)
	h := newHistory(`{"n": 1}`, `{"n": 2}`, `{"n": 3}`, fmt.Sprintf(
		`{"op": "chain_break_declared", "orphan_line": 2, "orphan_sha256": "%x", "why": "an edit"}`, sha256.Sum256([]byte(strings.TrimSpace(changed)))))
	h.lines[1] = changed
	for rows, excused := range map[int]bool{1: true, 2: false, 3: false, 4: true} {
		r := hold(h.text(4), h.pin(rows), "")
		if excused && (r.Verdict != verdict.CouldNotLook || r.Since.Rewritten) ||
			!excused && (r.Verdict != verdict.Broken || !r.Since.Rewritten || r.Since.DeclaredLine != 2) {
			t.Errorf("pinned at row %d: got %s", rows, brief(t, r))
		}
	}
}

func TestEarlyBreakDeclaredLast(t *testing.T) {
	late := lateDeclarations([]ledger.Declaration{{Line: 1, Row: 1, AtRow: 9}, {Line: 2, Row: 2, AtRow: 3}})
	if c := compare(&ledger.Report{Rows: 9}, Pin{Rows: 5}, late); c.DeclaredLine != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestAbsentLedgerIsNotCompared(t *testing.T) {
	r := readText(firstPin).VerifyFile(filepath.Join(t.TempDir(), "absent"), "", ledger.Options{})
	if r.Verdict != verdict.CouldNotLook || r.Reason != verdict.ReasonMissing || strings.Contains(brief(t, r), "since_pin") {
		t.Errorf("got %s", brief(t, r))
	}
}

func TestCallersOptionsAreKept(t *testing.T) {
	keep := []int64{2, 0}
	r := readText(firstPin).Verify(strings.NewReader(honest.text(2)+"{"), "ledger", "", ledger.Options{Strict: true, Keep: keep[:1]})
	if chain, _ := r.ChainAt(2); r.Verdict != verdict.Broken || chain != honest.chains[1] || keep[1] != 0 {
		t.Errorf("got %v, the chain %q and the list %v", r.Verdict, chain, keep)
	}
}

func TestKeysOfAReport(t *testing.T) {
	report, err := canon.ValueOf(hold(honest.text(1), "", ""))
	must(t, err)
	var keys []string
	for key := range report.Members() {
		keys = append(keys, key)
	}
	want := strings.Fields(`verdict ok rows chained prechain first_break breaks verified_scope declared_breaks declared
		looked_for where reason_word reason since_pin truncation_checked notes`)
	if !slices.Equal(keys, want) {
		t.Errorf("got %v", keys)
	}
}
