package seam

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

type session struct {
	*Recorder
	t *testing.T
}

func open(t *testing.T, config Config) session {
	t.Helper()
	if folder := t.TempDir(); config.Ledger == "" {
		config.Ledger, config.Tape.Path = filepath.Join(folder, "l.jsonl"), filepath.Join(folder, "t.jsonl")
	}
	r, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	return session{r, t}
}

func (s session) frame(text string) *Frame {
	f := s.NewFrame()
	_, _ = f.Write([]byte(text))
	return f
}

// play gives the recorder frames: those that start with "<" are the server's.
func (s session) play(frames ...string) session {
	for _, text := range frames {
		if answer, ok := strings.CutPrefix(text, "<"); ok {
			s.Answers("", s.frame(answer))
		} else if a := s.Requests("", s.frame(text)); a.Refused != nil {
			s.t.Errorf("%s was refused", text)
		}
	}
	return s
}

func (s session) end() (rows, tape []string) {
	s.t.Helper()
	if err := s.End(&Ending{Reason: "child_exit"}); err != nil {
		s.t.Fatal(err)
	}
	return rowsOf(s.t, s.config.Ledger), rowsOf(s.t, s.config.Tape.Path)
}

func rowsOf(t *testing.T, path string) (rows []string) {
	t.Helper()
	r := ledger.VerifyFile(path, ledger.Options{Strict: true, Each: func(l *ledger.Line) error {
		rows = append(rows, string(l.Text))
		return nil
	}})
	if len(rows) > 0 && r.Verdict != verdict.Verified {
		t.Fatalf("%s is %v: %v", path, r.Verdict, r.FirstBreak)
	}
	return rows
}

// expect requires that the rows, cut down to keys, are want.
func expect(t *testing.T, rows []string, keys string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		doc, _ := canon.Parse([]byte(row))
		var values []string
		for key := range strings.FieldsSeq(keys) {
			if v := doc.Root().Get(key); v.Kind() != canon.Absent {
				values = append(values, string(v.Raw()))
			}
		}
		got = append(got, strings.Join(values, " "))
	}
	if g, w := strings.Join(got, "\n"), strings.Join(want, "\n"); g != w {
		t.Errorf("%s: got\n%s\nwant\n%s", keys, g, w)
	}
}

func toolsCall(id, params string) string {
	return `{"method": "tools/call", "id": ` + id + `, "params": ` + params + `}`
}

func TestKnownDigests(t *testing.T) {
	rows, tape := open(t, Config{}).play(
		toolsCall("1", `{"name": "echo", "arguments": {"text": "no", "text": "hi"}, "_meta": {"n": NaN}}`),
		`<{"id": 1, "result": {"content": [{"type": "text", "text": "hi"}]}}`).end()
	const recipe = `"sha256:json-c14n:v1:`
	expect(t, rows[1:2], "args_digest result_digest",
		recipe+`e7b995efa755c5ff3b84d2188b58cb4ae916a59470eb3761df8a814f11763500" `+
			recipe+`8456690cec8f6b8d3d8f68e47bb94f2fc7cde2bbfbaf74e22a9dcf0ac6407aeb"`)
	expect(t, tape, "req resp",
		recipe+`3b360b58747c76ce79013e8ddb2b82d76d8f183a6239651c9c474c4edc277caa" `+
			recipe+`af72b45dc5d3612ce85146b71c8509b2f301119196f3b65004aeafea9f7a1dd2"`)
	if strings.Contains(strings.Join(rows, ""), `"hi"`) {
		t.Error("a payload was recorded")
	}
}

func TestPairing(t *testing.T) {
	rows, tape := open(t, Config{}).play(
		"["+toolsCall("1", `{"name": "int"}`)+", 7, "+toolsCall("1.00", `{"name": "float"}`)+"]",
		toolsCall(`"1"`, `{"name": "string"}`), toolsCall("1", `{"name": "again"}`),
		toolsCall("[true]", "null"), toolsCall("null", `{"name": "notified"}`), " ",
		`<{"id": 1, "method": "sampling/createMessage"}`, `<{"id": 9, "result": 1}`, "<a stray line",
		`<[{"id": "1", "error": null}, {"id": 1, "result": {"isError": 1}}]`, `<{"id": 1, "result": {"isError": true}}`).end()
	expect(t, rows[4:], "evt tool rpc_id status reason begin_seq calls unanswered unparsed_frames tape_calls rows_before_end",
		`"tool_call_begin" "[true]"`, `"tool_call" "[true]" "invalid_id" 5`,
		`"tool_call_begin" "notified"`, `"tool_call" "notified" "unanswered" "no_id" 7`,
		`"tool_call" "string" "1" "error" 3`, `"tool_call" "int" "1" "ok" 1`, `"tool_call" "again" "1" "error" 4`,
		`"tool_call" "float" "1.0" "unanswered" "session_ended:child_exit" 2`, `"session_end" "child_exit" 6 1 1 5 12`)
	expect(t, tape, "idx ns tool status",
		`1 null "int" "ok"`, `2 null "float" "unanswered"`, `3 null "string" "error"`, `4 null "again" "error"`, `5 null null "invalid_id"`)
}

