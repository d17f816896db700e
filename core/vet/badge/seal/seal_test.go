package seal

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
)

func start(t *testing.T) (w *hostedtest.Witness, path string, seal func() *badge.Sealing) {
	w, path = hostedtest.Start(), filepath.Join(t.TempDir(), "scans.jsonl")
	t.Cleanup(w.Close)
	client, err := hosted.New(w.URL, hostedtest.Key)
	if err != nil {
		t.Fatal(err)
	}
	return w, path, func() *badge.Sealing {
		return Seal(t.Context(), client, &badge.Report{Verdict: "low-severity findings"}, Request{Ledger: path})
	}
}

func TestSealsAtOnceShareALedger(t *testing.T) {
	_, path, seal := start(t)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if s := seal(); !s.Sealed {
				t.Error(s.Reason)
			}
		})
	}
	all.Wait()
	s := seal()
	if r := ledger.VerifyFile(path, ledger.Options{}); r.Verdict != verdict.Verified || *s.Head != (badge.Head{Rows: 5, Chain: r.Head()}) {
		t.Errorf("sealed at %+v, and the ledger is %+v", s.Head, r)
	}
}

func TestSealAfterACrash(t *testing.T) {
	_, path, seal := start(t)
	seal()
	text, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(text, `{"op": "mcp_v`...), 0o600); err != nil {
		t.Fatal(err)
	}
	if s := seal(); !s.Sealed {
		t.Error(s.Reason)
	}
}

func TestConflictNamesTheNamespace(t *testing.T) {
	w, _, seal := start(t)
	conflict := hostedtest.Answer(409, `{"error": "fewer rows than were pinned", "latest_rows": 7}`)
	w.Next("/api/pin", conflict)
	if s := seal(); s.Sealed || s.Head.Rows != 1 || !strings.Contains(s.Reason, `"mcp-vet-sealed-scans" holds another folder's`) {
		t.Errorf("%+v", s)
	}
}
