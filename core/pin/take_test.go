package pin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func newRequest(t *testing.T, ledgerText, pins string) Request {
	t.Helper()
	dir := t.TempDir()
	req := Request{Ledger: filepath.Join(dir, "ledger"), File: filepath.Join(dir, "pins"), Namespace: "ns"}
	put(t, req.Ledger, ledgerText)
	put(t, req.File, pins)
	return req
}

func TestPinAsWritten(t *testing.T) {
	req := newRequest(t, honest.text(2), absent)
	req.File, req.Namespace = filepath.Join(req.File, "new", "folders"), "é<"
	p, err := Take(req)
	must(t, err)
	content := fmt.Sprintf(`{"namespace": "\u00e9<", "rows": 2, "chain": %q, "as_of": %q, "received_at": null}`, honest.chains[1], p.AsOf)
	if got := contentOf(t, req.File); got != pinFile(content) || ReadFile(req.File).Pins[0] != p {
		t.Errorf("returned %+v and wrote %s", p, got)
	}
	if _, err := time.Parse(ledger.TimeLayout, p.AsOf); err != nil {
		t.Error(err)
	}
}

func TestTakeAppends(t *testing.T) {
	for name, pins := range map[string]string{
		"empty":             "",
		"only a BOM":        "\ufeff",
		"an earlier head":   pinFile(honest.pin(1)),
		"the same head":     pinFile(honest.pin(2)),
		"another namespace": pinFile(record("other", 4, rewritten.chains[3])),
		"legacy":            honest.pin(1) + "\n",
		"unusable legacy":   record("ns", -1, "genesis") + "\n" + record("ns", `"9"`, "genesis") + "\n",
		"no final LF":       strings.TrimSpace(pinFile(honest.pin(1))),
	} {
		req := newRequest(t, honest.text(2), pins)
		p, err := Take(req)
		f, earlier := ReadFile(req.File), len(readText(pins).Pins)
		if err != nil || f.Gap != nil || len(f.Pins) != earlier+1 || f.Pins[earlier] != p || p.Rows != 2 || !strings.HasPrefix(contentOf(t, req.File), pins) {
			t.Errorf("%s: got %v, and the file is %q", name, err, contentOf(t, req.File))
		}
	}
}

// describe sorts an error of Take into its kind.
func describe(err error) string {
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		return fmt.Sprint(filepath.Base(gap.Where), " ", gap.Reason)
	}
	if _, ok := errors.AsType[verdict.Refusal](err); ok {
		return fmt.Sprint("refused: ", err)
	}
	return fmt.Sprint(err)
}

func TestTakeRefuses(t *testing.T) {
	good := honest.text(2)
	cases := [][3]string{
		{"{}\n" + good, absent, "ledger bounded"},
		{good + "{", "junk", "ledger bounded"},
		{good, folder, "pins unreadable"},
		{good, "\xff\xfe\n\x00", "pins unreadable"},
		{good, good, "pins unreadable"},
		{firstPin, good, "pins unreadable"}, // the two paths swapped
		{absent, "junk", "pins unreadable"},
		{"junk", "junk", "pins unreadable"},
		{absent, absent, "ledger missing"},
		{folder, firstPin, "ledger unreadable"},
		{"\n", firstPin, "ledger empty"},
		{honest.lines[1], absent, "refused: the ledger is broken"},
		{good, pinFile(honest.pin(3)), "refused: monotonic violation"},
		{good, pinFile(rewritten.pin(2), honest.pin(3), honest.pin(1)), "refused: monotonic violation"},
		{good, record("ns", "99999999999999999999", "genesis"), "refused: monotonic violation"},
		{good, pinFile(rewritten.pin(2)), "refused: row 2 "},
		{rewritten.text(4), pinFile(honest.pin(2), rewritten.pin(3)), "refused: row 2 "},
	}
	for _, fault := range faults {
		cases = append(cases, [3]string{good, firstPin + fault[0], "pins unreadable"})
	}
	for _, c := range cases {
		req := newRequest(t, c[0], c[1])
		if _, err := Take(req); !strings.HasPrefix(describe(err), c[2]) {
			t.Errorf("%q to %.200q: got %q, want %q", c[0], c[1], describe(err), c[2])
		}
		if contentOf(t, req.File) != c[1] || contentOf(t, req.File+".lock") != absent || contentOf(t, req.File+".refused") != absent {
			t.Errorf("%q to %.200q: the refusal wrote something", c[0], c[1])
		}
	}
}

