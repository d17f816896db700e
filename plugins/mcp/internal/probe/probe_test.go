package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

type arguments = map[string]any

// A fake is a tool. Its reply is an error, a result, or a value to send as JSON text.
type fake struct {
	name, schema string
	writes       bool
	reply        func(context.Context, arguments) any
}

var three = []string{"a", "b", "c"}

func always(reply any) func(context.Context, arguments) any {
	return func(context.Context, arguments) any { return reply }
}

func text(isError bool, blocks ...string) *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: isError}
	for _, block := range blocks {
		result.Content = append(result.Content, &mcp.TextContent{Text: block})
	}
	return result
}

func serverOf(tools ...fake) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "fake", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
	for _, f := range tools {
		tool := &mcp.Tool{Name: f.name, InputSchema: json.RawMessage(`{"type":"object"` + f.schema + `}`), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !f.writes}}
		server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var args arguments
			_ = json.Unmarshal(request.Params.Arguments, &args)
			switch reply := f.reply(ctx, args).(type) {
			case error:
				return nil, reply
			case *mcp.CallToolResult:
				return reply, nil
			default:
				encoded, err := json.Marshal(reply)
				return text(false, string(encoded)), err
			}
		})
	}
	return server
}

func probeOf(t *testing.T, server *mcp.Server, changes ...func(*prober)) *Report {
	t.Helper()
	p := newProber(Options{Command: []string{"server", "--token", "hunter2hunter2"}, MaxCalls: 40, Timeout: time.Minute})
	p.backoff, p.hangUp = time.Millisecond, func() {}
	for _, change := range changes {
		change(p)
	}
	ours, theirs := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), theirs, nil); err != nil {
		t.Fatal(err)
	}
	if err := p.open(t.Context(), ours, "2025-11-25"); err != nil {
		t.Fatal(err)
	}
	defer p.session.Close()
	p.probeAll(t.Context())
	return p.report
}

func wantSummary(t *testing.T, r *Report, outcome verdict.Verdict, parts ...string) {
	t.Helper()
	if r.Outcome() != outcome {
		t.Errorf("got %v, want %v:\n%s", r.Outcome(), outcome, r.Summary())
	}
	for _, part := range parts {
		if !strings.Contains(r.Summary(), part) {
			t.Errorf("want %q in:\n%s", part, r.Summary())
		}
	}
}

func TestOnlyAnIgnoredFilterIsHigh(t *testing.T) {
	const str, num = `{"type":"string"}`, `{"type":"integer"}`
	ignores := func(any) any { return three }
	narrowsIf := func(test func(any) bool) func(any) any {
		return func(v any) any { return map[bool][]string{true: three[:1], false: three}[test(v)] }
	}
	for _, c := range []struct {
		name, schema string
		given        func(value any) any
		high         bool
	}{
		{"author", str, ignores, true},
		{"order_id", str, ignores, true},
		{"orderStatus", str, ignores, true},
		{"limit", num, ignores, true},
		{"since", str, ignores, true},
		{"owner", `{"anyOf":[{"type":"null"},{"type":"string"}]}`, ignores, true},
		{"owner", `{"type":["null","string"]}`, ignores, true},
		{"state", `{"$ref":"#/$defs/State"}`, ignores, true},
		{"format", `{"type":"string","description":"Filter by the book's format"}`, ignores, true},
		{"author", str, func(any) any { return []string{} }, false},
		{"author", str, func(any) any { return text(true, "no", "such", "author") }, false},
		{"author", str, func(any) any { return text(false, "no such author") }, false},
		{"author", str, func(any) any { return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "no"} }, false},
		{"status", str, func(any) any { return arguments{"error": "bad", "allowed": []int{1, 2, 3, 4}} }, false},
		{"query", str, func(any) any { return []string{"x", "y", "z"} }, false},
		{"limit", num, narrowsIf(func(v any) bool { return v == 1.0 }), false},
		{"min_price", num, narrowsIf(func(v any) bool { return v.(float64) > 100 }), false},
		{"since", str, narrowsIf(func(v any) bool { return strings.HasPrefix(v.(string), "2999-") }), false},
		{"state", `{"$ref":"#/$defs/State"}`, narrowsIf(func(v any) bool { return v == "open" }), false},
		{"loop", `{"$ref":"#/$defs/Loop"}`, ignores, false},
		{"archived", `{"type":"boolean"}`, ignores, false},
		{"sort", str, ignores, false},
		{"sortType", str, ignores, false},
		{"order", str, ignores, false},
		{"order_by", str, ignores, false},
		{"response_format", str, ignores, false},
		{"exclude_user", str, ignores, false},
		{"by", `{"type":"string","description":"Field to sort the results by"}`, ignores, false},
	} {
		schema := fmt.Sprintf(`,"properties":{%q:%s},"$defs":{"State":{"enum":["all","open"]},"Loop":{"anyOf":[{"$ref":"#/$defs/Loop"},{"$ref":"#/$defs/Loop"}]}}`, c.name, c.schema)
		r := probeOf(t, serverOf(fake{name: "list", schema: schema, reply: func(_ context.Context, args arguments) any {
			if value, given := args[c.name]; given {
				return c.given(value)
			}
			if len(args) > 0 {
				return text(true, "unknown argument")
			}
			return three
		}}))
		if r.Probed != 1 || (r.Outcome() == verdict.Broken) != c.high || len(r.Findings) != r.count(finding.High) {
			t.Errorf("%s %s:\n%s", c.name, c.schema, r.Summary())
		}
	}
}

