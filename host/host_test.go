package host

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/host/internal/verbs"
)

// runStub runs a host whose one verb is run.
func runStub(stdout io.Writer, run verb.Run) (exit int, stderr string) {
	var messages strings.Builder
	stub := verb.Verb{Name: "stub", Setup: func(*pflag.FlagSet) verb.Run { return run }}
	exit = newHost([]verb.Verb{stub}, strings.NewReader(""), stdout, &messages).main([]string{"stub"})
	return exit, messages.String()
}

func TestExitCodes(t *testing.T) {
	failure := errors.New("the disk failed")
	for name, c := range map[string]struct {
		outcome verb.Outcome
		err     error
		want    int
	}{
		"no outcome":             {verb.Outcome{}, nil, 3},
		"done":                   {verb.Done, nil, 0},
		"done, with an error":    {verb.Done, failure, 3},
		"a pass, with an error":  {verb.Outcome{Verdict: verdict.Verified}, failure, 3},
		"a break, with an error": {verb.Outcome{Verdict: verdict.Broken}, failure, 1},
		"refused":                {verb.Outcome{}, fmt.Errorf("wrapped: %w", verdict.Refusal("no")), 1},
		"bad usage":              {verb.Outcome{}, verb.Usagef("no"), 2},
	} {
		exit, _ := runStub(io.Discard, func(*verb.Env, []string) (verb.Outcome, error) { return c.outcome, c.err })
		if exit != c.want {
			t.Errorf("%s: exit %d, want %d", name, exit, c.want)
		}
	}
}

func TestPanicRevealsNothing(t *testing.T) {
	exit, stderr := runStub(io.Discard, func(*verb.Env, []string) (verb.Outcome, error) { panic("secret") })
	if exit != 3 || !strings.HasSuffix(stderr, "[internal_error]\n") || strings.Count(stderr, "\n") != 1 || strings.Contains(stderr, "secret") {
		t.Errorf("exit %d, stderr %q", exit, stderr)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostResultIsNoSuccess(t *testing.T) {
	exit, stderr := runStub(fullDisk{}, func(env *verb.Env, _ []string) (verb.Outcome, error) {
		fmt.Fprintln(env.Stdout, "the result")
		return verb.Done, nil
	})
	if exit != 3 || !strings.Contains(stderr, "no space left") {
		t.Errorf("exit %d, stderr %q", exit, stderr)
	}
}

func TestEveryVerbHasHelp(t *testing.T) {
	for _, v := range newHost(verbs.All(), nil, nil, nil).builtIn {
		var stdout strings.Builder
		exit := Main([]string{v.Name, "--help"}, nil, &stdout, io.Discard)
		if help := stdout.String(); exit != 0 || !strings.HasPrefix(help, "usage: arcaeon "+v.Name) || v.Summary == "" || v.Help == "" {
			t.Errorf("%s: exit %d, help:\n%s", v.Name, exit, help)
		}
	}
}
