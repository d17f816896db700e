// Package selftest plants faults and checks that this build, on this machine,
// catches them. Each family of verbs has one file here and a line in suites.
package selftest

import (
	"os"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A check gets an empty folder, and returns what went wrong.
type check struct {
	name string
	run  func(folder string) error
}

var suites = []struct {
	name   string
	checks func() []check
}{
	{"ledger", ledgerChecks},
	{"adapter", adapterChecks},
	{"once", onceChecks},
	{"compact", compactChecks},
	{"continuity", continuityChecks},
	{"baseline", baselineChecks},
	{"distill", distillChecks},
}

// Names returns the names of the self-tests.
func Names() []string {
	names := make([]string, len(suites))
	for i, suite := range suites {
		names[i] = suite.name
	}
	return names
}

// Run runs one self-test, and calls report after each of its checks.
func Run(name string, report func(check string, err error)) verdict.Verdict {
	var checks []check
	for _, suite := range suites {
		if suite.name == name {
			checks = suite.checks()
		}
	}
	return run(checks, report)
}

func run(checks []check, report func(check string, err error)) verdict.Verdict {
	var counts verdict.Counts
	for _, c := range checks {
		result := verdict.CouldNotLook
		folder, err := os.MkdirTemp("", "arcaeon-selftest-")
		if err == nil {
			if result, err = verdict.Verified, c.run(folder); err != nil {
				result = verdict.Broken
			}
			_ = os.RemoveAll(folder)
		}
		counts.Add(result)
		report(c.name, err)
	}
	return counts.Worst()
}
