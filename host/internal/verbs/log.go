package verbs

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var logVerb = verb.Verb{
	Name: "log", Family: verb.Record, Summary: "append a row to a ledger",
	Usage: []string{"LEDGER [ROW | -] [--field KEY=VALUE]... [--adopt]", "LEDGER --stream [--adopt]"},
	Help: `Appends ROW, a JSON object, and prints its chain once it is on disk. "-" reads
the object from standard input. "ts" is added if absent. The ledger and its
folders are created if need be.`,
	Examples: []string{
		`arcaeon log agent.jsonl '{"tool": "search", "query": "weather"}'`,
		`arcaeon log agent.jsonl --field tool=refund --field amount:=49.5`,
		`my-agent | arcaeon log agent.jsonl --stream`,
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		var c logCommand
		flags.StringArrayVar(&c.fields, "field", nil, "set `KEY=VALUE` as a string, or KEY:=JSON as JSON; may repeat")
		flags.BoolVar(&c.stream, "stream", false, "append each line of standard input, and print each chain once its row is on disk")
		flags.BoolVar(&c.adopt, "adopt", false, "start a chain in a file of JSON lines that has none")
		return c.run
	},
}

type logCommand struct {
	fields        []string
	stream, adopt bool
}

func (c *logCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	path, err := ledgerFile(args[:min(len(args), 1)])
	if err != nil {
		return verb.Outcome{}, err
	}
	w := env.NewWriter(path)
	w.Adopt = c.adopt
	switch rows := args[1:]; {
	case c.stream && len(rows)+len(c.fields) > 0:
		err = verb.Usagef("--stream reads its rows from standard input, and takes no ROW or --field")
	case c.stream:
		err = streamRows(env, w, path)
	case len(rows) > 1:
		err = verb.Usagef("give ROW as one argument, in quotes")
	case len(rows)+len(c.fields) == 0:
		err = verb.Usagef("give a ROW, \"-\", --field or --stream")
	default:
		err = c.appendRow(env, w, rows)
	}
	if err == nil {
		return verb.Done, nil
	}

	var outcome verb.Outcome
	if errors.Is(err, ledger.ErrNotObject) && !c.stream {
		outcome.Case = verb.RowNotObject
	}
	// A program that drives --stream takes each line of stdout for a chain.
	if report := describe(err); report.Gap != nil && !c.stream {
		report.Error = ""
		_ = env.PrintJSON(report)
	}
	return outcome, writeError(err)
}

// writeError gives the error of a ledger.Writer its exit code.
func writeError(err error) error {
	if _, ok := errors.AsType[*ledger.RowError](err); ok {
		return verb.BadInput(err)
	}
	if wrongPath(err) {
		return verb.BadInput(fmt.Errorf("cannot write the ledger: %w; check the path and its permissions", err))
	}
	return err
}

func (c *logCommand) appendRow(env *verb.Env, w *ledger.Writer, args []string) error {
	fields, err := parseFields(c.fields)
	if err != nil {
		return err
	}
	var row []byte
	if len(args) == 1 && args[0] == stdinPath {
		if row, err = ledger.ReadRow(env.Stdin); err != nil {
			return err
		}
	} else if len(args) == 1 {
		row = []byte(args[0])
	}
	if len(fields) > 0 {
		if len(bytes.TrimSpace(row)) == 0 {
			row = []byte("{}")
		}
		if row, err = ledger.Merge(row, fields...); err != nil {
			return err
		}
	}
	chain, err := w.AppendJSON(row)
	if err == nil {
		fmt.Fprintln(env.Stdout, chain)
	}
	return err
}

func parseFields(given []string) ([]ledger.Field, error) {
	fields := make([]ledger.Field, len(given))
	for i, field := range given {
		left, value, found := strings.Cut(field, "=")
		key, isJSON := strings.CutSuffix(left, ":")
		switch {
		case !found || key == "":
			return nil, verb.Usagef("--field %.80q must be KEY=VALUE or KEY:=JSON", field)
		case isJSON:
			fields[i] = ledger.Field{Key: key, JSON: []byte(value)}
		default:
			fields[i] = ledger.StringField(key, value)
		}
	}
	return fields, nil
}

func streamRows(env *verb.Env, w *ledger.Writer, path string) error {
	var out []byte
	err := w.Stream(env.Stdin, func(chains []string) error {
		out = out[:0]
		for _, chain := range chains {
			out = append(append(out, chain...), '\n')
		}
		_, err := env.Stdout.Write(out)
		return err
	})
	if err == nil && out == nil && isFolder(path) { // no row came to find that out
		return verb.Usagef("%s is a folder; give the path of a file", path)
	}
	return err
}
