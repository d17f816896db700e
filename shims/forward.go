package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk"
)

const ending = "the old name ends at 1.0.0"

// translate returns arcaeon's arguments for the command's, and names the
// replacement on stderr. If no route fits, it returns nil and says nothing.
func (c command) translate(args []string, stderr io.Writer) []string {
	at := slices.IndexFunc(c.routes, func(r route) bool { return r.word == "" || len(args) > 0 && args[0] == r.word })
	if at < 0 {
		return nil
	}
	r := c.routes[at]
	if r.word != "" {
		args = args[1:]
	}
	if r.helpOnly {
		args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isHelp(arg) })
	}
	fmt.Fprintf(stderr, "%s is now \"arcaeon %s\"; %s\n", strings.TrimSpace(c.name+" "+r.word), r.replacement(), ending)
	return append(strings.Fields(r.replacement()), args...)
}

// replacement puts the flag first, where it cannot be taken for another flag's
// value or for part of a wrapped command.
func (r route) replacement() string {
	if r.legacy {
		return r.to + " --legacy-exit"
	}
	return r.to
}

func isHelp(arg string) bool { return arg == "-h" || arg == "--help" }

func (c command) replacements() string {
	var all []string
	for _, r := range c.routes {
		all = append(all, r.to)
	}
	return strings.Join(all, ", ")
}

// asProgram is the command in $ARCAEON_HOME/bin. It leaves to the verb only what no route fits.
func (c command) asProgram() sdk.Command {
	return sdk.Command{Name: c.name, Args: func(args []string) []string {
		if forwarded := c.translate(args, os.Stderr); forwarded != nil {
			return forwarded
		}
		return append([]string{c.name}, args...)
	}}
}

// asVerb is the command as "arcaeon NAME".
func (c command) asVerb() sdk.Verb {
	return sdk.Verb{
		Name: c.name, Summary: "the old name of " + c.replacements(), Usage: []string{"ARGS..."}, RawArgs: true,
		Help: "Runs the verb that replaces it: " + c.replacements() + ". See MIGRATION.md; " + ending + ".",
		Run: func(ctx context.Context, call *sdk.Call) (sdk.Outcome, error) {
			if forwarded := c.translate(call.Args, call.Stderr); forwarded != nil {
				return sdk.Forward(forwarded...)
			}
			return c.point(ctx, call)
		},
	}
}

// point lists the routes, and then the host's verbs.
func (c command) point(ctx context.Context, call *sdk.Call) (sdk.Outcome, error) {
	var forms []string
	for _, r := range c.routes {
		forms = append(forms, fmt.Sprintf("%s is now \"arcaeon %s\"", r.word, r.to))
	}
	fmt.Fprintf(call.Stderr, "%s %s; %s\n", c.name, strings.Join(forms, ", "), ending)
	help, err := call.Host.Run(ctx, nil, "help")
	if err == nil {
		_, err = call.Stdout.Write(help.Stdout)
	}
	if len(call.Args) > 0 && isHelp(call.Args[0]) {
		return sdk.Done, err
	}
	return sdk.Missing, err // for exit 1, which the old command gave for bad usage
}
