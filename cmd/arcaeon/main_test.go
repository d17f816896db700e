package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// Installing a plugin adds its hash to its name.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "arcaeon-") && !strings.Contains(os.Args[0], ".test") {
		probeMain()
		return
	}
	testscript.Main(m, map[string]func(){"arcaeon": main, "arcaeon-probe": probeMain, "toy-server": toyServer})
}

// noRaceSleep keeps the race detector from pausing for a second at each exit.
const noRaceSleep = "atexit_sleep_ms=0"

// TestScripts runs the transcripts in testdata, one for each feature.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", noRaceSleep)
			env.Setenv("ARCAEON_HOME", filepath.Join(env.WorkDir, "home"))
			probe, err := exec.LookPath("arcaeon-probe")
			env.Setenv("PROBE", probe)
			return err
		},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition")
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "add": add, "keep": keep, "mode": mode, "first-party": firstParty,
			"witness": witness,
		},
	})
}

// exits CODE ARGS... runs arcaeon, and requires that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("arcaeon", args[1:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = failed.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

// first-party NAME builds that plugin, and adds it.
func firstParty(ts *testscript.TestScript, _ bool, args []string) {
	built := ts.MkAbs("built-" + filepath.Base(args[0]) + ".exe")
	ts.Check(generate("../../plugins/" + args[0]))
	if out, err := exec.Command("go", "build", "-o", built, "../../plugins/"+args[0]).CombinedOutput(); err != nil {
		ts.Fatalf("%v\n%s", err, out)
	}
	exits(ts, false, []string{"0", "plugin", "add", built})
}

// replace FILE OLD NEW changes every OLD, which must be there.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), unescape(ts, args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	save(ts, args[0], strings.ReplaceAll(text, old, unescape(ts, args[2])))
}

// add FILE TEXT appends to a file, which need not exist.
func add(ts *testscript.TestScript, _ bool, args []string) {
	before, _ := os.ReadFile(ts.MkAbs(args[0]))
	save(ts, args[0], string(before)+unescape(ts, args[1]))
}

// keep FILE N cuts a file to its first N lines.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	save(ts, args[0], strings.Join(strings.SplitAfter(ts.ReadFile(args[0]), "\n")[:n], ""))
}

// mode FILE OCTAL requires a file's permissions.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if got := strconv.FormatUint(uint64(info.Mode().Perm()), 8); got != args[1] {
		ts.Fatalf("mode %s, want %s", got, args[1])
	}
}

// unescape reads Go's backslash escapes, with which scripts spell raw bytes.
func unescape(ts *testscript.TestScript, s string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
	ts.Check(err)
	return text
}

func save(ts *testscript.TestScript, name, text string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o600))
}
