package verbs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/meter"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var meterVerb = verb.Verb{
	Name: "meter", Family: verb.Save, Summary: "issue API keys, hold each to a monthly cap, and export their use",
	Usage: []string{
		"keys add [--plan PLAN] [--cap N | --unlimited] [--label TEXT]", "keys revoke IDENT", "keys list",
		"check [--secret-env NAME] [--cost N] [--peek] [--ledger LEDGER]",
		"usage IDENT [--month YYYY-MM]", "export [--month YYYY-MM] [--fmt json|csv]",
	},
	Help: `"keys add" prints a secret once, and stores only its hash. "check" reads a secret
from stdin and counts a use of it. It exits 0 if that is granted, 1 if it is
denied, and 3 if a file is unusable. "usage" and "export" create nothing, and
exit 3 if a file is missing or a count belongs to no key.

IDENT is 6 or more characters of a key's ID, its secret, or - to read either
from stdin. Months are those of UTC.`,
	Examples: []string{
		"arcaeon meter keys add --cap 1000 --label acme", "arcaeon meter check --secret-env API_KEY && ./job.sh",
		"arcaeon meter export --fmt csv",
	},
	Complete: func(args []string) ([]string, bool) {
		if len(args) > 0 && args[0] == "keys" {
			return subcommands("add", "revoke", "list")(args[1:])
		}
		return subcommands("keys", "check", "usage", "export")(args)
	},
	Setup: func(flags *pflag.FlagSet) verb.Run { return declareMeterFlags(flags).dispatch },
}

// A meterCall is a subcommand with its flags read.
type meterCall struct {
	flags  meterFlags
	env    *verb.Env
	config meter.Config
	ident  string
}

// A meterForm is a subcommand's syntax.
type meterForm struct {
	operands int
	flags    []string // besides --keys
	run      func(meterCall) (verb.Outcome, error)
}

// dispatch quotes no argument in its errors: any of them may be a secret.
func (f meterFlags) dispatch(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	words := min(len(args), 1)
	if len(args) > 1 && args[0] == "keys" {
		words = 2
	}
	name, operands := strings.Join(args[:words], " "), args[words:]
	form, known := map[string]meterForm{
		"keys add":    {0, []string{"plan", "cap", "unlimited", "label"}, meterCall.add},
		"keys revoke": {1, nil, meterCall.revoke},
		"keys list":   {0, nil, meterCall.list},
		"check":       {0, []string{"db", "plan-cap", "secret-env", "cost", "peek", "ledger"}, meterCall.check},
		"usage":       {1, []string{"db", "plan-cap", "month"}, meterCall.usage},
		"export":      {0, []string{"db", "plan-cap", "month", "fmt"}, meterCall.export},
	}[name]
	switch {
	case !known:
		return outcome, verb.Usagef("say what to do: keys add, keys revoke, keys list, check, usage or export")
	case name == "check" && len(operands) > 0 && !slices.Equal(operands, []string{stdinPath}):
		return outcome, verb.Usagef("give the secret on stdin or with --secret-env, as other users can see arguments")
	case name != "check" && len(operands) != form.operands:
		return outcome, verb.Usagef("%s takes %s", name, []string{"only flags", "one IDENT"}[form.operands])
	}
	call := meterCall{flags: f, env: env}
	if err := f.validate(name, form.flags); err != nil {
		return outcome, err
	}
	if call.config, err = f.config(env); err != nil {
		return outcome, err
	}
	if form.operands > 0 {
		if call.ident = operands[0]; call.ident == stdinPath {
			if call.ident, err = readSecret(env); err != nil {
				return outcome, err
			}
		}
	}
	outcome, err = form.run(call)
	if _, ok := errors.AsType[meter.InputError](err); ok {
		err = verb.BadInput(err)
	}
	return outcome, err
}

func readSecret(env *verb.Env) (string, error) {
	const limit = 64 << 10
	if terminal.Is(env.Stdin) {
		return "", verb.Usagef("pipe the secret to stdin, as a terminal would show it")
	}
	text, err := io.ReadAll(io.LimitReader(env.Stdin, limit+1))
	secret := strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF"))
	if len(text) > limit || strings.Contains(secret, "\n") {
		return "", verb.BadInput(errors.New("stdin must hold one secret, on one line of at most 64 KiB"))
	}
	return secret, err
}

func (c meterCall) usage() (verb.Outcome, error) {
	report, err := c.config.Usage(c.ident, c.flags.text("month", ""))
	if err != nil {
		return verb.Outcome{}, err
	}
	row := report.Rows[0]
	fields := []string{row.KeyID, "month=" + row.Month, fmt.Sprint("used=", row.Used), "cap=" + row.Cap.String()}
	if row.Cap >= 0 {
		fields = append(fields, fmt.Sprint("remaining=", max(0, int64(row.Cap)-row.Used)))
	}
	var line bytes.Buffer
	writeKeyLine(&line, append(fields, "plan="+row.Plan), row.Revoked)
	return c.deliver(report, line.Bytes())
}

func (c meterCall) export() (verb.Outcome, error) {
	format := c.flags.text("fmt", "json")
	if format != "json" && format != "csv" {
		return verb.Outcome{}, verb.Usagef("--fmt must be json or csv")
	}
	report, err := c.config.Export(c.flags.text("month", ""))
	if err != nil {
		return verb.Outcome{}, err
	} else if format == "csv" {
		return c.deliver(report, report.CSV())
	}
	text, err := report.JSON()
	if err != nil {
		return verb.Outcome{}, err
	}
	return c.deliver(report, text)
}

// deliver prints a report's text, and says what it leaves out.
func (c meterCall) deliver(report *meter.Report, text []byte) (verb.Outcome, error) {
	_, err := c.env.Stdout.Write(text)
	for _, warning := range report.Warnings {
		c.env.Notef("warning: %s", warning)
	}
	for _, gap := range report.Uninvoiced {
		c.env.Notef("%v: %s", verdict.CouldNotLook, gap)
	}
	return verb.Outcome{Done: len(report.Uninvoiced) == 0}, err
}
