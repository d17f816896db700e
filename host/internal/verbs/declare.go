package verbs

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var declareVerb = verb.Verb{
	Name: "declare", Family: verb.Record, Summary: "put the reason for a break on the record",
	Usage: []string{"LEDGER --why TEXT [--line N]"},
	Help: `Appends a row that explains the first undeclared break, and prints its chain.
Only a chain mismatch or an unchained row can be declared. The ledger is then
COULD NOT LOOK instead of BROKEN, for as long as the line stays as declared. A
declaration does not excuse a change to pinned rows.`,
	Examples: []string{`arcaeon declare agent.jsonl --why "removed a customer's address"`},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		why := textFlag(flags, "why", "the reason, as `TEXT`")
		line := countFlag(flags, "line", 1, "declare the break on line `N`")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			path, err := ledgerFile(args)
			if err == nil && *why == "" {
				err = verb.Usagef("give the reason with --why")
			}
			if err != nil {
				return verb.Outcome{}, err
			}
			declared, chain, err := env.NewWriter(path).Declare(max(*line, 0), *why)
			if err != nil {
				return verb.Outcome{}, writeError(err)
			}
			fmt.Fprintln(env.Stdout, chain)
			env.Notef("declared the break on line %d", declared)
			return verb.Done, nil
		}
	},
}
