package verbs

import (
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// withUsage makes a subcommand answer a wrong command line with its own usage,
// and not with every form of its verb.
func withUsage(usage string, run verb.Run) verb.Run {
	return func(env *verb.Env, args []string) (verb.Outcome, error) {
		outcome, err := run(env, args)
		if wrong, ok := errors.AsType[*verb.UsageError](err); !ok || !wrong.Syntax {
			return outcome, err
		}
		env.Notef("%v", err)
		fmt.Fprintln(env.Stderr, "usage: arcaeon", usage)
		return verb.Outcome{Exit: new(verdict.ExitUsage)}, nil
	}
}
