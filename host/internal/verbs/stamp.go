package verbs

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

const hostedFamily verb.Family = "The hosted witness"

var stampVerb = verb.Verb{
	Name: "stamp", Family: hostedFamily, Summary: "have the hosted witness note that a file exists now",
	Usage: []string{"FILE"},
	Help: `Sends the SHA-256 and size of FILE, and nothing else of it, and prints the answer
with a link to the record. Past a free daily allowance it needs ARCAEON_KEY.
It exits 1 if the witness refuses, and 3 if no usable answer comes.`,
	Examples: []string{"arcaeon stamp report.pdf"},
	Setup: func(*pflag.FlagSet) verb.Run {
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			if len(args) != 1 || args[0] == "" || args[0] == stdinPath {
				return verb.Outcome{}, verb.Usagef("give the path of one FILE")
			}
			client, err := hostedClient()
			if err != nil {
				return verb.Outcome{}, err
			}
			reply, err := client.Stamp(context.Background(), args[0])
			return printReply(env, reply, err)
		}
	},
}

// hostedClient returns the client that the environment sets up.
func hostedClient() (*hosted.Client, error) {
	client, err := hosted.FromEnv()
	if err != nil {
		return nil, verb.BadInput(errors.New("check " + hosted.URLVariable + " and " + hosted.KeyVariable + ": " + err.Error()))
	}
	return client, nil
}

// printReply ends a verb with what a call to the hosted witness returned.
func printReply(env *verb.Env, reply *hosted.Reply, err error) (verb.Outcome, error) {
	switch _, usage := errors.AsType[hosted.UsageError](err); {
	case usage:
		return verb.Outcome{}, verb.BadInput(err)
	case err == nil:
		return verb.Done, env.PrintJSON(reply)
	case reply == nil:
		_ = env.PrintJSON(describe(err))
	default:
		_ = env.PrintJSON(reply)
	}
	return verb.Outcome{}, err
}
