package reconcile

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A tape is one file's calls. One with a gap or a break holds none.
type tape struct {
	path      string
	name      Side
	namespace *string

	calls
	loaded      int64 // calls, dropped ones included
	highest     int64 // idx
	misnumbered []Finding
	overHTTP    bool      // a row says so
	overlaps    []overlap // of the agent's tape, by position

	gap      *verdict.Gap
	brokenAt int64
	report   *ledger.Report
	before   fs.FileInfo // the file just before it was read
}

func (t *tape) clean() bool { return t.gap == nil && t.brokenAt == 0 }
func (t *tape) empty() bool { return t.clean() && t.loaded == 0 }

func (t *tape) finding(c cause, at, other int64) Finding {
	return Finding{At: at, Side: t.name, IndexSide: t.name, cause: c, other: other}
}

// A loader fills a tape from the pass that verifies it.
type loader struct {
	*tape
	label    string // the tape's name before its side is known
	damage   damage
	foreign  *verdict.Gap // the first row that is not a tape's
	twoSided *verdict.Gap
}

// load reads the tape, and keeps the chains of pinnedRows.
func (t *tape) load(pinnedRows []int64) {
	l := loader{tape: t, label: t.name.String()}
	t.before, _ = os.Stat(t.path) // the verifier reports any error
	t.report = ledger.VerifyFile(t.path, ledger.Options{Keep: pinnedRows, Each: l.visit})
	switch d := &l.damage; {
	case t.report.Err != nil:
		t.gap = verdict.FileGap(l.label, t.path, t.report.Err)
	case d.unreadable != "":
		t.gap = l.newGap(verdict.ReasonUnreadable, "%s", d.unreadable)
	case d.broken:
		t.brokenAt = d.first
	case d.padded != "":
		t.gap = l.newGap(verdict.ReasonUnreadable, "%s", d.padded)
	case t.report.FirstBreak != nil: // one that shows only at the end
		t.brokenAt = t.report.FirstBreak.Line
	case t.report.Gap != nil && t.report.Reason != verdict.ReasonEmpty:
		t.gap = l.newGap(t.report.Reason, "%s", t.report.Detail)
	case l.foreign != nil:
		t.gap = l.foreign
	default:
		t.gap = l.twoSided
	}
	if !t.clean() {
		t.calls, t.loaded, t.misnumbered, t.overlaps = calls{}, 0, nil, nil
	}
}

func (l *loader) newGap(reason verdict.Reason, format string, args ...any) *verdict.Gap {
	return &verdict.Gap{LookedFor: l.label, Where: l.path, Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (l *loader) visit(line *ledger.Line) error {
	l.damage.note(line)
	if line.Row == 0 || l.name.isSide() && (l.damage.first != 0 || l.foreign != nil) {
		return nil
	}
	row := line.Value()
	side := sideOf(row.Get("side"))
	if side != Neither && !l.name.isSide() {
		l.name = side
		if ns := row.Get("ns"); ns.Kind() == canon.String {
			l.namespace = new(ns.Text())
		}
	}
	idx, _ := row.Get("idx").Int()
	req, resp := row.Get("req"), row.Get("resp")
	answer := resp.Kind()
	isCall := isText(row.Get("evt"), seam.TapeEvent) && isText(row.Get("tape"), seam.TapeFormat) &&
		side != Neither && idx >= 1 && req.Kind() == canon.String &&
		(answer == canon.String || answer == canon.Null || answer == canon.Absent)
	switch {
	case !isCall:
		if l.foreign == nil && !isText(row.Get("op"), ledger.RecoveryOp) {
			l.foreign = l.notTapeRow(line.Number, row)
		}
	case side == l.name:
		l.overHTTP = l.overHTTP || isText(row.Get(seam.TapeTransport), seam.TransportHTTP)
		until, _ := row.Get(seam.TapeOpenUntil).Int()
		l.enter(idx, until, req, resp)
	case l.twoSided == nil:
		l.twoSided = l.newGap(verdict.ReasonUnreadable,
			"line %d is of side %v, after rows of side %v; give each side its own tape", line.Number, side, l.name)
	}
	return nil
}

// enter keeps a call, unless its number was passed already.
func (t *tape) enter(idx, until int64, req, resp canon.Value) {
	t.loaded++
	if idx <= t.highest {
		t.misnumbered = append(t.misnumbered, t.finding(repeatedIndex, idx, t.highest))
		return
	}
	if due := t.highest + 1; idx > due {
		t.misnumbered = append(t.misnumbered, t.finding(skippedIndex, due, idx))
		t.skips = append(t.skips, skip{t.count, idx})
	}
	t.highest = idx
	c := t.add()
	c.req.set(req)
	if c.resp.set(resp); c.resp[0] == null {
		until = forever
	}
	if t.name == Agent && until > idx {
		t.overlaps = append(t.overlaps, overlap{t.count - 1, until})
	}
}

func (l *loader) notTapeRow(number int64, row canon.Value) *verdict.Gap {
	const advice = "give a file that \"arcaeon proxy --tape\" wrote"
	for _, key := range []string{"evt", "tape", "side", "idx", "req", "resp"} {
		if row.Get(key).Kind() == canon.Absent {
			gap := l.newGap(verdict.ReasonNameNotFound, "line %d is not a tape's row, as it has no %q; %s", number, key, advice)
			gap.LookedFor = key
			return gap
		}
	}
	return l.newGap(verdict.ReasonUnreadable, "line %d is not a row of %s; %s", number, seam.TapeFormat, advice)
}

func sideOf(v canon.Value) Side {
	for _, side := range [...]Side{Agent, Tool} {
		if isText(v, side.String()) {
			return side
		}
	}
	return Neither
}

// isText reports whether v is the string want, without allocating.
func isText(v canon.Value, want string) bool {
	var space [32]byte
	return string(v.AppendText(space[:0])) == want
}

// quietAfter is how long after its last write a tape is taken to be at rest.
const quietAfter = 250 * time.Millisecond

// growing reports whether the tape has gained rows since it was read. It waits
// a moment for one that was written only just before.
func (t *tape) growing() bool {
	if t.before == nil || !t.before.Mode().IsRegular() {
		return false
	}
	time.Sleep(min(time.Until(t.before.ModTime().Add(quietAfter)), quietAfter))
	now, err := os.Stat(t.path)
	return err == nil && now.Size() > t.before.Size()
}
