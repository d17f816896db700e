package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/sdktest"
)

// vetHost has a vet whose grade is chosen by the text of the file.
func vetHost() sdk.Host {
	return &sdktest.Host{Verbs: map[string]func([]byte, []string) *sdk.Result{"vet": func(_ []byte, args []string) *sdk.Result {
		if len(args) != 3 || args[1] != "--" {
			return &sdk.Result{Exit: 2}
		}
		path, _ := json.Marshal(args[2])
		if args[0] == "audit-verify" {
			return &sdk.Result{Stdout: fmt.Appendf(nil, `{"enabled":true,"ledger":%s,"ok":true,"rows":1}`, path)}
		}
		ran, findings, verdict, gap := new(sdk.Result), "", "no findings in checked classes", ""
		switch source, _ := os.ReadFile(args[2]); string(source) {
		case "flawed":
			ran.Exit, verdict = 1, "high-severity findings"
			findings = fmt.Sprintf(`{"check":"ssrf","severity":"high","file":%s,"line":3,"detail":"d"}`, path)
		case "no handler":
			ran.Exit, verdict, gap = 3, "COULD NOT LOOK", "no handler"
		case "unreadable":
			return &sdk.Result{Exit: 3, Stderr: []byte("arcaeon vet: permission denied\n")}
		}
		ran.Stdout = fmt.Appendf(nil, `{"target":%s,"source_sha256":"ab","checks_run":[],"findings":[%s],"blind_spots":[],"verdict":%q,"reason":%q}`, path, findings, verdict, gap)
		return ran
	}}}
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVetToolsAndTheirRows(t *testing.T) {
	inNewFolder(t)
	writeFiles(t, map[string]string{"a.py": "flawed", "--help": "flawed", "clean.py": "", "lib.py": "no handler", "locked.py": "unreadable"})
	long := strings.Repeat("é/", 300)
	play(t, []step{
		{"vet_scan", `{"path":"a.py"}`, `{"check":"ssrf","severity":"high","file":"a.py","line":3`},
		{"vet_scan", `{"path":"clean.py"}`, "no blocks"},
		{"vet_scan", `{"path":"lib.py"}`, `"detail":"COULD NOT LOOK: no handler"`},
		{"vet_grade", `{"path":"lib.py"}`, `"verdict":"COULD NOT LOOK","reason":"no handler"`},
		{"vet_grade", `{"path":"--help"}`, `{"target":"--help",`},
		{"vet_scan", `{"path":"locked.py"}`, "!permission denied"},
		{"vet_scan", `{"path":"."}`, "!one regular file"},
		{"vet_scan", `{"path":7}`, "!path must be given"},
		{"vet_scan", `{"path":"` + long + `"}`, "!no such file"},
		{"vet_audit_verify", `{}`, `audit.jsonl"`},
		{"vet_audit_verify", `{"path":"absent.jsonl"}`, `absent.jsonl"`},
	})
	rows := strings.Split(verified(t, os.Getenv("MCP_VET_AUDIT_LEDGER"), 9), "\n")
	for i, want := range []string{
		`"args": {"path": "a.py"}, "source_sha256": "ab", "findings": 1, "verdict": "high-severity findings", "error": null`,
		`"findings": 0, "verdict": "no findings in the checked classes"`,
		`"verdict": "COULD NOT LOOK"`,
		`"verdict": "COULD NOT LOOK"`,
		`{"tool": "mcp_vet_grade", "ts": "20`,
		`"source_sha256": null, "findings": null, "verdict": null, "error": "vet gave no report: permission denied"`,
		`"error": "path must name one`,
		`"error": "path must be given`,
		`/...[88 more chars]", "path_sha256": "`,
	} {
		if !strings.Contains(rows[i], want) {
			t.Errorf("want %s in %s", want, rows[i])
		}
	}
	if record := verified(t, "arcaeon.calls.jsonl", 11); strings.Contains(record, ".py") {
		t.Errorf("the call record holds a path:\n%s", record)
	}
}

func TestVetToolsStayUnderTheRoot(t *testing.T) {
	inNewFolder(t)
	writeFiles(t, map[string]string{"root/a.py": "flawed", "a.py": "", "root-two/b.py": "flawed"})
	if err := errors.Join(os.Symlink("../a.py", "root/out.py"), os.Symlink("../absent", "root/dangling"),
		os.Symlink("../root-two", "root/folder"), os.Symlink("a.py", "root/in.py")); err != nil {
		t.Skip(err)
	}
	outside, _ := filepath.Abs("a.py")
	steps := []step{{"vet_scan", `{"path":"a.py"}`, "ssrf"}, {"vet_scan", `{"path":"in.py"}`, "ssrf"}, {"vet_scan", `{"path":""}`, "!must name a file"}}
	for _, path := range []string{
		outside, "../a.py", "../absent.py", "../a.py/x", "../root-two/b.py", "out.py", "out.py/x", "dangling",
		"folder/b.py", "folder/absent.py", "folder/b.py/x", "folder/../a.py",
	} {
		for _, name := range []string{"vet_scan", "vet_grade", "vet_audit_verify"} {
			steps = append(steps, step{name, fmt.Sprintf(`{"path":%q}`, path), "!outside the scan root"})
		}
	}
	audit := fmt.Sprintf(`{"path":%q}`, os.Getenv("MCP_VET_AUDIT_LEDGER"))
	steps = append(steps, step{"vet_audit_verify", audit, `"ok":true`}, step{"vet_scan", audit, "!outside the scan root"})
	t.Setenv("MCP_VET_SCAN_ROOT", "root")
	play(t, steps)

	t.Setenv("MCP_VET_SCAN_ROOT", "")
	t.Chdir("root")
	play(t, steps)
}

func TestTheAuditLedgerIsNotTheAgentsToWrite(t *testing.T) {
	inNewFolder(t)
	writeFiles(t, map[string]string{"a.py": "flawed"})
	t.Setenv("MCP_VET_AUDIT_LEDGER", "ledgers/audit.jsonl")
	play(t, []step{{"ledger_prove_my_conduct", `{"namespace":"audit","events":["x"]}`, "!reserved"}})
	t.Setenv("MCP_VET_AUDIT_LEDGER", ".")
	play(t, []step{{"vet_scan", `{"path":"a.py"}`, "!the tool ran unrecorded"}})
	t.Setenv("MCP_VET_AUDIT_LEDGER", "agent.log.jsonl")
	wantUsage(t, "mcp")
}

func wantUsage(t *testing.T, args ...string) {
	t.Helper()
	if _, ok := errors.AsType[*sdk.UsageError](sdktest.Run(t, plugin, sdktest.Command{Args: args}).Err); !ok {
		t.Errorf("%q was no usage error", args)
	}
}

func TestVetServe(t *testing.T) {
	inNewFolder(t)
	writeFiles(t, map[string]string{"a.py": ""})
	input := greeting + `{"jsonrpc":"2.0","id":1,"method":"tools/list"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"mcp_vet_scan","arguments":{"path":"a.py"}}}`
	got := sdktest.Run(t, plugin, sdktest.Command{Args: []string{"vet-serve"}, Stdin: strings.NewReader(input), Host: vetHost()})
	for part, count := range map[string]int{`"name":"mcp-vet"`: 1, `"name":"mcp_vet_`: 3, `"inputSchema"`: 3, `"content":[],"structuredContent":{"result":[]}`: 1} {
		if strings.Count(got.Stdout, part) != count {
			t.Errorf("want %d of %s in:\n%s", count, part, got.Stdout)
		}
	}
	verified(t, os.Getenv("MCP_VET_AUDIT_LEDGER"), 1)
	if left, _ := os.ReadDir("."); got.Outcome != sdk.Done || !strings.Contains(got.Stderr, "audit.jsonl") || len(left) != 1 {
		t.Errorf("got %+v, and it left %v", got, left)
	}
	wantUsage(t, "vet-serve", "extra")
	if help := sdktest.Run(t, plugin, sdktest.Command{Args: []string{"vet-serve", "--help"}}); !strings.HasPrefix(help.Stdout, "usage: arcaeon vet serve\n") {
		t.Errorf("got %+v", help)
	}
}

func TestProbeEndings(t *testing.T) {
	inNewFolder(t)
	wantUsage(t, "vet-probe", "--")
	for _, flag := range []string{"--max-calls=-1", "--max-calls=many", "--timeout=0", "--timeout=NaN", "--timeout=1m", "--cwd=absent"} {
		wantUsage(t, "vet-probe", flag, "--", "./absent")
	}
	got := sdktest.Run(t, plugin, sdktest.Command{Args: []string{"vet-probe", "--json", "--timeout=0.5", "--", "./absent"}})
	if got.Outcome != sdk.CouldNotLook || !strings.HasPrefix(fmt.Sprint(got.Err), "could not connect") || !strings.Contains(got.Stdout, "\n  \"connected\": false,") {
		t.Errorf("got %+v", got)
	}
}
