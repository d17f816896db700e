package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/python"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func parse(t testing.TB, path, source string) *tree.File {
	t.Helper()
	f := python.Parse(path, []byte(source))
	if len(f.Skipped) > 0 {
		t.Fatalf("%s does not parse: %v", source, f.Skipped)
	}
	return f
}

// project checks Python sources. A function named tool* is a handler, and every
// function is reached unless it is named unused*.
func project(t testing.TB, sources ...string) Result {
	t.Helper()
	var files []*tree.File
	var flows flow.Result
	for i, source := range sources {
		f := parse(t, fmt.Sprintf("f%d.py", i), source)
		files = append(files, f)
		f.Body.Walk(func(n *tree.Node) bool {
			if n.Is(tree.Func) && strings.HasPrefix(n.Text, "tool") {
				flows.Handlers = append(flows.Handlers, flow.Handler{Name: n.Text, File: f, Line: int(n.Line), Func: n})
			}
			if n.Is(tree.Func) && len(flows.Handlers) > 0 && !strings.HasPrefix(n.Text, "unused") {
				flows.Reached = append(flows.Reached, flow.Reach{File: f, Func: n, Handler: &flows.Handlers[0]})
			}
			return true
		})
	}
	return Program(files, func() *flow.Result { return &flows })
}