func TestItemsThatChangeByThemselvesDoNotHideAnIgnoredFilter(t *testing.T) {
	var clock atomic.Int64
	r := probeOf(t, serverOf(fake{
		name: "list", schema: `,"properties":{"user":{"type":"string"},"text":{"type":"string"}},"required":["user","text"]`,
		reply: func(context.Context, arguments) any { return []int64{0, clock.Add(1)} },
	}))
	wantSummary(t, r, verdict.Broken, "[medium] param-binding-liveness @ list — unknown parameter silently accepted", `does not bind: "user"`, "3 of at most 40 calls; 2 finding(s)")
}

func TestEveryPageIsListedAndOnlyReadOnlyToolsAreCalled(t *testing.T) {
	called := func(context.Context, arguments) any { t.Error("a tool that writes was called"); return three }
	r := probeOf(t, serverOf(fake{"a", "", true, called}, fake{"b", "", true, called}, fake{"c", "", false, always([]int{1})},
		fake{"d", "", false, always(text(true, "down"))}, fake{"e", "", false, always(three)}))
	wantSummary(t, r, verdict.Verified, "5 tool(s) listed, 1 probed, 4 not", "c: the control call gave 1 item(s)", "d: the control call was refused: down")
	wantSummary(t, probeOf(t, serverOf(fake{"a", "", true, called})), verdict.CouldNotLook, "no tool could be tested")
	wantSummary(t, probeOf(t, serverOf()), verdict.CouldNotLook, "offers no tools")

	twins := serverOf(fake{"a", "", false, called})
	twins.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, request)
			}
			return &mcp.ListToolsResult{NextCursor: "again", Tools: []*mcp.Tool{{Name: "a", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, {Name: "a"}}}, nil
		}
	})
	wantSummary(t, probeOf(t, twins), verdict.CouldNotLook, "go round in a loop", "1 tool(s) listed, 0 probed")
}

func TestTheCapCountsEveryTry(t *testing.T) {
	for limit, want := range map[int]string{0: "raise --max-calls", 3: "raise --max-calls", 40: "rate-limited: HTTP 429"} {
		var calls atomic.Int64
		r := probeOf(t, serverOf(fake{name: "list", reply: func(context.Context, arguments) any {
			calls.Add(1)
			return text(true, "HTTP 429")
		}}), func(p *prober) { p.MaxCalls = limit })
		if wantSummary(t, r, verdict.CouldNotLook, want); r.Calls != min(limit, 4) || int64(r.Calls) != calls.Load() {
			t.Errorf("with a cap of %d it counted %d calls and made %d", limit, r.Calls, calls.Load())
		}
	}
	r := probeOf(t, serverOf(fake{name: "list", reply: always(text(true, "cannot generate a429f"))}))
	wantSummary(t, r, verdict.CouldNotLook, "1 of at most")
}

func TestNoAnswerIsNoPass(t *testing.T) {
	r := probeOf(t, serverOf(fake{name: "a", schema: `,"properties":{"user":{"type":"string"}}`, reply: func(ctx context.Context, args arguments) any {
		if args["user"] != nil {
			<-ctx.Done()
		}
		return three
	}}, fake{name: "b", reply: always(three)}), func(p *prober) { p.Timeout = time.Second })
	wantSummary(t, r, verdict.CouldNotLook, "no answer within 1s", "2 probed")
}

func TestTheServersTextIsHarmless(t *testing.T) {
	r := probeOf(t, serverOf(fake{name: "a\x1b[2J\u202e", reply: always(text(true, "\x1b]0;x\a\nhunter2hunter2 is wrong"+strings.Repeat("!", 1<<20)))}))
	wantSummary(t, r, verdict.CouldNotLook, "--token <redacted>", `a\x1b[2J\u202e: `, `\a\n<redacted> is wrong`)
	if encoded, _ := json.Marshal(r); strings.Contains(string(encoded), "hunter2") || len(encoded) > 2000 {
		t.Errorf("got %.2000s", encoded)
	}
}

func TestItems(t *testing.T) {
	for encoded, want := range map[string]int{
		`{"structuredContent":{"a":[1,2],"total":2},"content":[]}`:                            2,
		`{"structuredContent":{"a":[1],"rows":[1,2,3]},"content":[]}`:                         3,
		`{"structuredContent":{"a":[1,2],"b":[1,2]},"content":[]}`:                            1,
		`{"structuredContent":{"result":"[1,2]"},"content":[{"type":"text","text":"[1,2]"}]}`: 2,
		`{"content":[{"type":"text","text":"{\"items\":[]}"}]}`:                               0,
		`{"content":[{"type":"text","text":"prose"}]}`:                                        1,
		`{"content":[{"type":"text","text":"[1,2,3]"},{"type":"text","text":"more"}]}`:        2,
	} {
		var result mcp.CallToolResult
		if err := json.Unmarshal([]byte(encoded), &result); err != nil || len(itemsOf(&result)) != want {
			t.Errorf("%s has the items %v, want %d (%v)", encoded, itemsOf(&result), want, err)
		}
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(`{"properties":{"sortBy":{"anyOf":[{"$ref":"#/properties/sortBy"},{"enum":[null,"a"]}]}},"required":["sortBy",{}]}`)
	f.Fuzz(func(t *testing.T, encoded string) {
		var schema any
		_ = json.Unmarshal([]byte(encoded), &schema)
		for _, p := range parametersOf(schema) {
			if _, err := json.Marshal([]any{p.plainValue(), p.oddValues(), p.isCandidate(), p.keepsEveryItem()}); err != nil {
				t.Error(err)
			}
		}
	})
}
