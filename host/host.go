// Package host is the arcaeon command line: it finds the verb, parses its
// flags, runs it, and turns its outcome into an exit code.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/host/internal/verbs"
)

// Main runs the command line args, which lack the program's name, and returns
// the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	h := newHost(verbs.All(), stdin, stdout, stderr)
	h.ownsSignals = true
	return h.main(args)
}

// A host is one run of the command line.
type host struct {
	builtIn []verb.Verb
	all     []verb.Verb // see allVerbs
	env     verb.Env
	stdout  *output
	exit    int
	// failsWithOne is that of the running verb, until it gives an exit code itself.
	failsWithOne bool

	// A plugin can have another command line run, in a host of its own.
	ctx         context.Context
	depth       int
	ownsSignals bool
}

func newHost(table []verb.Verb, stdin io.Reader, stdout, stderr io.Writer) *host {
	h := &host{stdout: &output{Writer: stdout}, ctx: context.Background()}
	h.env = verb.Env{Stdin: stdin, Stdout: h.stdout, Relay: stdout, Stderr: stderr, Reserved: h.reserved, Unlisted: unlisted, Service: h.service, Forward: h.forward}
	h.builtIn = append(table, h.completionVerb(), h.helpVerb())
	return h
}

// nested returns a host for what a plugin asks to be run.
func (h *host) nested(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (*host, error) {
	const maxDepth = 8
	if h.depth == maxDepth {
		return nil, fmt.Errorf("plugins have called on each other %d deep, which looks like a loop", maxDepth)
	}
	next := newHost(verbs.All(), stdin, stdout, stderr)
	next.ctx, next.depth = ctx, h.depth+1
	return next, nil
}

// errInternal stands in for a panic, whose value may quote a row or a path.
var errInternal = errors.New("a bug stopped the command before it finished [internal_error]")

func guarded(run func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errInternal
		}
	}()
	return run()
}

func (h *host) main(args []string) (exit int) {
	defer func() {
		if h.failsWithOne && exit != verdict.ExitOK {
			exit = 1
		}
	}()
	if err := guarded(func() error { exit = h.dispatch(args); return nil }); err != nil {
		h.env.Notef("%v", err)
		return verdict.ExitCouldNotLook
	}
	if exit == verdict.ExitOK && h.stdout.err != nil {
		h.env.Notef("the result could not be printed: %v", h.stdout.err)
		return verdict.ExitCouldNotLook
	}
	return exit
}

func (h *host) dispatch(args []string) int {
	if len(args) == 0 && !terminal.Is(h.env.Stdin) {
		return h.fallBack()
	}
	name, rest := "help", []string(nil)
	if len(args) > 0 {
		name, rest = args[0], args[1:]
	}
	switch name {
	case "-h", "--help":
		name = "help"
	case "-V", "--version":
		name = "version"
	case cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd:
		return h.execute(h.root(h.listedVerbs()...), args)
	}
	v, err := h.find(name)
	if err != nil {
		fmt.Fprintf(h.env.Stderr, "arcaeon: %v\n\n", err)
		h.printVerbs(h.env.Stderr)
		return verdict.ExitUsage
	}
	h.env.Name, h.failsWithOne = name, v.FailsWithOne
	if exit, handed := h.handOver(v, rest); handed {
		return exit
	}
	if h.asksVersion(v, rest) {
		fmt.Fprintln(h.stdout, cmp.Or(v.VersionLine, "arcaeon "+name+" "+verb.Version))
		return verdict.ExitOK
	}
	return h.execute(h.root(v), append([]string{name}, rest...))
}

// fallBack serves MCP clients that are set up to start a bare "arcaeon".
func (h *host) fallBack() int {
	if v, err := h.find("mcp"); err != nil || v.Absent {
		h.printVerbs(h.env.Stderr)
		return verdict.ExitUsage
	}
	h.env.Notef("no verb and no terminal, so this is \"arcaeon mcp\"; name the verb, as this default ends at 1.0.0")
	return h.dispatch([]string{"mcp"})
}

func (h *host) asksVersion(v verb.Verb, args []string) bool {
	if v.RawArgs {
		return false
	}
	if v.Wraps && slices.Contains(args, "--version") { // it may be the other program's
		flags := h.command(v).Flags()
		asked := flags.Bool("version", false, "")
		return flags.Parse(args) == nil && *asked
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if len(args) > 0 && args[0] == legacyFlag { // as a shim puts it
		args = args[1:]
	}
	return slices.Contains(args, "--version") || len(args) > 0 && args[0] == "-V"
}

// root returns a cobra tree of the given verbs. Running one verb builds only
// that one, so the size of the table does not slow the start.
func (h *host) root(table ...verb.Verb) *cobra.Command {
	root := &cobra.Command{Use: "arcaeon", SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2}
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetOut(h.stdout)
	root.SetErr(h.env.Stderr)
	for _, v := range table {
		command := h.command(v)
		root.AddCommand(command)
		if v.Name == "help" {
			root.SetHelpCommand(command)
		}
	}
	return root
}

func (h *host) command(v verb.Verb) *cobra.Command {
	command := &cobra.Command{Use: v.Name, Short: v.Summary, DisableFlagParsing: v.RawArgs}
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(!v.Wraps)
	run := v.Setup(flags)
	legacy := flags.Bool("legacy-exit", false, "use the exit codes of the old packages")
	flags.BoolP("help", "h", false, "show this help")
	allowSynonyms(flags)
	if v.Complete != nil {
		command.ValidArgsFunction = completer(v)
	}
	command.SetHelpFunc(func(*cobra.Command, []string) { printHelp(h.stdout, v, flags) })
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		h.exit = h.conclude(v, verb.Outcome{}, verb.Usagef("%v", err))
		return nil
	})
	command.Run = func(_ *cobra.Command, args []string) {
		outcome, err := run(&h.env, args)
		h.exit = legacyExit(*legacy, v, outcome, h.conclude(v, outcome, err))
	}
	return command
}

func (h *host) execute(root *cobra.Command, args []string) int {
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		h.env.Notef("%v", err)
		return verdict.ExitUsage
	}
	return h.exit
}

// conclude prints a verb's error, and returns its exit code.
func (h *host) conclude(v verb.Verb, outcome verb.Outcome, err error) int {
	if err == nil {
		if outcome.Exit != nil {
			h.failsWithOne = false
			return *outcome.Exit
		}
		if outcome.Done {
			return verdict.ExitOK
		}
		return outcome.Verdict.ExitCode()
	}
	if _, ok := errors.AsType[*verdict.GapError](err); ok {
		err = fmt.Errorf("%v: %w", verdict.CouldNotLook, err)
	}
	h.env.Notef("%v", err)
	if usage, ok := errors.AsType[*verb.UsageError](err); ok {
		if usage.Syntax {
			printUsage(h.env.Stderr, v)
		}
		return verdict.ExitUsage
	}
	// A finding stands even if printing it failed.
	if _, ok := errors.AsType[verdict.Refusal](err); ok || outcome.Verdict.ExitCode() == verdict.ExitFinding {
		return verdict.ExitFinding
	}
	return verdict.ExitCouldNotLook
}

// output remembers a failed write, so that no verb can exit 0 with its result lost.
type output struct {
	io.Writer
	err error
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.Writer.Write(p)
	if err != nil {
		o.err = err
	}
	return n, err
}

// Unwrap lets package terminal see the file.
func (o *output) Unwrap() io.Writer { return o.Writer }
