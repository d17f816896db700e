package seam

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// An answer is how a request ended.
type answer struct {
	status, reason string
	value          canon.Value // the result or the error
	digest         string
	resp           string // the tape's digest
}

// Answers records a frame from the server. It does not wait for the disk. Call
// it before forwarding the frame's end, so that what the client has seen is
// already on its way to the ledger.
func (r *Recorder) Answers(scope string, f *Frame) {
	// A client may well take an answer with a mark or a stray byte, so it counts.
	text := bytes.TrimPrefix(f.data, []byte("\ufeff"))
	if f.hash == nil && r.eachMessage(text, 0, func(message canon.Value, _ bool) { r.readAnswer(scope, message) }) {
		return
	}
	r.countUnread(f)
	// Servers often print stray lines, so those are only counted.
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.hash != nil && !r.ended {
		r.add("frame_unread", f.unread("server_to_client"), false)
	}
}

func (r *Recorder) readAnswer(scope string, message canon.Value) {
	a, key := answer{status: StatusError, value: message.Get("error")}, "error"
	// Some servers send "error": null with every result, which must not hide it.
	if a.value.Kind() == canon.Absent || a.value.Unset() && message.Get("result").Kind() != canon.Absent {
		if a.value, key = message.Get("result"), "result"; string(a.value.Get("isError").Raw()) != "true" {
			a.status = StatusOK
		}
	}
	id := message.Get("id")
	if a.value.Kind() == canon.Absent || id.Unset() {
		return
	}
	value := encode(a.value, "null")
	if a.digest = value.digest("", ""); r.tape != nil {
		a.resp = value.digest(`{"`+key+`":`, "}")
	}

	wanted := callKey{scope: scope, id: idKey(id)}
	r.mu.Lock()
	defer r.mu.Unlock()
	for ; wanted.kind < kinds; wanted.kind++ {
		if waiting := r.open[wanted]; len(waiting) > 0 {
			r.answered++
			r.close(waiting[0], a)
			return
		}
	}
}

// Abandon closes those of an admission's requests that are still open, for a
// transport that knows that no answer can come.
func (r *Recorder) Abandon(a Admission, reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range a.calls {
		if !c.closed && !r.ended {
			r.abandon(c, reason)
		}
	}
}

func (r *Recorder) abandon(c *call, reason string) {
	r.close(c, answer{status: StatusUnanswered, reason: reason})
}

// close writes a request's row. r.mu is held.
func (r *Recorder) close(c *call, a answer) {
	c.closed = true
	r.dequeue(c)

	switch c.key.kind {
	case toolCall:
		r.add(EventCall, r.outcome(c, a), false)
		if c.idx > 0 {
			r.tape.finish(c, a.resp, a.status)
		}
	case otherRequest:
		r.add("request", r.outcome(c, a), false)
	case initialize:
		if a.digest != "" {
			row := new(Row).Text("status", a.status).Join(&c.members).Value("server_info", onlyObject(a.value.Get("serverInfo")))
			row.Text("protocol_version", cmp.Or(a.value.Get("protocolVersion").Text(), c.version))
			r.add("mcp_initialize", row.Text("result_digest", a.digest), false)
		}
	case toolsList:
		if a.digest != "" {
			r.add("tools_list", toolsListed(a), false)
		}
	}
}

// dequeue takes c out of the open requests, if it is among them.
func (r *Recorder) dequeue(c *call) {
	if waiting := r.open[c.key]; len(waiting) > 1 && waiting[0] == c {
		r.open[c.key] = waiting[1:]
	} else if r.open[c.key] = slices.DeleteFunc(waiting, func(other *call) bool { return other == c }); len(r.open[c.key]) == 0 {
		delete(r.open, c.key)
	}
}

func (r *Recorder) outcome(c *call, a answer) *Row {
	var ms int64
	if a.status != StatusInvalidID {
		ms = time.Since(c.started).Milliseconds()
	}
	row := c.members.Text("result_digest", a.digest).Text("status", a.status).Text("reason", a.reason).Int("ms", ms)
	if row.Count("begin_seq", c.beginSeq).Join(&c.payload); r.config.Raw {
		row.Value("result", a.value)
	}
	return row
}

func toolsListed(a answer) *Row {
	tools := a.value.Get("tools")
	var names []string
	for tool := range tools.Items() {
		if name := tool.Get("name"); name.Kind() == canon.String {
			names = append(names, name.Text())
		}
	}
	slices.Sort(names)
	row := new(Row).Text("status", a.status).Texts("tools", names).Int("tool_count", int64(len(names)))
	if !tools.Unset() {
		row.Text("tools_digest", Digest(tools))
	}
	return row
}
