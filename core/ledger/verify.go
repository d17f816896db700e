package ledger

import (
	"bytes"
	"io"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// Options adjust a verification. The zero value is the usual one.
type Options struct {
	// Strict makes a break of all that would otherwise leave the check
	// incomplete: prechain rows, declared breaks, inexact numbers, a torn tail.
	Strict bool

	// Keep lists rows whose chain [Report.ChainAt] will be asked for.
	Keep []int64

	// Each is called for every non-blank line, in order and never concurrently.
	// An error stops the verification and becomes [Report.Err].
	Each func(*Line) error

	// Select is called for every row while it is parsed, from several goroutines
	// and in any order, and sets [Line.Selected]. It is the fast way to pick a
	// few rows out of many. row is valid only during the call.
	Select func(row canon.Value) bool

	// Leaves is called for every row, chained or not, in order and never
	// concurrently. If [VerifyFile] has to read again, they start again at index
	// 0. An error stops the verification and becomes [Report.Err].
	Leaves func(*Leaf) error

	// Progress is called now and then with the number of bytes verified.
	Progress func(bytes int64)

	// Durable makes [VerifyFile] vouch only for rows that no crash or failed
	// write can take back: it syncs the file, and does not go on without its
	// lock. Set it before attesting to a ledger.
	Durable bool
}

// Verify checks the ledger that r yields, using several cores and little
// memory. name is how the report refers to it.
func Verify(r io.Reader, name string, opts Options) *Report {
	v := newVerifier(opts)
	if err := v.feed(lines.Decode(r)); err != nil {
		return unreadable(name, err)
	}
	return v.report(name)
}

// A verifier tallies the results of lines, in order.
type verifier struct {
	opts Options
	k    *checker // see scratch
	line Line
	leaf Leaf

	prev []byte // the last chain stated
	size int64

	lines, rows, chained, prechain, intact int64

	keep []int64 // the rest of opts.Keep, sorted
	kept map[int64]string

	breaks       int64 // those that no declaration can change
	first        Break // of those
	declarations declarations

	inexactLine, tornLine int64
	tooLong               bool
	startsAsPin           bool
	resembles             string // see otherKind
	hint                  Break  // the likely cause of the first break
}

func newVerifier(opts Options) *verifier {
	keep := slices.DeleteFunc(slices.Clone(opts.Keep), func(row int64) bool { return row < 1 })
	slices.Sort(keep)
	return &verifier{opts: opts, prev: []byte(Genesis), keep: slices.Compact(keep), kept: map[int64]string{}}
}

// scratch returns the checker for lines that need a second look. It is large, and
// most small ledgers have none.
func (v *verifier) scratch() *checker {
	if v.k == nil {
		v.k = new(checker)
	}
	return v.k
}

func (v *verifier) tallyChunk(c *chunk) error {
	prev := v.prev
	confirmed := bytes.Equal(c.assumed, prev)
	var chainStart uint32
	leaves := c.leaves
	for i := range c.entries {
		e := &c.entries[i]
		chain := c.chains[chainStart:e.chainEnd]
		chainStart = e.chainEnd
		if e.finding.isRow() {
			v.countRow(e, chain)
			if len(leaves) > 0 {
				if err := v.visitLeaf(c, e, &leaves[0], prev, confirmed); err != nil {
					return err
				}
				leaves = leaves[1:]
			}
		}
		if !confirmed && e.finding.isChained() {
			e.finding = v.scratch().recheck(c.text[e.start:e.end], prev)
			confirmed = true
		}
		if e.finding == linked {
			v.intact++
		}
		routine := e.finding == linked && !e.inexact && !e.declares && !v.declarations.open
		if !routine || v.opts.Each != nil {
			if err := v.tallyLine(c, e, prev, chain); err != nil {
				return err
			}
		}
		if e.finding.isChained() {
			prev = chain
		}
	}
	v.prev = append(v.prev[:0], prev...)
	v.lines += int64(c.lines)
	v.size += int64(len(c.text))
	if v.opts.Progress != nil {
		v.opts.Progress(v.size)
	}
	if len(c.torn) == 0 {
		return nil
	}
	return v.tallyTorn(c.torn)
}

func (v *verifier) countRow(e *entry, chain []byte) {
	v.rows++
	if e.finding.isChained() {
		v.chained++
	}
	if len(v.keep) > 0 && v.keep[0] == v.rows {
		if v.keep = v.keep[1:]; e.finding.isChained() {
			v.kept[v.rows] = string(chain)
		}
	}
}

// tallyLine gives a line its status. prev is the chain before it.
func (v *verifier) tallyLine(c *chunk, e *entry, prev, chain []byte) error {
	l := &v.line
	*l = Line{Number: v.lines + int64(e.line), Text: c.text[e.start:e.end], Chain: chain, Selected: e.selected, doc: &v.scratch().doc}
	if e.finding.isRow() {
		l.Row = v.rows
	}
	prechain := e.finding == unchained && v.chained == 0
	switch {
	case prechain:
		v.prechain++
		v.unproven(l, Prechain, "unchained (prechain) row rejected in strict mode")
	case e.finding == linked && e.inexact:
		v.unproven(l, Inexact, "inexact number")
	case e.finding == linked:
		l.Status = Intact
	case e.finding == duplicateKey && (v.breaks == 0 || v.opts.Each != nil):
		l.Value()
		l.Words = "duplicate key '" + v.scratch().doc.RepeatedKey() + "'"
	default:
		l.Words = findingWords[e.finding]
	}
	if l.Row == 1 {
		v.startsAsPin = isPin(l.Value())
	}
	if e.declares && e.finding.isChained() && e.finding != nonStringChain {
		v.declarations.add(l)
	}
	if v.chained == 0 && v.resembles == "" && l.Number <= telltaleLines {
		v.resembles = otherKind(l)
	}
	if l.Status == Broken && v.hint.Line == 0 {
		v.hint = Break{l.Number, likelyCause(l, e.finding)}
	}
	if prechain || !v.declarations.watch(v, l, e, prev) {
		v.settle(l)
	}
	return v.visit(l)
}

func (v *verifier) tallyTorn(text []byte) error {
	l := &v.line
	counted := l.Number == v.lines && l.Status == Broken // zeros after a broken row
	*l = Line{Number: v.lines, Text: lines.Trim(text), doc: &v.scratch().doc}
	v.tornLine = l.Number
	if v.unproven(l, Torn, findingWords[unparseable]); !counted {
		v.settle(l)
	}
	return v.visit(l)
}

// unproven marks a line that is no break, unless the check is strict.
func (v *verifier) unproven(l *Line, status Status, strictWords string) {
	if v.opts.Strict {
		l.Words = strictWords
	} else {
		l.Status = status
	}
}

// settle counts a line whose status is final.
func (v *verifier) settle(l *Line) {
	switch {
	case l.Status == Broken:
		if v.breaks++; v.breaks == 1 {
			v.first = Break{l.Number, l.Words}
		}
	case l.Status == Inexact && v.inexactLine == 0:
		v.inexactLine = l.Number
	}
}

func (v *verifier) visit(l *Line) error {
	if v.opts.Each == nil {
		return nil
	}
	return v.opts.Each(l)
}

// isPin reports whether a row has the keys that every pin has, and lacks the one
// that every logged row has.
func isPin(row canon.Value) bool {
	return hasKeys(row, "namespace", "rows", chainKey) && !hasKeys(row, "ts")
}

func hasKeys(row canon.Value, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return row.Get(key).Kind() == canon.Absent })
}