// Rows with a namespace and a row count also read as legacy pins.
func TestLedgerIsNotItsOwnPinFile(t *testing.T) {
	text := newHistory(`{"namespace": "db", "rows": 7}`).text(1)
	req := newRequest(t, text, absent)
	req.File = req.Ledger
	if _, err := Take(req); describe(err) != "ledger unreadable" || contentOf(t, req.Ledger) != text {
		t.Errorf("got %v, and the ledger is %q", err, contentOf(t, req.Ledger))
	}
}

func TestBadNamespaces(t *testing.T) {
	req := newRequest(t, honest.text(1), absent)
	for _, req.Namespace = range []string{"", "\xff"} {
		if _, err := Take(req); !errors.Is(err, ErrNamespace) {
			t.Errorf("%q: got %v", req.Namespace, err)
		}
	}
}

func TestWitnessClock(t *testing.T) {
	for behind, refused := range map[time.Duration]bool{-time.Hour: false, time.Minute: false, 302 * time.Second: true} {
		req := newRequest(t, honest.text(1), absent)
		req.ReceivedAt = time.Now().Add(-behind).In(time.FixedZone("east", 3600))
		stamp := req.ReceivedAt.UTC().Format(ledger.TimeLayout)
		_, err := Take(req)
		pins, note := contentOf(t, req.File), contentOf(t, req.File+".refused")
		if !refused {
			if err != nil || note != absent || *readText(pins).Pins[0].ReceivedAt != stamp {
				t.Errorf("%v behind: got %v and %s", behind, err, pins)
			}
			continue
		}
		start := `{"kind": "stamp-ordering violation", "namespace": "ns", "rows": 1, "chain": "` + honest.chains[0] + `", "as_of": "`
		if !strings.HasPrefix(describe(err), "refused: stamp-ordering violation") || pins != absent ||
			!strings.HasPrefix(note, start) || !strings.Contains(note, `"received_at": "`+stamp+`", "detail": "`) {
			t.Errorf("%v behind: got %v, the pins %s and the note %s", behind, err, pins, note)
		}
	}
}

func TestLockedFilesAreNotPinned(t *testing.T) {
	usual := disk.LockWait
	disk.LockWait = 20 * time.Millisecond
	defer func() { disk.LockWait = usual }()
	req := newRequest(t, honest.text(2), firstPin)
	for path, want := range map[string]string{req.Ledger: "ledger unreadable", req.File: disk.ErrLocked.Error()} {
		locked, err := disk.Lock(path)
		must(t, err)
		_, err = Take(req)
		if locked.Close(); !strings.HasPrefix(describe(err), want) || contentOf(t, req.File) != firstPin {
			t.Errorf("%s is locked: got %v", path, err)
		}
	}
}

func TestPinFileChangesWhileTheLedgerIsRead(t *testing.T) {
	for meanwhile, want := range map[string]string{
		pinFile(honest.pin(3)):    "<nil>",
		pinFile(rewritten.pin(2)): "refused: row 2 ",
		"junk":                    "pins unreadable",
	} {
		req := newRequest(t, honest.text(2), absent)
		var once sync.Once
		req.Progress = func(int64) {
			once.Do(func() {
				if err := errors.Join(os.WriteFile(req.Ledger, []byte(honest.text(3)), 0o600), os.WriteFile(req.File, []byte(meanwhile), 0o600)); err != nil {
					t.Error(err)
				}
			})
		}
		if p, err := Take(req); !strings.HasPrefix(describe(err), want) || err == nil && p.Rows != 3 {
			t.Errorf("%s: got %+v, %v", meanwhile, p, err)
		}
	}
}

func TestPinningALiveLedger(t *testing.T) {
	const pinners, each = 4, 8
	req := newRequest(t, honest.text(1), absent)
	w := ledger.NewWriter(req.Ledger)
	var wg sync.WaitGroup
	for pinner := range pinners {
		req := req
		req.Namespace = fmt.Sprint("ns", pinner%2)
		wg.Go(func() {
			for range each {
				_, appendErr := w.AppendJSON([]byte("{}"))
				_, takeErr := Take(req)
				r := ReadFile(req.File).VerifyFile(req.Ledger, req.Namespace, ledger.Options{})
				if err := errors.Join(appendErr, takeErr); err != nil || r.Verdict != verdict.Verified {
					t.Errorf("got %v and %v, with %q", err, r.Verdict, r.Notes)
				}
			}
		})
	}
	wg.Wait()
	f, highest := ReadFile(req.File), map[string]int64{}
	if f.Gap != nil || len(f.Pins) != pinners*each {
		t.Fatalf("got %d pins and %+v", len(f.Pins), f.Gap)
	}
	for _, p := range f.Pins {
		if p.Rows < highest[p.Namespace] {
			t.Errorf("%s goes back from %d rows to %d", p.Namespace, highest[p.Namespace], p.Rows)
		}
		highest[p.Namespace] = p.Rows
	}
}