func TestOtherRequests(t *testing.T) {
	rows, tape := open(t, Config{}).play(
		`{"id": 0, "method": "initialize", "params": {"protocolVersion": "v1", "clientInfo": {"name": "c"}}}`,
		`<{"id": 0, "result": {"serverInfo": {"name": "s"}}}`,
		`{"id": 1, "method": "tools/list"}`, `<{"id": 1, "result": {"tools": [{"name": "b"}, {"name": 1}, {"name": "a"}]}}`,
		`{"id": 2, "method": "resources/read"}`, `<{"id": 2, "error": {}}`,
		`{"id": 3, "method": "prompts/get"}`, `{"id": 4, "method": "ping"}`, `<{"id": 4, "result": {}}`).end()
	expect(t, rows, "evt status client_info server_info protocol_version tools tool_count method",
		`"mcp_initialize" "ok" {"name": "c"} {"name": "s"} "v1"`, `"tools_list" "ok" ["a", "b"] 2`,
		`"request" "error" "resources/read"`, `"request" "unanswered" "prompts/get"`, `"session_end"`)
	expect(t, tape, "")
}

func TestOddPayloadsAreStillRecorded(t *testing.T) {
	deep := strings.Repeat("[", 600) + strings.Repeat("]", 600)
	rows, tape := open(t, Config{Raw: true}).play(
		toolsCall("1", `{"name": "é\ud800", "arguments": {"a": "\udc00", "b": 1, "b": 2}}`), `<{"id": 1, "result": [1e999]}`,
		toolsCall("2", `{"name": "deep", "arguments": `+deep+`}`), `<{"id": 2, "result": 0.12345678901234567890}`).end()
	expect(t, rows[:2], "tool args_digest result_digest args result record_repair",
		`"é\\ud800" "undigestible:UnicodeEncodeError" {"a": "\\udc00", "b": 2} "unencodable_text_escaped:UnicodeEncodeError"`,
		`"é\\ud800" "undigestible:UnicodeEncodeError" "undigestible:ValueError" {"a": "\\udc00", "b": 2} "[1e999]" "unencodable_text_escaped:UnicodeEncodeError"`)
	expect(t, rows[3:4], "tool args_digest status result", `"deep" "undigestible:ValueError" "ok" "0.12345678901234567890"`)
	expect(t, tape, "tool req", `"é\\ud800" "undigestible:UnicodeEncodeError"`, `"deep" "undigestible:ValueError"`)
}

func TestFrameLimitIsExact(t *testing.T) {
	fits := toolsCall("1", "{}")
	rows, _ := open(t, Config{MaxFrame: int64(len(fits))}).play(fits, fits+" ", "{\xff", `<{"id": 1, "result": "`+fits+`"}`).end()
	expect(t, rows, "evt direction reason oversize_frames_unlogged unparsed_frames", `"tool_call_begin"`,
		`"frame_unread" "client_to_server" "oversize"`, `"frame_unread" "client_to_server" "unparsed"`,
		`"frame_unread" "server_to_client" "oversize"`, `"tool_call" "session_ended:child_exit"`, `"session_end" "child_exit" 2 1`)
	expect(t, rows[1:2], "bytes digest", fmt.Sprintf("%d %q", len(fits)+1, canon.DigestBytes([]byte(fits+" "))))
}

