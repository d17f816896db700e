package reconcile

import (
	"bytes"
	"crypto/sha256"
	"sort"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// A digest stands for a "req" or a "resp": two are equal only if their strings
// are. It is a kind and then 32 bytes.
type digest [1 + sha256.Size]byte

// The kinds of digest.
const (
	null     = iota
	usual    // the bytes that the hex digits spell
	unusual  // the SHA-256 of a string in another form
	standsIn // likewise, for a value that could not be digested
)

const usualStart = `"sha256:json-c14n:v1:`

// nibbles has the value of each lower-case hex digit, and 0xff for other bytes.
var nibbles = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(bytes.IndexByte([]byte("0123456789abcdef"), byte(c)))
	}
	return table
}()

// set makes d stand for v, which is a string or else counts as null.
func (d *digest) set(v canon.Value) {
	if v.Kind() != canon.String {
		*d = digest{null}
		return
	}
	if d.setUsual(v.Raw()) {
		return
	}
	// Escapes may yet hide the usual form.
	text := v.Text()
	if d.setUsual([]byte(`"` + text + `"`)) {
		return
	}
	if d[0] = unusual; !seam.IsDigest(text) {
		d[0] = standsIn
	}
	*(*[sha256.Size]byte)(d[1:]) = sha256.Sum256([]byte(text))
}

func (d *digest) setUsual(quoted []byte) bool {
	if len(quoted) != len(usualStart)+2*sha256.Size+1 || string(quoted[:len(usualStart)]) != usualStart {
		return false
	}
	digits := (*[2 * sha256.Size]byte)(quoted[len(usualStart):])
	var seen byte
	for i := range sha256.Size {
		high, low := nibbles[digits[2*i]], nibbles[digits[2*i+1]]
		d[1+i], seen = high<<4|low, seen|high|low
	}
	d[0] = usual
	return seen < 16
}

type call struct{ req, resp digest }

const blockSize = 1 << 12

// calls are the kept rows of a tape, by position from 0. They are held in
// blocks, so that growing copies nothing.
type calls struct {
	blocks []*[blockSize]call
	count  int
	skips  []skip
}

// A skip is a call whose idx does not follow that of the call before.
type skip struct {
	position int
	idx      int64
}

// add appends a call, for the caller to fill in.
func (c *calls) add() *call {
	if c.count%blockSize == 0 {
		c.blocks = append(c.blocks, new([blockSize]call))
	}
	c.count++
	return c.at(c.count - 1)
}

func (c *calls) at(position int) *call { return &c.blocks[position/blockSize][position%blockSize] }

func (c *calls) idx(position int) int64 {
	after := sort.Search(len(c.skips), func(i int) bool { return c.skips[i].position > position })
	if after == 0 {
		return int64(position) + 1
	}
	last := c.skips[after-1]
	return last.idx + int64(position-last.position)
}
