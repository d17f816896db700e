package verbs

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var creditsVerb = verb.Verb{
	Name: "credits", Family: hostedFamily, Summary: "show what your key has left",
	Usage: []string{"[--json]"}, Complete: verb.Words([]string{}),
	Help:     "Asks the hosted witness for the credit and free pins of ARCAEON_KEY. Asking is free.",
	Examples: []string{"arcaeon credits"},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		asJSON := flags.Bool("json", false, "print the witness's whole answer")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			if len(args) > 0 {
				return verb.Outcome{}, verb.Usagef("it takes no arguments")
			}
			client, err := hostedClient()
			if err != nil {
				return verb.Outcome{}, err
			}
			balance, reply, err := client.Balance(context.Background())
			if err != nil || *asJSON {
				return printReply(env, reply, err)
			}
			fmt.Fprintln(env.Stdout, balance)
			return verb.Done, nil
		}
	},
}
