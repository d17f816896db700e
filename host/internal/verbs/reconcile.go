package verbs

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/reconcile"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var reconcileVerb = verb.Verb{
	Name: "reconcile", Family: verb.Prove, Summary: "compare the agent's tape of calls with the tool's",
	Usage: []string{"TAPE_A TAPE_B [--pin FILE]"},
	Help: `Verifies the tapes that "proxy --tape" wrote at the two ends, given in either
order, lines up their calls and prints a JSON report: MATCHED (exit 0), MISSING
or ALTERED (1), or COULD_NOT_LOOK (3).

Only --pin can show that both tapes were cut, or rewritten, alike.`,
	Examples: []string{
		"arcaeon reconcile agent.tape.jsonl tool.tape.jsonl",
		"arcaeon reconcile agent.tape.jsonl tool.tape.jsonl --pin pins.jsonl",
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		pins := textFlag(flags, "pin", "also hold the tapes against the pins in `FILE`")
		return func(env *verb.Env, tapes []string) (verb.Outcome, error) { return runReconcile(env, tapes, *pins) }
	},
}

func runReconcile(env *verb.Env, tapes []string, pinPath string) (verb.Outcome, error) {
	if len(tapes) != 2 {
		return verb.Outcome{}, verb.Usagef("give two tapes: the agent's and the tool's")
	}
	var pins *pin.Claims
	if pinPath != "" {
		pins = pin.ReadClaims(pinPath)
	}
	report := reconcile.Files(tapes[0], tapes[1], pins)
	err := report.WriteJSON(env.Stdout)
	outcome := verb.Outcome{Verdict: report.Verdict}
	if report.Verdict == verdict.CouldNotLook {
		outcome.Case = verb.Incomplete
		env.Notef("%s", report.Summary())
	}
	if pins != nil && report.Verdict == verdict.Matched &&
		!slices.ContainsFunc(report.Pins, func(p reconcile.PinCheck) bool { return p.Side != report.Pins[0].Side }) {
		env.Notef("only the %v tape was held against a pin; a pin of the other needs that tape's ns, or a side", report.Pins[0].Side)
	}
	return outcome, err
}
