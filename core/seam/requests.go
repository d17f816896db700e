package seam

import (
	"bytes"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A kind is a kind of request whose answer is recorded. An answer goes to the
// first kind that has an open request with its id.
type kind uint8

const (
	toolCall kind = iota
	initialize
	toolsList
	otherRequest
	kinds
)

var methodKinds = map[string]kind{
	"tools/call": toolCall, "initialize": initialize, "tools/list": toolsList,
	"resources/read": otherRequest, "prompts/get": otherRequest,
}

type callKey struct {
	kind      kind
	scope, id string // id is canonical JSON, so 1, 1.0 and "1" differ
}

// A call is a request that waits for its answer.
type call struct {
	key      callKey
	order    int64
	started  time.Time
	closed   bool
	members  Row // what its row starts with
	payload  Row // with Raw
	beginSeq int64

	// Of a tool call.
	id          canon.Kind
	tool, rpcID string
	named       bool
	req         string
	idx         int64 // on the tape, or 0

	version string // of the protocol that an initialize asks for
}

// An Admission is the recorder's answer to frames from the client.
type Admission struct {
	// Refused is nil if all the frames may be forwarded. Otherwise it has an
	// element for each frame: nil to forward it, or else the JSON-RPC error that
	// the client gets in its place, which is empty if none is due.
	Refused [][]byte

	calls []*call
}

// A request is a frame from the client, read.
type request struct {
	calls  []*call
	unread *Row
	gated  bool // it may not be forwarded unless it is on the record
}

// Requests records frames from the client, which must not be forwarded before it
// returns. Every tool call in them, and every frame that cannot be read, is then
// on disk; the frames share one sync. Only an answer in the same scope, such as
// an HTTP session, closes a call.
func (r *Recorder) Requests(scope string, frames ...*Frame) Admission {
	requests := make([]request, len(frames))
	for i, f := range frames {
		requests[i] = r.readRequest(scope, f)
	}
	return r.admit(frames, requests)
}

// admit records what was read from each frame, and decides which may go on.
func (r *Recorder) admit(frames []*Frame, requests []request) Admission {
	err := r.recordBegins(requests)

	r.mu.Lock()
	defer r.mu.Unlock()
	var a Admission
	for i, req := range requests {
		if req.gated && (r.ended || err != nil && !r.config.FailOpen) {
			if a.Refused == nil {
				a.Refused = make([][]byte, len(frames))
			}
			a.Refused[i] = r.Refusal(frames[i])
			continue
		}
		for _, c := range req.calls {
			if err != nil {
				c.beginSeq = 0
			}
			r.register(c)
		}
		a.calls = append(a.calls, req.calls...)
	}
	return a
}

// recordBegins syncs a row for all that could make the server act.
func (r *Recorder) recordBegins(requests []request) error {
	r.mu.Lock()
	if r.ended {
		r.mu.Unlock()
		return errors.New("the session has ended")
	}
	var groups []*group // usually one, but a background write can split them
	for _, req := range requests {
		if req.unread != nil {
			groups = append(groups, r.add("frame_unread", req.unread, true))
		}
		for _, c := range req.calls {
			if c.key.kind == toolCall {
				row := new(Row).Join(&c.members).Int("started_at", c.started.UnixMilli()).Join(&c.payload)
				groups = append(groups, r.add(EventBegin, row, true))
				c.beginSeq = r.seq
			}
		}
	}
	r.mu.Unlock()
	var err error
	for _, g := range slices.Compact(groups) {
		err = errors.Join(err, r.journal.flush(g))
	}
	return err
}

// eachMessage calls visit with each message of a text, and reports whether it
// could be read. A blank one can. Text with any of the flaws refused is not read.
func (r *Recorder) eachMessage(text []byte, refused canon.Flaws, visit func(message canon.Value, inBatch bool)) bool {
	if len(bytes.Trim(text, " \t\r\n")) == 0 {
		return true
	}
	doc := r.docs.Get().(*canon.Doc)
	if len(text) <= 1<<20 {
		defer r.docs.Put(doc)
	}
	if parse(doc, text) != nil || doc.Flaws()&refused != 0 {
		return false
	}
	root := doc.Root()
	if root.Kind() == canon.Object {
		visit(root, false)
		return true
	}
	for item := range root.Items() {
		visit(item, true)
	}
	return root.Kind() == canon.Array
}

func (r *Recorder) countUnread(f *Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.hash != nil {
		r.oversize++
	} else {
		r.unparsed++
	}
}

func (r *Recorder) readRequest(scope string, f *Frame) (req request) {
	visit := func(message canon.Value, _ bool) {
		method := message.Get("method").Text()
		kind, recorded := methodKinds[method]
		if !recorded {
			return
		}
		id, params := message.Get("id"), message.Get("params")
		c := &call{key: callKey{kind, scope, idKey(id)}, id: id.Kind(), started: time.Now()}
		switch kind {
		case toolCall:
			r.readToolCall(c, id, params)
			req.gated = true
		case initialize:
			c.members.Value("client_info", onlyObject(params.Get("clientInfo")))
			c.version = params.Get("protocolVersion").Text()
		case otherRequest:
			c.members.Text("method", method).Text("params_digest", ArgsDigest(params))
			if r.config.Raw {
				c.payload.Value("params", params)
			}
		}
		req.calls = append(req.calls, c)
	}
	read := f.hash == nil && r.eachMessage(f.data, canon.InvalidUTF8, visit)
	// Some servers also end a line at CR, and would find other messages in this one.
	if line := bytes.Trim(f.data, " \t\r"); bytes.IndexByte(line, '\r') >= 0 && bytes.IndexByte(line, '\n') < 0 {
		for part := range bytes.SplitSeq(line, []byte("\r")) {
			r.eachMessage(part, canon.InvalidUTF8, visit)
		}
		read = false
	}
	if !read {
		return r.unreadRequest(f, req.calls...)
	}
	return req
}

// unreadRequest stands for a frame that the server may read otherwise than we
// do, with any calls that were found in it all the same.
func (r *Recorder) unreadRequest(f *Frame, calls ...*call) request {
	r.countUnread(f)
	return request{calls: calls, unread: f.unread("client_to_server"), gated: true}
}

func (r *Recorder) readToolCall(c *call, id, params canon.Value) {
	name, arguments := params.Get("name"), params.Get("arguments")
	args := encode(arguments, "{}")
	if c.tool, c.named = name.Text(), name.Kind() == canon.String; c.named {
		c.members.Value("tool", name)
	}
	if c.rpcID = rpcID(id); !id.Unset() {
		c.members.literal("rpc_id", string(canon.AppendString(nil, c.rpcID)))
	}
	c.members.Text("args_digest", args.digest("", ""))
	if r.tape != nil {
		c.req = requestDigest(encode(name, "null"), args)
	}
	if r.config.Raw && arguments.Unset() {
		c.payload.literal("args", "{}")
	} else if r.config.Raw {
		c.payload.Value("args", arguments)
	}
}

// register opens a call, or closes it at once if no answer could be its own.
func (r *Recorder) register(c *call) {
	if r.ended {
		return
	}
	hasID, valid := c.id != canon.Absent && c.id != canon.Null, c.id == canon.String || c.id == canon.Number
	if c.key.kind == toolCall {
		if r.calls++; r.tape != nil && hasID {
			r.tape.last++
			c.idx = r.tape.last
		}
	}
	switch {
	case valid:
		r.opened++
		c.order, r.open[c.key] = r.opened, append(r.open[c.key], c)
	case hasID:
		r.close(c, answer{status: StatusInvalidID})
	default:
		r.close(c, answer{status: StatusUnanswered, reason: "no_id"})
	}
}

func idKey(id canon.Value) string { return string(compact.Append(nil, id)) }

// rpcID spells an id for a row.
func rpcID(id canon.Value) string {
	if id.Kind() == canon.String {
		return id.Text()
	}
	text := idKey(id)
	if utf8.RuneCountInString(text) > 200 && id.Kind() != canon.Number {
		return string([]rune(text)[:197]) + "..."
	}
	return text
}

func onlyObject(v canon.Value) canon.Value {
	if v.Kind() != canon.Object {
		return canon.Value{}
	}
	return v
}
