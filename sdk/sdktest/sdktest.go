// Package sdktest runs a plugin's verbs in a test, with no process and no
// arcaeon binary.
package sdktest

import (
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// A Command is a command line to try.
type Command struct {
	Args  []string  // the verb first
	Stdin io.Reader // empty if nil
	Host  sdk.Host  // a new [Host] if nil
}

// A Result is how a verb ended. Bad flags give a [*sdk.UsageError].
type Result struct {
	Outcome        sdk.Outcome
	Err            error
	Stdout, Stderr string
}

// Run parses a command line as the host does, and runs its verb. It stops the
// test if the host would refuse the plugin, or the plugin has no such verb.
func Run(t testing.TB, p sdk.Plugin, command Command) Result {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatalf("the host would refuse the plugin: %v", err)
	}
	i := slices.IndexFunc(p.Verbs, func(v sdk.Verb) bool { return len(command.Args) > 0 && v.Name == command.Args[0] })
	if i < 0 {
		t.Fatalf("%q does not start with a verb of the plugin", command.Args)
	}
	verb := p.Verbs[i]

	var stdout, stderr output
	c := &sdk.Call{
		Args: command.Args[1:], Stdin: command.Stdin, Stdout: &stdout, Stderr: &stderr,
		Host: command.Host, Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	if c.Stdin == nil {
		c.Stdin = strings.NewReader("")
	}
	if c.Host == nil {
		c.Host = new(Host)
	}
	if !verb.RawArgs {
		flags := pflag.NewFlagSet(verb.Name, pflag.ContinueOnError)
		flags.SetOutput(io.Discard)
		c.Flags = hostside.BindFlags(flags, verb.Flags)
		if err := flags.Parse(c.Args); err != nil {
			return Result{Outcome: sdk.CouldNotLook, Err: sdk.Usagef("%v", err)}
		}
		c.Args = flags.Args()
	}
	outcome, err := verb.Run(t.Context(), c)
	return Result{outcome, err, stdout.String(), stderr.String()}
}

// output may be written from several goroutines, as the real streams may.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
