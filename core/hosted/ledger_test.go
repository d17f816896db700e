package hosted

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// grow appends n rows that hold word.
func grow(t *testing.T, path, word string, n int) {
	t.Helper()
	if _, err := ledger.NewWriter(path).AppendAll(slices.Repeat([][]byte{fmt.Appendf(nil, `{"ts": "t", "word": %q}`, word)}, n)); err != nil {
		t.Error(err)
	}
}

func newLedger(t *testing.T, word string, n int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "l.jsonl")
	grow(t, path, word, n)
	return path
}

func expectSent(t *testing.T, w *hostedtest.Witness, want ...string) {
	t.Helper()
	var got []string
	for _, r := range w.Requests() {
		got = append(got, r.Target)
	}
	if !slices.Equal(got, want) {
		t.Errorf("sent %q, want %q", got, want)
	}
}

func TestOnlyALedgerThatExtendsItsPinIsSent(t *testing.T) {
	c, w := start(t)
	pinLedger := func(path string) (*Reply, error) {
		return c.PinLedger(t.Context(), Request{Ledger: path, Namespace: "a"})
	}
	for _, added := range []int{0, 1, recentRows - 1, recentRows} {
		req := Request{Ledger: newLedger(t, "honest", 3), Namespace: fmt.Sprint("n", added)}
		expect(t, "ok")(c.PinLedger(t.Context(), req))
		grow(t, req.Ledger, "more", added)
		expect(t, "ok", fmt.Sprintf(`"rows":%d,`, 3+added))(c.PinLedger(t.Context(), req))
	}
	expect(t, "ok")(pinLedger(newLedger(t, "honest", 3)))
	w.Requests()
	for _, path := range []string{newLedger(t, "honest", 2), newLedger(t, "forged", 3), newLedger(t, "forged", 4), newLedger(t, "forged", recentRows+9)} {
		expect(t, "refused", `"verdict":"BROKEN"`, `"namespace":"a"`)(pinLedger(path))
		expectSent(t, w, "/api/latest?ns=a")
	}
	for fault, want := range map[string]string{"html": "unreadable", "down": "network", "redirect": "redirect_refused", "rate-limited": "refused"} {
		w.Next("/api/latest", hostedtest.Faults[fault])
		expect(t, want)(pinLedger(newLedger(t, "honest", 4)))
		expectSent(t, w, "/api/latest?ns=a")
	}

	path := filepath.Join(t.TempDir(), "l.jsonl")
	expect(t, "missing")(pinLedger(path))
	for content, want := range map[string]string{"\n": "empty", "{}\n": "bounded", `{"chain": "0"}` + "\n": "refused"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		expect(t, want)(pinLedger(path))
	}
	expectSent(t, w)
}

func TestDefaultNamespaces(t *testing.T) {
	c, w := start(t)
	ctx, path := t.Context(), newLedger(t, "a", 2)
	first, _ := ledger.VerifyFile(path, ledger.Options{Keep: []int64{1}}).ChainAt(1)
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(first)))[:12]
	for _, names := range [][2]string{{"", "arcaeon-ledger-"}, {"acme", "acme-ledger-"}, {"team-", "team-ledger-"}} {
		w.Set(func(s *hostedtest.Settings) { s.Prefix = names[0] })
		expect(t, "ok", `/api/pin","namespace":"`+names[1]+id+`"`)(c.PinLedger(ctx, Request{Ledger: path}))
	}
	w.Requests()
	expect(t, "refused", `"status":403`)(c.PinLedger(ctx, Request{Ledger: path, Namespace: "mine"}))
	expectSent(t, w, "/api/latest?ns=mine", "/api/pin")

	// The name under the prefix is checked too, and may be too long to try.
	forged := newLedger(t, "a", 1)
	grow(t, forged, "b", 2)
	w.Set(func(s *hostedtest.Settings) { s.Prefix = fmt.Sprintf("%060d", 0) })
	expect(t, "refused", `"status":403`, `"namespace":"arcaeon-`)(c.PinLedger(ctx, Request{Ledger: newLedger(t, "c", 1)}))
	w.Set(func(s *hostedtest.Settings) { s.Prefix = "team-" })
	expect(t, "refused", "BROKEN")(c.PinLedger(ctx, Request{Ledger: forged}))
}