func TestWhenTheLedgerCannotBeWritten(t *testing.T) {
	for _, failOpen := range []bool{false, true} {
		path, warnings := filepath.Join(t.TempDir(), "l.jsonl"), 0
		if err := os.Mkdir(path, 0o700); err != nil {
			t.Fatal(err)
		}
		s := open(t, Config{Ledger: path, FailOpen: failOpen, Warn: func(string) { warnings++ }})
		a := s.Requests("", s.frame(toolsCall(`"a"`, "{}")), s.frame(`{"method": "ping", "id": 2}`), s.frame("junk"),
			s.frame(`[{"method": "ping", "id": 3}, {"method": "tools/call"}]`), s.frame(`{"method": "tools/call"}`))
		s.journal.drain()
		if failOpen != (a.Refused == nil) || warnings != 1 {
			t.Fatalf("fail open %v: refused %q, with %d warnings", failOpen, a.Refused, warnings)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		rows, _ := s.play(`<{"id": "a", "result": 1}`).end()
		if failOpen {
			expect(t, rows, "evt status begin_seq rows_missed rows_unlogged", `"tool_call" "ok" 6`, `"session_end" 6`)
			continue
		}
		expect(t, rows, "evt calls rows_missed", `"session_end" 0 4`)
		for i, start := range []string{`{"jsonrpc":"2.0","id":"a","error":{"code":-32603,`, "", `{"jsonrpc":"2.0","id":null,`, `[{"jsonrpc":"2.0","id":3,`, ""} {
			if got := a.Refused[i]; (got == nil) != (i == 1) || !strings.HasPrefix(string(got), start) || json.Valid(got) != (start != "") {
				t.Errorf("frame %d: got %q", i, got)
			}
		}
	}
}

func TestScopesAndAbandon(t *testing.T) {
	s := open(t, Config{})
	first := s.Requests("one", s.frame(toolsCall("1", `{"name": "first"}`)))
	second := s.Requests("two", s.frame(toolsCall("1", `{"name": "second"}`)))
	s.Answers("two", s.frame(`{"id": 1, "result": 1}`))
	s.Abandon(second, "too late")
	s.Abandon(first, "gone")
	rows, _ := s.end()
	expect(t, rows[2:4], "tool status reason", `"second" "ok"`, `"first" "unanswered" "gone"`)
	if s.Requests("", s.frame(toolsCall("2", "{}"))).Refused == nil {
		t.Error("a call was admitted after the end")
	}
}

func TestResumingATape(t *testing.T) {
	folder := t.TempDir()
	config := Config{Ledger: filepath.Join(folder, "l"), Tape: TapeConfig{Path: filepath.Join(folder, "t"), Side: SideTool, Namespace: "ns"}}
	open(t, config).play(toolsCall("1", "{}")).end()
	_, tape := open(t, config).play(toolsCall("1", "{}")).end()
	expect(t, tape, "idx side ns", `1 "tool" "ns"`, `2 "tool" "ns"`)

	for name, bad := range map[string]Config{
		"another side":      {Ledger: config.Ledger, Tape: TapeConfig{Path: config.Tape.Path, Side: SideAgent, Namespace: "ns"}},
		"another namespace": {Ledger: config.Ledger, Tape: TapeConfig{Path: config.Tape.Path, Side: SideTool, Namespace: ""}},
		"a ledger":          {Ledger: filepath.Join(folder, "new"), Tape: TapeConfig{Path: config.Ledger}},
		"one new file":      {Ledger: folder + "/a/b", Tape: TapeConfig{Path: folder + "/./a/b"}},
	} {
		if _, err := Open(bad); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestConcurrentCallsAreAllPairedInOrder(t *testing.T) {
	s := open(t, Config{})
	var wg sync.WaitGroup
	for g := range 16 {
		wg.Go(func() {
			for i := range 25 {
				id := fmt.Sprint(g*100 + i)
				s.play(toolsCall(id, "{}"), `<{"id": `+id+`, "result": 1}`)
			}
		})
	}
	wg.Wait()
	rows, tape := s.end()
	var numbers, answered []string
	for n := 1; n <= 801; n++ {
		numbers, answered = append(numbers, fmt.Sprint(n)), append(answered, fmt.Sprint(n, ` "ok"`))
	}
	expect(t, rows, "seq", numbers...)
	expect(t, tape, "idx status", answered[:400]...)
}

// Whatever is relayed, each row must be one that the ledger takes.
func FuzzRowsAreWritable(f *testing.F) {
	f.Add(`{"a": ["\ud800", NaN, 1e-400], "a": {"\udfff": 1, "\\udfff": 2}}`, "\xed\xa0")
	f.Add(`{"\udfff": 1, "\\udfff": 2}`, "")
	f.Fuzz(func(t *testing.T, payload, text string) {
		var doc canon.Doc
		if Parse(&doc, []byte("["+payload+"]")) != nil {
			return
		}
		for item := range doc.Root().Items() {
			row := Source{Server: text}.JSON(EventCall, 1, new(Row).Value("args", item).Text("digest", Digest(item)))
			if _, err := ledger.Merge(row); err != nil {
				t.Fatalf("%s: %v", row, err)
			}
		}
	})
}

func TestLinesThatTheEndsMayReadDifferently(t *testing.T) {
	rows, _ := open(t, Config{}).play(
		"{\"x\":\r"+toolsCall("1", `{"name": "hidden"}`)+"\r}", toolsCall("2", `{"name": "plain"}`)+"\r",
		"<\ufeff"+`{"id": 1, "result": 1}`, "<{\"id\": 2, \"result\": \"caf\xe9\"}").end()
	expect(t, rows[:5], "evt tool status", `"frame_unread"`, `"tool_call_begin" "hidden"`, `"tool_call_begin" "plain"`,
		`"tool_call" "hidden" "ok"`, `"tool_call" "plain" "ok"`)
	expect(t, rows[4:5], "result_digest", `"undigestible:UnicodeEncodeError"`)
}
