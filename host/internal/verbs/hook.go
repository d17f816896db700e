package verbs

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hook"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var hookVerb = verb.Verb{
	Name: "hook", Family: verb.Record, Summary: "record a coding agent's tool call, as its hook",
	Usage: []string{"--ledger PATH [--raw] [--fail-closed]"},
	Help: `Records the tool-use payload that Claude Code, Codex CLI, Gemini CLI or Cursor
sends on standard input. "arcaeon connect" sets this up. Rows hold digests, not
payloads, unless --raw is given. It prints nothing and exits 0, or exits 1 if it
cannot record, since those programs take output and other codes as orders.`,
	Examples:     []string{"arcaeon hook --ledger agent.jsonl < payload.json"},
	FailsWithOne: true,
	Setup: func(flags *pflag.FlagSet) verb.Run {
		c := &hookCommand{
			ledger:     textFlag(flags, "ledger", "append to the ledger at `PATH`"),
			raw:        flags.Bool("raw", false, "record arguments and results too, secrets and all"),
			failClosed: flags.Bool("fail-closed", false, "block a call whose start cannot be recorded, by exiting 2"),
		}
		return c.run
	},
}

type hookCommand struct {
	ledger          *string
	raw, failClosed *bool
}

func (c *hookCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	switch {
	case *c.ledger == "":
		return verb.Outcome{}, verb.Usagef("give --ledger PATH")
	case len(args) > 0 || terminal.Is(env.Stdin):
		return verb.Outcome{}, verb.Usagef("give the payload on standard input, and no arguments")
	}
	// No warnings: with nothing on stdout, a client may take stderr for an answer.
	before, err := hook.Recorder{Ledger: ledger.NewWriter(*c.ledger), Impl: seamImpl, Raw: *c.raw}.Record(env.Stdin)
	switch {
	case err == nil:
		return verb.Done, nil
	case before && *c.failClosed:
		const blocks = 2
		env.Notef("this call is blocked, as it could not be recorded: %v", err)
		return verb.Outcome{Exit: new(blocks)}, nil
	}
	return verb.Outcome{}, fmt.Errorf("this call was not recorded: %w", err)
}
