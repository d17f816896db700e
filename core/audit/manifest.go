package audit

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A Manifest is the content of manifest.json: what the ledger holds.
type Manifest struct {
	SystemID        string `json:"system_id"`
	Provider        string `json:"provider"`
	RecordCount     int64  `json:"record_count"`
	UnreadableLines int64  `json:"unreadable_lines"`
	// Period has the least and the greatest "ts", compared as text.
	Period struct {
		From *string `json:"from"`
		To   *string `json:"to"`
	} `json:"period_covered"`
	// EventCounts counts rows by "event", or else "evt", or else under "?".
	EventCounts       map[string]int64 `json:"event_counts"`
	UnknownEventTypes []string         `json:"unknown_event_types"`
	GeneratedAt       string           `json:"generated_at"`
	Tool              string           `json:"tool"`
}

var knownEvents = strings.Fields(
	"system_start system_stop input reference_check tool_call decision output human_review override error flag")

// A census counts rows for the manifest. Rows come from several goroutines at
// once, so each borrows a tally of its own.
type census struct {
	idle sync.Pool
	mu   sync.Mutex
	all  []*tally
}

type tally struct {
	events   map[string]*int64
	from, to []byte
	size     int64  // of the rows, each with an LF
	text     []byte // scratch
}

func (c *census) count(row canon.Value) {
	t, ok := c.idle.Get().(*tally)
	if !ok {
		t = &tally{events: map[string]*int64{}}
		c.mu.Lock()
		c.all = append(c.all, t)
		c.mu.Unlock()
	}
	t.size += int64(len(row.Raw())) + 1
	t.text = row.Get("ts").AppendText(t.text[:0])
	t.cover(t.text)
	t.text = appendEvent(t.text[:0], row)
	if n := t.events[string(t.text)]; n != nil {
		*n++
	} else {
		t.events[string(t.text)] = new(int64(1))
	}
	c.idle.Put(t)
}

func (t *tally) cover(ts []byte) {
	if len(ts) > 0 && (t.from == nil || bytes.Compare(ts, t.from) < 0) {
		t.from = append(t.from[:0], ts...)
	}
	if bytes.Compare(ts, t.to) > 0 {
		t.to = append(t.to[:0], ts...)
	}
}

func appendEvent(dst []byte, row canon.Value) []byte {
	event := row.Get("event")
	if event.Unset() {
		event = row.Get("evt")
	}
	switch {
	case event.Unset():
		return append(dst, '?')
	case event.Kind() == canon.String:
		return event.AppendText(dst)
	}
	return canon.Form{}.Append(dst, event)
}

// plainSize returns the size of a file that has the rows and nothing else.
func (c *census) plainSize() (size int64) {
	for _, t := range c.all {
		size += t.size
	}
	return size
}

// manifest returns the part of a manifest that comes from the rows.
func (c *census) manifest() Manifest {
	m := Manifest{EventCounts: map[string]int64{}, UnknownEventTypes: []string{}}
	var whole tally
	for _, t := range c.all {
		whole.cover(t.from)
		whole.cover(t.to)
		for name, n := range t.events {
			m.EventCounts[strings.ToValidUTF8(name, "\uFFFD")] += *n
			m.RecordCount += *n
		}
	}
	if whole.from != nil {
		m.Period.From, m.Period.To = new(string(whole.from)), new(string(whole.to))
	}
	for _, name := range slices.Sorted(maps.Keys(m.EventCounts)) {
		if !slices.Contains(knownEvents, name) {
			m.UnknownEventTypes = append(m.UnknownEventTypes, name)
		}
	}
	return m
}
