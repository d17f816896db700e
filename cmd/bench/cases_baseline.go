package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// probeLoop starts the command $1 for each prompt, as "baseline" does, but scores
// and records nothing.
const probeLoop = `while read -r prompt; do /bin/sh -c "$1" <<END
$prompt
END
done`

func baselineCases() (cases []benchCase) {
	for _, subcommand := range []string{"register", "compare"} {
		for _, probes := range []int{20, 2000} {
			cases = append(cases, benchCase{
				work:     fmt.Sprintf("baseline %s, %s probes", subcommand, grouped(float64(probes))),
				baseline: "a shell loop that starts the command", unit: seconds, goal: atMost(2),
				setUp: func(b *bench) (_, _ sampler) {
					// A -size below the usual 200 MB makes the run shorter too.
					return b.probing(subcommand, min(probes, max(20, int(b.megabytes*10))))
				},
			})
		}
	}
	return cases
}

// probing times a subcommand on n probes that "cat" answers rightly.
func (b *bench) probing(subcommand string, n int) (ours, loop sampler) {
	var probes, prompts strings.Builder
	for i := range n {
		fmt.Fprintf(&probes, `{"id": "p%d", "prompt": "It is %[1]d.", "scoring": {"type": "numeric_tolerance", "answer": %[1]d}}`+"\n", i)
		fmt.Fprintf(&prompts, "It is %d.\n", i)
	}
	b.keep(os.WriteFile(b.temp("probes.jsonl"), []byte(probes.String()), 0o600))
	b.keep(os.WriteFile(b.temp("prompts"), []byte(prompts.String()), 0o600))
	loop = b.time(command{args: []string{"sh", "-c", probeLoop, "loop", "cat"}, stdin: b.temp("prompts"), check: printsLines(n)})

	run := func(check func([]byte) error, args ...string) sampler {
		shared := []string{"baseline", "--cmd", "cat", "--probes", b.temp("probes.jsonl"), "--out", b.temp("probed"), "--ledger", b.temp("probed.jsonl")}
		return b.time(b.arcaeon(check, append(shared, args...)...))
	}
	if subcommand == "register" {
		return run(prints(fmt.Sprintf("n=%d  n_errors=0  mean=1.000", n)), "register", "--label", "bench"), loop
	}
	var registered struct {
		File string `json:"registration_file"`
	}
	_, err := run(func(stdout []byte) error { return json.Unmarshal(stdout, &registered) }, "register", "--label", "bench", "--json")()
	b.keep(err)
	return run(prints(fmt.Sprintf("n=%d  n_flips=0", n), "chain_check: verified", "COMPARED"), "compare", "--against", registered.File), loop
}
