package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/sdktest"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func logTo(namespace, want string) step {
	return step{"ledger_prove_my_conduct", `{"namespace":"` + namespace + `","events":["x"]}`, want}
}

func TestTheLedgerIsNeverTheCallRecord(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_CALL_RECORD", "real/calls.jsonl")
	link(t, "real", "folder")
	link(t, "real/calls.jsonl", "file")
	for _, path := range []string{"folder/calls.jsonl", "file", "real/CALLS.jsonl", "real/../real/calls.jsonl"} {
		got := sdktest.Run(t, plugin, sdktest.Command{Args: []string{"mcp", "--log", path}})
		if _, ok := errors.AsType[*sdk.UsageError](got.Err); !ok {
			t.Errorf("--log %s gave %+v", path, got)
		}
	}
}

func TestANamespaceIsNeverAnotherLedger(t *testing.T) {
	inNewFolder(t)
	link(t, ".", "here")
	link(t, "agent.log.jsonl", "soft.jsonl")
	play(t, []step{
		logTo("arcaeon.calls", "!reserved"), logTo("Arcaeon.Calls", "!reserved"),
		logTo("agent.log", "!reserved"), logTo("soft", "!reserved"),
		{"ledger_declare_break", `{"namespace":"agent.log","reason":"x"}`, "!reserved"},
	}, "--ns-dir", "here")
	if err := os.Link("arcaeon.calls.jsonl", "hard.jsonl"); err != nil {
		t.Fatal(err)
	}
	play(t, []step{logTo("hard", "!reserved")}, "--ns-dir", ".")
}

func TestNamespaceLength(t *testing.T) {
	inNewFolder(t)
	play(t, []step{logTo("", "!a namespace is"), logTo(strings.Repeat("a", 64), `"appended":1`), logTo(strings.Repeat("a", 65), "!a namespace is")})
}

func TestALoopOfLinksIsNotFollowedForEver(t *testing.T) {
	inNewFolder(t)
	link(t, "absent/../loop/more", "loop")
	play(t, []step{{"ledger_verify", "{}", `{"ok":null`}}, "--ns-dir", "loop")
}

func TestAFlagBeatsItsVariable(t *testing.T) {
	inNewFolder(t)
	t.Setenv("ARCAEON_LEDGER_LOG", "variable/main.jsonl")
	t.Setenv("ARCAEON_LEDGER_NS_DIR", "variable/ns")
	steps := []step{{"ledger_append", `{"record":{}}`, `"ok":true`}, logTo("a", `"appended":1`)}
	play(t, steps)
	play(t, steps, "--log", "flag/main.jsonl", "--ns-dir", "flag/ns")
	for _, folder := range []string{"variable", "flag"} {
		verified(t, folder+"/main.jsonl", 1)
		verified(t, folder+"/ns/a.jsonl", 1)
		verified(t, folder+"/arcaeon.calls.jsonl", 2)
	}
}

func TestTheParentOfALinkedWorkingFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows removes .. before it follows links")
	}
	inNewFolder(t)
	top, err := os.Getwd()
	if err := errors.Join(err, os.MkdirAll("real/work", 0o700)); err != nil {
		t.Fatal(err)
	}
	link(t, "real/work", "work")
	t.Chdir(filepath.Join(top, "work"))
	play(t, []step{{"ledger_append", `{"record":{}}`, `"ok":true`}}, "--log", "../a.jsonl")
	verified(t, "../a.jsonl", 1)
}
