package verbs

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/host/internal/plugins"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/sdk"
)

var versionVerb = verb.Verb{
	Name: "version", Family: verb.Tools, Summary: "print the version",
	Usage: []string{"[--short]"}, Complete: verb.Words([]string{}),
	Help:     "Prints the version, the runtime, the installed plugins, and whether ARCAEON_KEY is set.",
	Examples: []string{"arcaeon version --short"},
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
	if hosted.EnvKey() != "" {
		key = "set"
	}
	fmt.Fprintf(env.Stdout, "arcaeon %s (%s %s/%s)\n", verb.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	installed, _ := plugins.Installed() // "plugin list" reports what is wrong with them
	installed = slices.DeleteFunc(installed, func(p *plugins.Plugin) bool { return p.Err != nil })
	fmt.Fprintf(env.Stdout, "  extras: %s; key: %s\n", listed(plugins.Extras(installed)), key)
	fmt.Fprintf(env.Stdout, "  core %s\n  plugin protocol %d\n", verb.Version, sdk.Protocol)
	for _, p := range installed {
		fmt.Fprintf(env.Stdout, "  %s %s\n", p.Name, p.Version)
	}
}
