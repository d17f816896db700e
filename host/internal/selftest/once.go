package selftest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/once"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A till has made the refund "paid", and has left "doubted" in doubt.
type till struct {
	once.Guard
	effects atomic.Int32 // since it was set up
}

func onceChecks() []check {
	return []check{
		onTill("an executed key does not run again", 0, func(t *till) error { return t.refuses("paid", once.AlreadyExecuted) }),
		onTill("a key in doubt does not run again", 0, func(t *till) error { return t.refuses("doubted", once.Indeterminate) }),
		onTill("a live holder's key is not freed or retried", 0, func(t *till) error {
			_, reclaimed := t.Reclaim("doubted")
			_, rebuilt := t.RebuildIndex(true)
			t.Retry = true
			return errors.Join(refusedAs(reclaimed, once.HolderAlive), refusedAs(rebuilt, once.HolderAlive), t.refuses("doubted", once.Indeterminate))
		}),
		onTill("a key is completed only once", 0, func(t *till) error {
			_, first := t.Complete("doubted", once.Outcome{})
			_, second := t.Complete("doubted", once.Outcome{})
			return errors.Join(first, refusedAs(second, once.AlreadyExecuted))
		}),
		onTill("of eight that race for a key, one runs", 1, func(t *till) error {
			var racers sync.WaitGroup
			for range 8 {
				racers.Go(func() { _ = t.refund("raced") }) // the count of effects tells
			}
			racers.Wait()
			return nil
		}),
		onTill("a second execution is caught", 0, func(t *till) error {
			_, err := ledger.NewWriter(t.Ledger).AppendJSON([]byte(`{"event": "once.executed", "key": "paid"}`))
			if r := t.Receipt("paid"); err == nil && (r.Executions != 2 || r.Verdict() != verdict.Broken) {
				err = fmt.Errorf("got %d executions and %v", r.Executions, r.Verdict())
			}
			return err
		}),
		onTill("removing the executed row does not free its key", 0, func(t *till) error {
			err := t.edit(func(lines []string) []string { return slices.Delete(lines, 1, 2) })
			return errors.Join(err, os.Remove(t.IndexPath()), t.refuses("paid", once.TamperDetected))
		}),
		onTill("emptying the ledger does not free a key", 0, func(t *till) error {
			_, completed := t.Complete("doubted", once.Outcome{})
			emptied := t.edit(func([]string) []string { return nil })
			_, rebuilt := t.RebuildIndex(false)
			return errors.Join(completed, emptied, refusedAs(rebuilt, once.TamperDetected), t.refuses("paid", once.TamperDetected))
		}),
		onTill("deleting the index does not free a key", 0, func(t *till) error {
			return errors.Join(os.Remove(t.IndexPath()), t.refuses("paid", once.AlreadyExecuted), t.refuses("doubted", once.Indeterminate))
		}),
	}
}

// onTill makes a check that must carry out just so many effects.
func onTill(name string, effects int32, run func(*till) error) check {
	return check{name, func(folder string) error {
		t := &till{Guard: once.Guard{Ledger: filepath.Join(folder, "ops.jsonl")}}
		if err := t.refund("paid"); err != nil {
			return err
		}
		if _, err := t.Claim("doubted"); err != nil {
			return err
		}
		t.effects.Store(0)
		err := run(t)
		if got := t.effects.Load(); got != effects {
			err = errors.Join(err, fmt.Errorf("%d effects happened, want %d", got, effects))
		}
		return err
	}}
}

func (t *till) refund(key string) error {
	_, err := t.Do(key, func() (once.Outcome, error) { return once.OutcomeOf(t.effects.Add(1)), nil })
	return err
}

func (t *till) refuses(key string, reason once.Reason) error { return refusedAs(t.refund(key), reason) }

func (t *till) edit(change func(lines []string) []string) error {
	text, err := os.ReadFile(t.Ledger)
	if err != nil {
		return err
	}
	return os.WriteFile(t.Ledger, []byte(strings.Join(change(strings.SplitAfter(string(text), "\n")), "")), 0o600)
}

func refusedAs(err error, reason once.Reason) error {
	if once.Refused(err, reason) {
		return nil
	}
	return fmt.Errorf("got %s, want %s", fmt.Sprint(err), reason)
}
