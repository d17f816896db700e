package once

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/sqlite"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// RebuildIndex replaces the index's content with what the ledger says, in one
// transaction, and returns the number of keys in the ledger. That frees the keys
// in doubt. An index that SQLite cannot read is replaced.
//
// It refuses with HolderAlive while any holder runs. Unless forced, it refuses
// with TamperDetected if the chain is broken or the ledger lacks an execution that
// the index has, and it keeps the leases of holders that it cannot look at.
func (g Guard) RebuildIndex(force bool) (keys int, err error) {
	if _, err := os.Stat(g.Ledger); err != nil {
		return 0, verdict.FileGap("the ledger", g.Ledger, err).AsError()
	}
	b := &rebuild{Guard: g, force: force, keys: map[string]*Receipt{}}
	b.ledger = g.writer().Guarded(ledger.Options{
		Select: func(row canon.Value) bool { return isEvent(row) && row.Get("key").Kind() == canon.String },
		Each:   b.takeIn,
	})
	if err := b.read(); err != nil {
		return 0, err
	}
	if err = g.update(b.replace); sqlite.Damaged(err) {
		g.warn(g.IndexPath() + " is damaged, so it is replaced without being compared with the ledger")
		if err = sqlite.Remove(g.IndexPath()); err == nil {
			err = g.update(b.replace)
		}
	}
	return len(b.keys), err
}

type rebuild struct {
	Guard
	force  bool
	ledger *ledger.Guarded
	keys   map[string]*Receipt
}

func (b *rebuild) takeIn(l *ledger.Line) error {
	// A line that cannot be read may be an executed row.
	if l.Status != ledger.Intact && l.Status != ledger.Torn {
		if !utf8.Valid(l.Text) {
			return fmt.Errorf("line %d is not UTF-8", l.Number)
		}
		if _, err := canon.Parse(l.Text); errors.Is(err, canon.ErrTooDeep) {
			return fmt.Errorf("line %d is %w", l.Number, err)
		}
	}
	if !l.Selected {
		return nil
	}
	row := l.Value()
	key := row.Get("key").Text()
	r := b.keys[key]
	if r == nil {
		r = new(Receipt)
		b.keys[key] = r
	}
	r.apply(row)
	r.Outcome = nil // it may be large, and the index has no place for it
	return nil
}

func (b *rebuild) read() error {
	switch report := b.ledger.Read(); {
	case report.Err != nil:
		return report.AsError()
	case report.Verdict == verdict.Broken && !b.force:
		return &Refusal{Reason: TamperDetected, Detail: fmt.Sprintf("%s is broken at %v, so executed keys may be missing from it", b.Ledger, report.FirstBreak)}
	}
	return nil
}

func (b *rebuild) replace(x index) error {
	if err := b.read(); err != nil {
		return err
	}
	held, err := b.review(x)
	if err != nil {
		return err
	}
	if _, err := x.tx.Exec("DELETE FROM once_state; DELETE FROM once_holder"); err != nil {
		return err
	}
	insert, err := x.tx.Prepare(insertRow)
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, key := range slices.Sorted(maps.Keys(b.keys)) {
		r := b.keys[key]
		if _, err := insert.Exec(entry{key: key, state: r.State}.values(r)...); err != nil {
			return err
		}
	}
	for _, e := range held {
		if err := x.put(e, b.receipt(e.key)); err != nil {
			return err
		}
	}
	return nil
}

func (b *rebuild) receipt(key string) *Receipt {
	if r := b.keys[key]; r != nil {
		return r
	}
	return &Receipt{State: Never}
}

// review holds the old index against the ledger, and returns the leases to keep.
func (b *rebuild) review(x index) (keep []entry, err error) {
	var (
		lost []string
		held []entry
	)
	err = x.each(func(e entry) {
		switch {
		case b.receipt(e.key).Executions > 0:
		case e.state == Executed:
			lost = append(lost, e.key)
		case e.held():
			held = append(held, e)
		}
	}, "s.key IS NOT NULL")
	if err != nil {
		return nil, err
	}
	for key, r := range b.keys { // a command is found even if the index was deleted
		if r.Executions == 0 && markerLocked(b.markerPath(key)) {
			return nil, inUse(key, "its command, or something that it started, is running")
		}
	}
	for _, e := range held {
		switch holder, why := b.liveness(e); {
		case holder == Alive:
			return nil, inUse(e.key, why)
		case holder == Unknown && e.named() && !b.force:
			b.warn(fmt.Sprintf("key %q stays held unless this is forced: %s", e.key, why))
			keep = append(keep, e)
		}
	}
	if len(lost) > 0 && !b.force {
		return nil, &Refusal{Reason: TamperDetected, Detail: fmt.Sprintf(
			"%s lacks %d of the executions that its index has, such as that of key %q: it was cut short, moved or replaced", b.Ledger, len(lost), lost[0])}
	}
	return keep, nil
}

func inUse(key, why string) error {
	return &Refusal{Reason: HolderAlive, Detail: fmt.Sprintf("key %q is in use: %s; wait for it to end", key, why)}
}
