package verbs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/report"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var vetSubcommands = []string{"scan", "grade", "grade-target", "verify", "audit-verify", "badge", "probe", "serve"}

var vetVerb = verb.Verb{
	Name: "vet", Family: verb.Prove, Summary: "look for flaws in the source of an MCP server",
	Usage: []string{
		"[grade-target] PATH [--format json|text|sarif] [--no-suppress]", "scan|grade FILE [--no-suppress]",
		"verify GRADE PATH", "audit-verify [LEDGER]", "badge PATH ...", "probe ... -- COMMAND...", "serve",
	},
	Help: `Reads a folder or a file, without running it, and follows each tool's arguments
to shells, paths, URLs, queries and deserialisers. It also looks for secrets and
poisoned descriptions. TypeScript and JavaScript need "arcaeon plugin add vet-ts".

Exit 1 means a high finding. Otherwise it is 3 if no handler was recognised or
any source was unread. Exit 0 says that the checks ran, and no more than that.
A comment "vet-ignore CHECK: reason" on or above a line suppresses one finding.

"scan" lists one file's findings and "grade" grades it. "verify" grades PATH
again and compares. "audit-verify" checks the record that "serve" keeps. "badge",
"probe" and "serve" have their own --help; the last two need the mcp plugin.`,
	Examples: []string{
		"arcaeon vet . --format text",
		"arcaeon vet . --format sarif > vet.sarif",
		"arcaeon vet server/ > grade.json",
		"arcaeon vet verify grade.json server/",
	},
	Complete: func(args []string) ([]string, bool) {
		if len(args) == 0 {
			return vetSubcommands, true
		}
		return nil, true
	},
	Handovers: map[string]verb.Run{
		"badge": forwardTo("badge"), "serve": withUsage("vet serve", forwardTo("vet-serve")),
		"probe": withUsage("vet probe [FLAGS] -- COMMAND...", vetProbe),
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return vetCommand{
			format:     textFlag(flags, "format", "print `FORMAT`: json (the default), text or sarif"),
			noSuppress: flags.Bool("no-suppress", false, "disregard vet-ignore comments, as for code that others wrote"),
		}.run
	},
}

func forwardTo(name string) verb.Run {
	return func(env *verb.Env, args []string) (verb.Outcome, error) { return env.Forward(name, args...) }
}

func vetProbe(env *verb.Env, args []string) (verb.Outcome, error) {
	outcome, err := env.Forward("vet-probe", args...)
	if err != nil && strings.HasPrefix(err.Error(), "could not connect") {
		outcome.Case = verb.NotConnected
	}
	return outcome, err
}

type vetCommand struct {
	format     *string
	noSuppress *bool
}

func (c vetCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	action := "grade-target"
	if len(args) > 0 && slices.Contains(vetSubcommands, args[0]) {
		action, args = args[0], args[1:]
	}
	switch {
	case !slices.Contains([]string{"", "json", "text", "sarif"}, *c.format):
		return verb.Outcome{}, verb.Usagef("--format must be json, text or sarif")
	case action == "badge" || action == "probe" || action == "serve":
		return verb.Outcome{}, verb.Usagef("%q must come straight after vet; for a folder of that name, give ./%s", action, action)
	case strings.HasSuffix(action, "verify") && (*c.format != "" || *c.noSuppress):
		return verb.Outcome{}, verb.Usagef("%s takes neither --format nor --no-suppress", action)
	case action == "verify":
		return vetVerify(env, args)
	case action == "audit-verify":
		return vetAuditVerify(env, args)
	case len(args) != 1 || args[0] == "":
		return verb.Outcome{}, verb.Usagef("give one PATH; to scan several files together, give their folder")
	case action != "grade-target" && isFolder(args[0]):
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s is a folder, and %s takes one file; run: arcaeon vet %[1]s", args[0], action))
	}
	opts, done := vetOptions(env)
	defer done()
	opts.NoSuppress = *c.noSuppress
	if action == "grade-target" || *c.format == "text" || *c.format == "sarif" {
		return c.gradeTarget(env, args[0], opts)
	}
	g, err := vet.GradeFile(args[0], opts)
	if err != nil {
		return verb.Outcome{}, targetError(err)
	}
	if action == "scan" && *c.format == "" {
		err = report.Lines(env.Stdout, g, vetStyle(env))
	} else {
		err = report.JSON(env.Stdout, g)
	}
	vetNotes(env, &g.Scope)
	return verb.Outcome{Verdict: g.Outcome()}, err
}

func (c vetCommand) gradeTarget(env *verb.Env, path string, opts vet.Options) (verb.Outcome, error) {
	g, err := vet.GradeTarget(path, opts)
	if err != nil {
		return verb.Outcome{}, targetError(err)
	}
	switch cmp.Or(*c.format, "json") {
	case "text":
		err = report.Text(env.Stdout, g, vetStyle(env))
	case "sarif":
		err = report.SARIF(env.Stdout, g)
	default:
		err = report.JSON(env.Stdout, g)
	}
	if *c.format != "text" || !terminal.Is(env.Stdout) { // else they are on the screen already
		vetNotes(env, &g.Scope)
	}
	if *c.format == "" && terminal.Is(env.Stdout) {
		env.Notef("for a report to read, add --format text")
	}
	return verb.Outcome{Verdict: g.Outcome()}, err
}

// targetError makes a path that leads nowhere the user's fault.
func targetError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && wrongPath(err) && !errors.Is(err, os.ErrPermission) {
		return verb.BadInput(fmt.Errorf("%s: %w; check the path", failed.Path, failed.Err))
	}
	return err
}

// vetNotes tells a person what the exit code does not.
func vetNotes(env *verb.Env, s *vet.Scope) {
	for _, u := range s.Unheeded {
		env.Notef("warning: %s:%d: %s", u.File, u.Line, u.Reason)
	}
	if s.SuppressedCount > 0 {
		env.Notef("%d finding(s) suppressed by comments in the source; --no-suppress disregards them", s.SuppressedCount)
	}
	if s.Gap != nil {
		fmt.Fprintf(env.Stderr, "%s: %s\n", report.GapWord(s.Outcome()), quote.Visible(s.AsError().Error()))
	}
}

func vetStyle(env *verb.Env) report.Style {
	return report.Style{Escape: quote.Visible, Paint: func(s finding.Severity, text string) string {
		if colour, ok := map[finding.Severity]terminal.Colour{finding.High: terminal.Red, finding.Medium: terminal.Yellow}[s]; ok {
			return terminal.Paint(env.Stdout, colour, text)
		}
		return text
	}}
}
