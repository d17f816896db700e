package verbs

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/selftest"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var selftestVerb = verb.Verb{
	Name: "selftest", Family: verb.Tools, Summary: "plant faults, and check that this build catches them",
	Usage: []string{"[NAME...]"}, Complete: verb.Words(selftest.Names()),
	Help: "Runs the named self-tests, or all, in a temporary folder. It prints each check\n" +
		"on stderr and a JSON summary on stdout. Names: " + strings.Join(selftest.Names(), ", ") + ".",
	Examples: []string{"arcaeon selftest ledger"},
	Setup:    func(*pflag.FlagSet) verb.Run { return runSelftests },
}

func runSelftests(env *verb.Env, names []string) (verb.Outcome, error) {
	known := selftest.Names()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return verb.Outcome{}, verb.Usagef("there is no self-test %q; the names are: %s", name, strings.Join(known, ", "))
		}
	}
	report := struct {
		Selftests map[string]int `json:"selftests"`
		Failed    []string       `json:"failed"`
	}{map[string]int{}, []string{}}
	var counts verdict.Counts
	for _, name := range known {
		if len(names) > 0 && !slices.Contains(names, name) {
			continue
		}
		result := selftest.Run(name, func(check string, err error) {
			if err != nil {
				env.Notef("%s: FAILED: %s: %v", name, check, err)
			} else {
				env.Notef("%s: ok: %s", name, check)
			}
		})
		counts.Add(result)
		if report.Selftests[name] = result.ExitCode(); result != verdict.Verified {
			report.Failed = append(report.Failed, name)
		}
	}
	return verb.Outcome{Verdict: counts.Worst()}, env.PrintJSON(report)
}
