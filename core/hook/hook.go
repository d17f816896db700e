// Package hook records the payloads that Claude Code, Codex CLI, Gemini CLI and
// Cursor give to a tool-use hook, as the rows of package seam.
package hook

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// A Recorder turns each payload into a row.
type Recorder struct {
	Ledger *ledger.Writer
	Impl   string // "name/version"
	// Raw adds arguments and results to the digests.
	Raw bool
	// MaxSize is that of the largest payload that is parsed. 0 means [canon.MaxSize].
	MaxSize int64
}

// Record reads one payload to its end, and returns once its row is on disk. One
// that cannot be understood gets a frame_unread row, and an event that is not
// about a tool call gets none. before reports whether the payload announces a
// call that has yet to run, and is set even with an error.
func (r Recorder) Record(input io.Reader) (before bool, err error) {
	payload, unread := read(input, cmp.Or(r.MaxSize, canon.MaxSize))
	if unread != nil {
		return false, r.append(seam.Source{}, "frame_unread", unread)
	}
	e, known := events[payload.Get(eventKey).Text()]
	if !known {
		return false, nil
	}
	c := call{event: e, payload: payload}
	source, kind := seam.Source{Session: c.session(), Server: c.server()}, seam.EventCall
	row := new(seam.Row).Text("client", c.clientName()).Text("tool", label(payload.Get("tool_name")))
	row.Text("rpc_id", label(payload.Get("tool_use_id"))).Text("args_digest", seam.ArgsDigest(c.args()))

	var result canon.Value
	if before = e.phase == begins; before {
		kind = seam.EventBegin
		row.Int("started_at", time.Now().UnixMilli())
	} else {
		result = c.result()
		row.Text("result_digest", seam.Digest(result)).Text("status", c.status(result)).Text("reason", c.reason())
		if ms, ok := c.milliseconds(); ok {
			row.Int("ms", ms)
		}
	}

	if r.Raw {
		err = r.append(source, kind, new(seam.Row).Join(row).Value("args", c.args()).Value("result", result))
		if _, refused := errors.AsType[*ledger.RowError](err); !refused {
			return before, err
		}
		row.Text("raw_omitted", "too large or too deep for a row")
	}
	return before, r.append(source, kind, row)
}

func (r Recorder) append(source seam.Source, kind string, members *seam.Row) error {
	source.Seam, source.Impl = "hook", r.Impl
	// seq counts the rows of one process, and a hook writes one.
	_, err := r.Ledger.AppendJSON(source.JSON(kind, 1, members))
	return err
}
