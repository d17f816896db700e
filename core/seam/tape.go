package seam

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync/atomic"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// The values of "evt" and "tape" in a tape's rows.
const (
	TapeEvent  = "tape_call"
	TapeFormat = "arcaeon-tape/1"
)

// The keys that tell a reader of two tapes which calls may overtake each other.
const (
	// TapeTransport is [TransportHTTP] in the rows of an HTTP recorder, and otherwise absent.
	TapeTransport = "transport"
	// TapeOpenUntil, on the agent's side, is the last call that was made before
	// this one ended. It is absent if that is this call itself.
	TapeOpenUntil = "open_until"
)

// TransportHTTP is the transport that does not keep calls in order.
const TransportHTTP = "http"

// The sides of a tape.
const (
	SideAgent = "agent"
	SideTool  = "tool"
)

// A TapeConfig asks for a tape: a ledger in which row n is call n, as digests.
type TapeConfig struct {
	Path      string // none if empty
	Side      string // SideAgent if empty
	Namespace string
	OverHTTP  bool
}

// A tape puts finished calls back in the order of their requests.
type tape struct {
	TapeConfig
	journal  *journal
	last     int64            // the highest idx given out
	next     int64            // the idx to be written next
	finished map[int64][]byte // rows that wait for earlier calls
}

// openTape finds where an existing tape goes on, and refuses to ruin one.
func openTape(config TapeConfig, j *journal) (*tape, error) {
	t := &tape{TapeConfig: config, journal: j, finished: map[int64][]byte{}}
	if t.Side = cmp.Or(t.Side, SideAgent); t.Side != SideAgent && t.Side != SideTool {
		return nil, fmt.Errorf("the side must be %s or %s", SideAgent, SideTool)
	}
	if !utf8.ValidString(t.Namespace) {
		return nil, errors.New("the tape's namespace is not UTF-8")
	}
	if info, err := os.Stat(t.Path); err == nil && !info.Mode().IsRegular() { // reading a pipe could wait for ever
		return nil, fmt.Errorf("%s cannot be the tape: it %w; give another path", t.Path, ledger.ErrNotRegular)
	}
	var highest atomicMax
	report := ledger.VerifyFile(t.Path, ledger.Options{
		Select: func(row canon.Value) (foreign bool) {
			idx, _ := row.Get("idx").Int()
			highest.raise(idx)
			return !t.owns(row)
		},
		Each: func(line *ledger.Line) error {
			if !line.Selected {
				return nil
			}
			if row := line.Value(); row.Get("tape").Text() == TapeFormat {
				return fmt.Errorf("it is a tape of side %q and namespace %q; give those, or another path", row.Get("side").Text(), row.Get("ns").Text())
			}
			return fmt.Errorf("line %d is not a tape's; give another path", line.Number)
		},
	})
	if report.Err != nil && !errors.Is(report.Err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be the tape: %w", t.Path, report.Err)
	}
	if report.Err == nil && (report.Scope == ledger.ScopeSizeLimit || report.Rows == 0 && report.FirstBreak != nil) {
		return nil, fmt.Errorf("%s cannot be the tape: it holds something else; give another path", t.Path)
	}
	t.last = highest.Load()
	t.next = t.last + 1
	return t, nil
}

// owns reports whether a row can stand on this tape.
func (t TapeConfig) owns(row canon.Value) bool {
	if row.Get("tape").Text() != TapeFormat {
		return row.Get("op").Text() == ledger.RecoveryOp
	}
	return row.Get("side").Text() == t.Side && row.Get("ns").Text() == t.Namespace
}

// finish enters a call, whose resp is empty if it had no answer.
func (t *tape) finish(c *call, resp, status string) {
	row := new(Row).Text("evt", TapeEvent).Text("tape", TapeFormat).Text("side", t.Side)
	orNull := func(key, value string, present bool) {
		if present {
			row.literal(key, string(canon.AppendString(nil, value)))
		} else {
			row.literal(key, "null")
		}
	}
	orNull("ns", t.Namespace, t.Namespace != "")
	row.Int("idx", c.idx)
	orNull("tool", c.tool, c.named)
	orNull("rpc_id", c.rpcID, true)
	orNull("req", c.req, true)
	orNull("resp", resp, resp != "")
	if row.Text("status", status); t.OverHTTP {
		row.Text(TapeTransport, TransportHTTP)
	}
	if t.Side == SideAgent && t.last > c.idx {
		row.Int(TapeOpenUntil, t.last)
	}
	t.finished[c.idx] = spellOut(row.object())

	for row := t.finished[t.next]; row != nil; row = t.finished[t.next] {
		t.journal.add(entry{row: row}, false)
		delete(t.finished, t.next)
		t.next++
	}
}

type atomicMax struct{ atomic.Int64 }

func (m *atomicMax) raise(n int64) {
	for old := m.Load(); n > old && !m.CompareAndSwap(old, n); old = m.Load() { //nolint:revive // the loop is the work
	}
}