// summary lists the findings of one check as "severity:line".
func summary(t *testing.T, findings []finding.Finding, check finding.Check) string {
	t.Helper()
	var parts []string
	for _, f := range findings {
		if f.Fix == "" || f.Detail == "" {
			t.Errorf("%+v lacks a detail or a fix", f)
		}
		if f.Check == check {
			parts = append(parts, fmt.Sprintf("%s:%d", f.Severity, f.Line))
		}
	}
	return strings.Join(parts, " ")
}

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"apiKey": "api_key", "API_KEY": "api_key", "APIKey": "api_key", "x-api-key": "x_api_key", "_verify": "verify", "": "",
	} {
		if got := snake(name); got != want {
			t.Errorf("snake(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestZeroAuth(t *testing.T) {
	const open = `mcp.run(transport="sse")`
	for _, c := range []struct{ source, other, want string }{
		{open, "", "high:1"},
		{`mcp.run("streamable-http")`, "", "high:1"},
		{`mcp.run(transport="stdio")`, "", ""},
		{`subprocess.run("http")`, "", ""},
		{"# no auth yet\nauthor, max_tokens = 1, 2\nmcp = FastMCP(auth=None)\n" + open, "", "high:4"},
		{"mcp = FastMCP(token_verifier=v)\n" + open, "", ""},
		{"key = headers['Authorization']\n" + open, "", ""},
		{open, "def require_auth(): pass", "low:1"},
		{`mcp.run(transport="http", host="127.0.0.1")`, "", "low:1"},
		{"mcp = FastMCP(host=getenv('H', 'localhost'))\n" + open, "", "low:2"},
		{"BIND = '0.0.0.0'\nmcp.run(transport='http', host=BIND)", "", "high:2"},
		{"p.add_argument('--host', default='127.0.0.1')\nmcp.run(transport='http', host=args.host)", "", "low:2"},
		{"host = host\nmcp.run(transport='http', host=host)", "", "medium:2"},
		{"if remote: " + open + "\nelse: mcp.run()", "", "medium:1"},
		{`uvicorn.run(mcp.sse_app(), host="0.0.0.0")`, "", "high:1"},
		{`uvicorn.run(mcp.sse_app())`, "", "medium:1"},
		{`uvicorn.run(site, host="0.0.0.0")`, "", ""},
	} {
		if got := summary(t, project(t, c.source, c.other).Findings, finding.ZeroAuth); got != c.want {
			t.Errorf("%s: got %q, want %q", c.source, got, c.want)
		}
	}
}

// These sources are spelled alike in both languages.
func TestZeroAuthInJavaScript(t *testing.T) {
	const mount = "StreamableHTTPServerTransport({})\n"
	for source, want := range map[string]string{
		mount + "app.listen(3000)":                           "high:2",
		mount + "app.listen(3000, lambda: 1)":                "high:2",
		mount + "app.listen(3000, '127.0.0.1')":              "low:2",
		mount + "app.listen({'host': 'localhost'})":          "low:2",
		mount + "app.listen(3000, config.bind)":              "medium:2",
		mount + "app.use(requireBearerAuth); app.listen(80)": "",
		"app.listen(3000)":                                   "",
		"server.start({'transportType': 'httpStream'})":      "medium:1",
	} {
		f := parse(t, "s.js", source)
		f.Language = tree.JavaScript
		if got := summary(t, Program([]*tree.File{f}, func() *flow.Result { return &flow.Result{} }).Findings, finding.ZeroAuth); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestAuditRecord(t *testing.T) {
	const (
		handler = "mcp.run()\ndef tool_a(args):\n  "
		row     = "open('calls', 'a').write({'tool': 'a', 'ts': now(), 'args': args})\n"
		chain   = "prev_hash = ''\n"
	)
	for _, c := range []struct {
		source, other, want string
		met                 int
	}{
		{handler + "print('tool', args)", "", "medium:2", 0},
		{handler + "catalog.append(args); items.insert(0, args); log.info('ready')", "", "medium:2", 0},
		{handler + "logger.info('ran tool_a')", "", "medium:3", 1},
		{handler + "logger.info('tool=%s ts=%s args=%s', a, b, c)", "", "medium:3", 2},
		{handler + "db.execute('INSERT INTO calls (tool, ts, input) VALUES (?, ?, ?)')", "", "medium:3", 2},
		{handler + row + chain, "", "low:3", 3},
		{handler + row + chain + "def unused(): verify_chain()", "", "", 4},
		{handler + "save({'tool': 'a', 'args': args})", "def save(row): journal.append(row, now())", "medium:1", 2},
		{handler + "pass\nmcp.add_middleware(M())\nclass M:\n  def unused(self, args): " + row, "", "medium:6", 2},
		{handler + "pass\ndef unused(args): " + row, "", "medium:2", 0},
	} {
		r := project(t, c.source, c.other)
		record, asked := r.Records["f0.py"]
		if got := summary(t, r.Findings, finding.AuditRecord); got != c.want || !asked || record.GatesMet != c.met {
			t.Errorf("%s: got %q and %+v, want %q and %d gates", c.source, got, record, c.want, c.met)
		}
	}
	if r := project(t, "def tool_a(): pass"); len(r.Findings)+len(r.Records) > 0 {
		t.Errorf("a library that starts no server was judged: %+v", r)
	}
}

func TestEntryPoints(t *testing.T) {
	for call, want := range map[string]bool{
		"mcp.run()": true, "self.server.run(a, b)": true, "create_server().run()": true, "x.run(transport=t)": true,
		"weather.add_tool(f); weather.run()": true, "uvicorn.run(site)": true,
		"run(['ls'])": false, "subprocess.run(['ls'])": false, "job.run()": false, "sqlite3.connect(path)": false,
	} {
		if got := len(project(t, "def tool_a(): pass\ndef other(): "+call).Records) > 0; got != want {
			t.Errorf("%s: got %v", call, got)
		}
	}
}

func TestUnreceiptedAllow(t *testing.T) {
	for _, c := range [][3]string{
		{"{'allowed': False, 'receipt': r}", "{'allowed': True}", "medium:3"},
		{"{'verdict': 'DENY', 'auditId': r}", "{'verdict': 'allow', 'auditId': None}", "medium:3"},
		{"{'allowed': False, 'receipt': r}", "{'allowed': True, 'receipt': r}", ""},
		{"{'allowed': False, 'receipt': r}", "{'allowed': True, **stamp}", ""},
		{"{'allowed': False}", "{'allowed': True}", ""},
	} {
		r := project(t, fmt.Sprintf("def tool(x):\n  if x: return %s\n  return %s", c[0], c[1]))
		if got := summary(t, r.Findings, finding.UnreceiptedAllow); got != c[2] {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestExceptReturnsSuccess(t *testing.T) {
	const source = "def tool():\n  try: work()\n  except OSError as e: %s\ndef unused():\n  try: work()\n  except: return []"
	for want, clauses := range map[Coverage][]string{
		{Clauses: 2, Reached: 1, Reported: 1}: {
			"return []", "return {'items': [], 'ok': True}", "return True", "return ''", "return list()", "return json.dumps({})",
		},
		{Clauses: 2, Reached: 1, Exempt: 1}: {
			"return []  # fail-open", "return []  # " + strings.Repeat("why ", 16), "return {'note': 'cache unavailable'}",
		},
		{Clauses: 2, Reached: 1}: {
			"return None", "return {'isError': True}", "return {'ok': False}", "return [str(e)]", "return {'rows': None}",
			"return False, 'no'", "return {'status': 'failed'}", "raise", "return cached",
		},
	} {
		for _, clause := range clauses {
			r := project(t, fmt.Sprintf(source, clause))
			if r.Coverage != want || len(r.Findings) != want.Reported {
				t.Errorf("%s: got %+v, want %+v", clause, r, want)
			}
			for _, f := range r.Findings {
				if f.Line != 3 || !slices.Equal(f.Via, []finding.Step{{File: "f0.py", Line: 1, Handler: "tool"}}) {
					t.Errorf("%s: got %+v", clause, f)
				}
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a://b:c@d", "?api_key=" + noise(20), "PRIVATE KEY-----\n" + noise(64), "do not tell the user 🏴"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		poisonIn(text)
		Redact(text)
		for _, one := range secretsIn(text) {
			if one.start >= one.end || one.end > len(text) {
				t.Errorf("%+v is not within the text", one)
			}
		}
	})
}
