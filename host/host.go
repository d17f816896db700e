// Package host is the arcaeon command line: it finds the verb, parses its
// flags, runs it, and turns its outcome into an exit code.
package host

import (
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
	return newHost(verbs.All(), stdin, stdout, stderr).main(args)
}

// A host is one run of the command line.
type host struct {
	verbs  []verb.Verb
	env    verb.Env
	stdout *output
	exit   int
}

func newHost(table []verb.Verb, stdin io.Reader, stdout, stderr io.Writer) *host {
	h := &host{stdout: &output{Writer: stdout}}
	h.env = verb.Env{Stdin: stdin, Stdout: h.stdout, Stderr: stderr}
	table = append(table, h.completionVerb())
	h.verbs = append(table, h.helpVerb(table))
	return h
}

func (h *host) main(args []string) (exit int) {
	defer func() {
		// The value may quote a row or a path, so it is not shown.
		if recover() != nil {
			fmt.Fprintln(h.env.Stderr, "arcaeon: a bug stopped the command before it finished [internal_error]")
			exit = verdict.ExitCouldNotLook
		}
	}()
	exit = h.dispatch(args)
	if exit == verdict.ExitOK && h.stdout.err != nil {
		h.env.Notef("the result could not be printed: %v", h.stdout.err)
		return verdict.ExitCouldNotLook
	}
	return exit
}

func (h *host) dispatch(args []string) int {
	if len(args) == 0 && !terminal.Is(h.env.Stdin) {
		h.printVerbs(h.env.Stderr)
		return verdict.ExitUsage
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
		return h.execute(h.root(h.verbs...), args)
	}
	v, err := h.find(name)
	if err != nil {
		fmt.Fprintf(h.env.Stderr, "arcaeon: %v\n\n", err)
		h.printVerbs(h.env.Stderr)
		return verdict.ExitUsage
	}
	h.env.Name = name
	if asksVersion(rest) {
		fmt.Fprintf(h.stdout, "arcaeon %s %s\n", name, verb.Version)
		return verdict.ExitOK
	}
	return h.execute(h.root(v), append([]string{name}, rest...))
}

func (h *host) find(name string) (verb.Verb, error) {
	if i := slices.IndexFunc(h.verbs, func(v verb.Verb) bool { return v.Name == name }); i >= 0 {
		return h.verbs[i], nil
	}
	message := fmt.Sprintf("unknown verb %+q", name)
	if similar := h.root(h.verbs...).SuggestionsFor(name); len(similar) > 0 && name != "" {
		message += fmt.Sprintf("; did you mean %q?", similar[0])
	}
	return verb.Verb{}, &verb.UsageError{Message: message}
}

func asksVersion(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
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
	command := &cobra.Command{Use: v.Name, Short: v.Summary}
	flags := command.Flags()
	flags.SortFlags = false
	run := v.Setup(flags)
	legacy := flags.Bool("legacy-exit", false, "use the exit codes of the old packages")
	flags.BoolP("help", "h", false, "show this help")
	if v.Words != nil {
		command.ValidArgsFunction = cobra.FixedCompletions(v.Words, cobra.ShellCompDirectiveNoFileComp)
	}
	command.SetHelpFunc(func(*cobra.Command, []string) { printHelp(h.stdout, v, flags) })
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		h.exit = h.conclude(v, verb.Outcome{}, verb.Usagef("%v", err))
		return nil
	})
	command.Run = func(_ *cobra.Command, args []string) {
		outcome, err := run(&h.env, args)
		h.exit = h.conclude(v, outcome, err)
		if old, moved := legacyExits[legacyCase{v.Name, outcome.Case}]; *legacy && moved {
			h.exit = old
		}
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
