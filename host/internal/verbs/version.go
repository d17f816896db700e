package verbs

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var versionVerb = verb.Verb{
	Name: "version", Family: verb.Tools, Summary: "print the version",
	Usage: []string{"[--short]"}, Words: []string{},
	Help: "Prints the version, the runtime, the extras, and whether ARCAEON_KEY is set.",
	Setup: func(flags *pflag.FlagSet) verb.Run {
		short := flags.Bool("short", false, "print the number alone")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			switch {
			case len(args) > 0:
				return verb.Outcome{}, verb.Usagef("it takes no arguments")
			case *short:
				fmt.Fprintln(env.Stdout, verb.Version)
			default:
				printVersion(env)
			}
			return verb.Done, nil
		}
	},
}

func printVersion(env *verb.Env) {
	key := "not set"
	if strings.TrimSpace(os.Getenv("ARCAEON_KEY")) != "" {
		key = "set"
	}
	fmt.Fprintf(env.Stdout, "arcaeon %s (%s %s/%s)\n", verb.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintf(env.Stdout, "  extras: none; key: %s\n", key)
	for _, part := range []string{"core", "host"} {
		fmt.Fprintf(env.Stdout, "  %s %s\n", part, verb.Version)
	}
}
