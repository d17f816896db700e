package ledger

import (
	"sync"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// TimeLayout is the form of the "ts" that a [Writer] adds, in UTC.
const TimeLayout = "2006-01-02T15:04:05Z"

// Each line ends with its chain and then this.
const lineEnd = "\"}\n"

// A batch is rows made ready to write. All that is left to do under the lock
// is to hash each body and fill in its chain.
type batch struct {
	lines    []byte
	bodies   []byte // each after a gap, for the chain before it
	ends     []batchEnd
	deferred bool // its sync may come later

	doc   canon.Doc
	stamp []byte // the "ts" member, made once for the batch
}

type batchEnd struct{ line, body int }

var batchPool = sync.Pool{New: func() any { return new(batch) }}

func newBatch() *batch {
	b := batchPool.Get().(*batch)
	b.lines, b.bodies, b.ends, b.stamp = b.lines[:0], b.bodies[:0], b.ends[:0], b.stamp[:0]
	b.deferred = false
	return b
}

func (b *batch) release() {
	if cap(b.lines) <= maxKept {
		batchPool.Put(b)
	}
}

// add adds a row, or leaves the batch as it was.
func (b *batch) add(text []byte) error {
	if err := parseRow(&b.doc, text); err != nil {
		return err
	}
	row := b.doc.Root()
	omit := row.Get(chainKey)
	start := len(b.lines)
	line := canon.Form{KeepOrder: true}.Append(b.lines, row, omit)
	if row.Get("ts").Kind() == canon.Absent {
		if len(b.stamp) == 0 {
			b.stamp = append(time.Now().UTC().AppendFormat(append(b.stamp, `"ts": "`...), TimeLayout), `"}`...)
		}
		line = append(reopen(line, start), b.stamp...)
		if err := b.doc.Parse(line[start:]); err != nil {
			return errRowTooLong
		}
		row, omit = b.doc.Root(), canon.Value{}
	}
	var gap [chainSize]byte
	line = append(append(append(reopen(line, start), `"chain": "`...), gap[:]...), lineEnd...)
	if len(line)-start-len("\n") > MaxLine {
		return errRowTooLong
	}
	b.lines = line
	b.bodies = canon.Form{}.Append(append(b.bodies, gap[:]...), row, omit)
	b.ends = append(b.ends, batchEnd{len(b.lines), len(b.bodies)})
	return nil
}

// reopen readies the object at line[start:] for one more member.
func reopen(line []byte, start int) []byte {
	if line = line[:len(line)-1]; len(line) > start+1 {
		return append(line, ", "...)
	}
	return line
}

// chainFrom fills in the chains, starting after prev, and returns the last.
func (b *batch) chainFrom(prev []byte) []byte {
	start := 0
	for i, end := range b.ends {
		input := b.bodies[start:end.body]
		if len(prev) == chainSize {
			copy(input, prev)
		} else {
			input = append(prev[:len(prev):len(prev)], input[chainSize:]...)
		}
		prev, start = b.chain(i), end.body
		*(*[chainSize]byte)(prev) = link(input)
	}
	return prev
}

// chain returns the place of row i's chain.
func (b *batch) chain(i int) []byte {
	end := b.ends[i].line - len(lineEnd)
	return b.lines[end-chainSize : end]
}

func (b *batch) appendChains(chains []string) []string {
	for i := range b.ends {
		chains = append(chains, string(b.chain(i)))
	}
	return chains
}
