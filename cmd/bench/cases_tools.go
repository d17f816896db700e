package main

import "strings"

// toolCases are the verbs that take no input, and so have one size.
func toolCases() (cases []benchCase) {
	for _, tool := range [][2]string{
		{"version", `^arcaeon \d`}, {"help", `verify`}, {"completion bash", `complete`}, {"plugin list --json", `"plugins"`},
		{"demo", `BROKEN: line 1`}, {"selftest", `"failed": \[\]`},
	} {
		cases = append(cases, benchCase{
			work: tool[0], baseline: emptyProgram, unit: seconds, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				return b.time(b.arcaeon(prints(tool[1]), strings.Fields(tool[0])...).in(b.temp("no-home"))), b.emptyProgram()
			},
		})
	}
	return cases
}
