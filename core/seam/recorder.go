package seam

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A Config says what a [Recorder] writes, and where.
type Config struct {
	Source // Session is a new UUID if empty
	Ledger string
	Tape   TapeConfig
	// PinTape, if set, is called at the end, once the tape is on disk. What it
	// returns is marshalled as session_end's "tape_pin".
	PinTape func(TapeConfig) any

	// Raw puts payloads in the ledger's rows as well as their digests.
	Raw bool
	// FailOpen lets a call through that could not be recorded.
	FailOpen bool
	// MaxFrame is DefaultMaxFrame if 0.
	MaxFrame int64
	// Warn, if set, is told at once when recording starts to fail.
	Warn func(message string)
}

// A Recorder records one session. It is safe for many goroutines.
type Recorder struct {
	config  Config
	journal *journal
	docs    sync.Pool

	mu     sync.Mutex
	seq    int64
	ended  bool
	tape   *tape
	open   map[callKey][]*call // oldest first
	opened int64

	calls, answered, oversize, unparsed, unobserved int64
}

// Open checks a configuration, and writes nothing. Its error is for the user.
func Open(config Config) (*Recorder, error) {
	config.MaxFrame = cmp.Or(config.MaxFrame, DefaultMaxFrame)
	if config.Session == "" {
		config.Session = newUUID()
	}
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	r := &Recorder{config: config, open: map[callKey][]*call{}}
	r.docs.New = func() any { return new(canon.Doc) }
	consequence := "tool calls are refused"
	if config.FailOpen {
		consequence = "tool calls run unrecorded"
	}
	r.journal = r.newJournal(config.Ledger, "the ledger cannot be written, so "+consequence+" until it can")
	r.journal.amend = func(row []byte, missed int64) []byte {
		return fmt.Appendf(row[:len(row)-1], `, "rows_missed": %d}`, missed)
	}
	if config.Tape.Path == "" {
		return r, nil
	}
	if disk.SamePath(config.Ledger, config.Tape.Path) {
		return nil, errors.New("the ledger and the tape must be two files")
	}
	var err error
	r.tape, err = openTape(config.Tape, r.newJournal(config.Tape.Path, "the tape cannot be written"))
	return r, err
}

func (r *Recorder) newJournal(path, failure string) *journal {
	w := ledger.NewWriter(path)
	w.Warn = r.config.Warn
	return &journal{w: w.Hold(), warn: func(err error) { r.config.Warn(failure + ": " + err.Error()) }}
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// add numbers a row and queues it. r.mu is held, so numbers are in file order.
func (r *Recorder) add(event string, members *Row, durable bool) *group {
	r.seq++
	source, seq := r.config.Source, r.seq
	return r.journal.add(entry{source.JSON(event, seq, members), func(err error) []byte {
		return source.JSON(event, seq, new(Row).Text("record_error", "RowError/RowError").Text("record_error_note", err.Error()))
	}}, durable)
}

// Begin writes session_begin. members describe the server; cwd and pid are the
// caller's. A failure is told to Warn, and does not stop the session.
func (r *Recorder) Begin(members *Row) {
	members.Bool("raw_payloads", r.config.Raw)
	if t := r.tape; t != nil {
		members.Text("tape", t.Path).Text("tape_side", t.Side).Text("tape_namespace", t.Namespace)
	}
	r.mu.Lock()
	g := r.add("session_begin", members, true)
	r.mu.Unlock()
	_ = r.journal.flush(g)
}

// Waiting reports whether any request still waits for its answer.
func (r *Recorder) Waiting() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.open) > 0
}

// Answered returns how many requests have had their answer so far.
func (r *Recorder) Answered() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.answered
}

// ObserveFailed counts a message that was relayed but could not be decoded.
func (r *Recorder) ObserveFailed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unobserved++
}

// An Ending is how a session ended.
type Ending struct {
	Reason string
	// Outcome and Counts are the transport's own members, which go before and
	// after the recorder's.
	Outcome, Counts Row
}

// End writes the calls that are still open as unanswered, and then session_end.
// All is on disk when it returns nil. From then on, requests are refused.
func (r *Recorder) End(e *Ending) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	defer r.journal.close()
	open := slices.Concat(slices.Collect(maps.Values(r.open))...)
	slices.SortFunc(open, func(a, b *call) int { return cmp.Compare(a.order, b.order) })
	var unanswered int64
	for _, c := range open {
		if r.abandon(c, "session_ended:"+e.Reason); c.key.kind == toolCall {
			unanswered++
		}
	}

	written, lost := r.journal.drain()
	row := new(Row).Text("reason", e.Reason).Join(&e.Outcome).Int("rows_before_end", written).Int("calls", r.calls)
	row.Count("rows_unlogged", lost).Count("unanswered", unanswered).Count("oversize_frames_unlogged", r.oversize)
	row.Count("unparsed_frames", r.unparsed).Count("observe_failures", r.unobserved)
	if r.tape != nil {
		_, lost := r.tape.journal.drain()
		r.tape.journal.close()
		row.Int("tape_calls", r.tape.last).Count("tape_failures", lost)
		if r.config.PinTape != nil {
			outcome, _ := canon.ValueOf(r.config.PinTape(r.tape.TapeConfig)) // without it, the session must still end
			row.Value("tape_pin", outcome)
		}
	}
	return r.journal.flush(r.add("session_end", row.Join(&e.Counts), true))
}