func TestAnotherKeysPinUnderASharedDefaultIsNoFinding(t *testing.T) {
	c, w := start(t)
	seal := func(word string, rows int) (*Reply, error) {
		return c.PinLedger(t.Context(), Request{Ledger: newLedger(t, word, rows), Default: "mcp-vet-sealed-scans", Suffix: "sealed-scans"})
	}
	expect(t, "ok", `"namespace":"mcp-vet-sealed-scans"`)(seal("theirs", 5))
	expect(t, "refused", "BROKEN")(seal("ours", 6))
	w.Set(func(s *hostedtest.Settings) { s.Prefix = "acme-" })
	expect(t, "ok", `"namespace":"acme-sealed-scans"`)(seal("ours", 2))
	expect(t, "refused", "BROKEN", `"namespace":"acme-sealed-scans"`)(seal("forged", 3))
}

func TestALedgerPinnedMeanwhileIsNotBroken(t *testing.T) {
	for _, during := range []string{"/api/latest", "/api/pin"} {
		c, w := start(t)
		req := Request{Ledger: newLedger(t, "a", 2), Namespace: "a"}
		overtake := hostedtest.Before(func() {
			grow(t, req.Ledger, "b", 1)
			expect(t, "ok")(c.PinLedger(t.Context(), req))
		})
		w.Next(during, overtake)
		expect(t, "ok", `"rows":3`)(c.PinLedger(t.Context(), req))

		w.Next("/api/latest", overtake)
		pins, err := c.Latest(t.Context(), "a")
		if r := pins.VerifyFile(req.Ledger, "a", ledger.Options{}); err != nil || r.Verdict != verdict.Verified || r.Since.PinnedRows != 4 {
			t.Errorf("%+v, %v", r.Report, err)
		}
	}
}

func TestManyWritersPinOneLedger(t *testing.T) {
	c, _ := start(t)
	req := Request{Ledger: newLedger(t, "a", 1), Namespace: "a"}
	var writers sync.WaitGroup
	for range 6 {
		writers.Go(func() {
			for range 8 {
				grow(t, req.Ledger, "b", 1)
				if _, err := c.PinLedger(t.Context(), req); err != nil && kind(err) != "bounded" {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	expect(t, "ok", `"rows":49`)(c.PinLedger(t.Context(), req))
}

func TestAConflictThatNoRaceExplainsStands(t *testing.T) {
	c, w := start(t)
	w.Next("/api/pin", hostedtest.Answer(409, `{"error": "fewer rows", "latest_rows": 9}`))
	expect(t, "refused", `"latest_rows":9`)(c.PinLedger(t.Context(), Request{Ledger: newLedger(t, "a", 2), Namespace: "a"}))
	expectSent(t, w, "/api/latest?ns=a", "/api/pin", "/api/latest?ns=a")
}

func TestLatestAccusesNoLedgerOnAnOddAnswer(t *testing.T) {
	c, w := start(t)
	path := newLedger(t, "a", 2)
	pinned := func(fields string) hostedtest.Fault { return hostedtest.Answer(200, `{"pin": {`+fields+`}}`) }
	for i, fault := range []hostedtest.Fault{
		hostedtest.Before(func() {}), hostedtest.Answer(404, "<h1>Not found"), hostedtest.Faults["rate-limited"], hostedtest.Faults["html"],
		pinned(`"namespace": "b", "rows": 9, "chain": "` + someHead.Chain + `"`), pinned(`"rows": 0, "chain": "` + someHead.Chain + `"`),
		pinned(`"rows": 2, "chain": "1cd546de"`), pinned(`"rows": 2`),
	} {
		w.Next("/api/latest", fault)
		pins, err := c.Latest(t.Context(), "a")
		if r := pins.VerifyFile(path, "a", ledger.Options{}); err != nil || r.Verdict != verdict.CouldNotLook || (r.Reason == verdict.ReasonNameNotFound) != (i == 0) {
			t.Errorf("answer %d: %+v, %v", i, r.Gap, err)
		}
	}
}
