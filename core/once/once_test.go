package once

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inDoubt returns a guard whose key "k" this process holds.
func inDoubt(t *testing.T) (Guard, *Claim) {
	t.Helper()
	g := Guard{Ledger: filepath.Join(t.TempDir(), "ops.jsonl")}
	claim, err := g.Claim("k")
	must(t, err)
	return g, claim
}

// changeLease rewrites the lease of "k".
func changeLease(t *testing.T, g Guard, change func(*lease)) {
	t.Helper()
	must(t, g.update(func(x index) error {
		e, err := x.get("k")
		change(&e.lease)
		return errors.Join(err, x.put(e, new(Receipt)))
	}))
}

func TestReclaimJudgesTheHolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has every part of a lease")
	}
	const absent = math.MaxInt32
	for name, c := range map[string]struct {
		change func(*lease)
		marker string
		want   Reason
	}{
		"running":                  {change: func(*lease) {}, want: HolderAlive},
		"running, a Python lease":  {change: func(l *lease) { l.boot, l.namespace, l.started = "", "", "" }, want: HolderAlive},
		"ended":                    {change: func(l *lease) { l.pid = absent }},
		"its pid was reused":       {change: func(l *lease) { l.started = "earlier" }},
		"before a restart":         {change: func(l *lease) { l.boot, l.namespace = "earlier", "other" }},
		"in another namespace":     {change: func(l *lease) { l.pid, l.namespace = absent, "other" }, want: LivenessUnknown},
		"on another host":          {change: func(l *lease) { l.pid, l.host = absent, "other" }, want: LivenessUnknown},
		"a process group":          {change: func(l *lease) { l.pid = -absent }, want: LivenessUnknown},
		"a pid that would wrap":    {change: func(l *lease) { l.pid = 1<<32 + absent }, want: LivenessUnknown},
		"its command runs":         {change: func(l *lease) { l.pid = absent }, marker: "1 \n", want: HolderAlive},
		"its command has ended":    {change: func(l *lease) { l.pid = absent }, marker: "1 earlier\n"},
		"its command has no entry": {change: func(l *lease) { l.pid = absent }, marker: "2147", want: LivenessUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := inDoubt(t)
			changeLease(t, g, c.change)
			if c.marker != "" {
				must(t, os.WriteFile(g.markerPath("k"), []byte(c.marker), 0o600))
			}
			_, err := g.Reclaim("k")
			if c.want == "" && err != nil || c.want != "" && !Refused(err, c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			g.Retry = true
			if _, retried := g.Claim("k"); (retried == nil) != (err == nil) {
				t.Errorf("the retry got %v", retried)
			}
		})
	}
}

func TestRebuildKeepsALeaseThatItCannotJudge(t *testing.T) {
	g, _ := inDoubt(t)
	changeLease(t, g, func(l *lease) { l.host = "other" })
	for _, force := range []bool{false, true} {
		_, err := g.RebuildIndex(force)
		must(t, err)
		if _, err := g.Reclaim("k"); (err == nil) != force {
			t.Errorf("force %v: got %v", force, err)
		}
	}
}

// race returns how many of eight calls succeeded.
func race(t *testing.T, loss Reason, call func() error) (wins int) {
	t.Helper()
	var racers sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		racers.Go(func() { errs[i] = call() })
	}
	racers.Wait()
	for _, err := range errs {
		if err == nil {
			wins++
		} else if !Refused(err, loss) {
			t.Error(err)
		}
	}
	return wins
}

func TestOneRetryAndOneCompletionWin(t *testing.T) {
	g, claim := inDoubt(t)
	must(t, claim.Release())
	g.Retry = true
	retries := race(t, Indeterminate, func() error { _, err := g.Claim("k"); return err })
	completions := race(t, AlreadyExecuted, func() error { _, err := g.Complete("k", Outcome{}); return err })
	if r := g.Receipt("k"); retries != 1 || completions != 1 || r.Report.Rows != 3 || r.Verdict() != verdict.Verified {
		t.Errorf("got %d retries, %d completions and %+v", retries, completions, r.Report)
	}
}

func TestAStaleClaimCannotReleaseALaterOne(t *testing.T) {
	g, first := inDoubt(t)
	must(t, first.Release())
	g.Retry = true
	_, err := g.Claim("k")
	must(t, errors.Join(err, first.Release()))
	if _, err := g.Claim("k"); !Refused(err, Indeterminate) {
		t.Errorf("got %v", err)
	}
}

func TestAnOutcomeThatIsNotJSONIsRecorded(t *testing.T) {
	g, claim := inDoubt(t)
	outcome := OutcomeOf(math.NaN())
	outcome.Store = true
	_, err := claim.Complete(outcome)
	must(t, err)
	want, err := canon.Digest([]byte(`{"repr": "NaN"}`))
	if r := g.Receipt("k"); err != nil || r.OutcomeDigest.String() != want || r.Outcome.String() != `{"repr": "NaN"}` {
		t.Errorf("got %v, %v and %v", r.Outcome, r.OutcomeDigest, err)
	}
}

func TestALaterIntentDoesNotHideAnExecution(t *testing.T) {
	g, claim := inDoubt(t)
	_, err := claim.Complete(Outcome{})
	must(t, err)
	_, err = g.writer().AppendJSON([]byte(`{"event": "once.\u0069ntent", "key": "\u006b"}`))
	must(t, err)
	_, err = g.RebuildIndex(false)
	must(t, err)
	g.Retry = true
	if _, err := g.Claim("k"); !Refused(err, AlreadyExecuted) || g.Receipt("k").State != Intent {
		t.Errorf("got %v", err)
	}
}

func TestAnEffectIsRecordedWithoutTheIndex(t *testing.T) {
	g, claim := inDoubt(t)
	var warned string
	claim.guard.Warn = func(message string) { warned = message }
	must(t, os.WriteFile(g.IndexPath(), []byte("this is no database"), 0o600))
	if r, err := claim.Complete(Outcome{}); err != nil || r.State != Executed || !strings.Contains(warned, "index was not updated") {
		t.Errorf("got %v and the warning %q", err, warned)
	}
	if _, err := g.Claim("other"); !errors.Is(err, ErrIndexUnavailable) || g.Receipt("other").State != Never {
		t.Errorf("got %v", err)
	}
}
