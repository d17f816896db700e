package hook

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

const eventKey = "hook_event_name"

// The clients, as rows name them.
const (
	claude = "claude-code"
	codex  = "codex"
	gemini = "gemini"
	cursor = "cursor"
)

type phase uint8

const (
	begins phase = iota
	ends
	fails
)

type event struct {
	client string
	phase  phase
}

var events = map[string]event{
	"PreToolUse": {claude, begins}, "PostToolUse": {claude, ends}, "PostToolUseFailure": {claude, fails},
	"BeforeTool": {gemini, begins}, "AfterTool": {gemini, ends},
	"preToolUse": {cursor, begins}, "postToolUse": {cursor, ends}, "postToolUseFailure": {cursor, fails},
}

// A call is a payload about a tool call. Its methods hide how the clients differ.
type call struct {
	event
	payload canon.Value
}

// first returns the first of the payload's members that is there and not null.
func (c call) first(keys ...string) canon.Value {
	for _, key := range keys {
		if v := c.payload.Get(key); !v.Unset() {
			return v
		}
	}
	return canon.Value{}
}

func (c call) clientName() string {
	// Codex has Claude Code's event names.
	if c.client == claude && !c.payload.Get("turn_id").Unset() {
		return codex
	}
	return c.client
}

func (c call) session() string { return label(c.first("conversation_id", "session_id")) }

func (c call) server() string { return cmp.Or(c.mcpServer(), c.clientName()) }

func (c call) mcpServer() string {
	if rest, ok := strings.CutPrefix(label(c.payload.Get("tool_name")), "mcp__"); ok {
		if server, _, ok := strings.Cut(rest, "__"); ok {
			return server
		}
	}
	return label(c.payload.Get("mcp_context").Get("server_name"))
}

func (c call) args() canon.Value { return c.payload.Get("tool_input") }

// result returns what the tool gave, or its error.
func (c call) result() canon.Value {
	if fault := c.first("error", "error_message"); c.phase == fails && !fault.Unset() {
		return fault
	}
	result := c.first("tool_response", "tool_output")
	if c.client == cursor && result.Kind() == canon.String {
		if inner := parse(result.AppendText(nil)); inner.Kind() != canon.Absent {
			return inner
		}
	}
	return result
}

func (c call) status(result canon.Value) string {
	exit, _ := result.Get("exit_code").Int()
	switch {
	case c.phase == fails, isTrue(result.Get("isError")),
		c.client == gemini && !result.Get("error").Unset(),
		c.server() == codex && exit != 0:
		return seam.StatusError
	}
	return seam.StatusOK
}

func (c call) reason() string {
	if isTrue(c.payload.Get("is_interrupt")) {
		return "interrupted"
	}
	return label(c.payload.Get("failure_type"))
}

func (c call) milliseconds() (int64, bool) {
	ms, err := strconv.ParseFloat(string(c.first("duration_ms", "duration").Raw()), 64)
	return int64(math.Round(ms)), err == nil && ms >= 0 && ms < 1<<53
}

// label spells a name or an id. One that is too long, or is neither a string nor
// a number, gives its digest: that always fits a row, and still pairs two rows.
func label(v canon.Value) string {
	const longest = 4096
	switch short := len(v.Raw()) <= longest; {
	case v.Unset():
		return ""
	case short && v.Kind() == canon.String:
		return v.Text()
	case short && v.Kind() == canon.Number:
		return string(v.Raw())
	}
	return seam.Digest(v)
}

func isTrue(v canon.Value) bool { return string(v.Raw()) == "true" }
