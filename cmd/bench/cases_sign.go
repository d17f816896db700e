package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A signed is a ledger with a checkpoint, and a proof of its middle row.
type signed struct {
	workload
	home, key, policy, note, proof string
}

// A signVerb is a command of the sign plugin, and its goal on a large ledger.
type signVerb struct {
	name    string
	command func(*bench, signed) command
	goal    goal
}

func signCases() (cases []benchCase) {
	verbs := []signVerb{
		{"checkpoint", (*bench).checkpoint, atMost(3)},
		{"prove", (*bench).prove, atMost(3)},
		{"check a ledger", (*bench).checkLedger, atMost(3)},
	}
	small := func(b *bench) workload { return b.ledger(calls, smallSize) }
	large := func(b *bench) workload { return b.ledger(calls, b.size()) }
	// The tree costs the same for each row however short, so these are its worst case.
	short := func(b *bench) workload { return b.ledger(tiny, b.size()) }
	long := func(b *bench) workload { return b.ledger(huge, b.size()) }
	for _, v := range verbs {
		cases = append(cases, v.timed("tool calls", large), v.timed("tiny rows", short), v.briefly("a 10 kB ledger", small), v.growth())
		if canMeasurePeak {
			cases = append(cases, v.memory("tiny rows", short), v.memory("2 MB rows", long))
		}
	}
	checkProof := signVerb{name: "check a proof", command: (*bench).checkProof}
	return append(cases, checkProof.briefly("of a 10 kB ledger", small), checkProof.timed("of a 200 MB ledger", large))
}

func (v signVerb) timed(input string, ledger func(*bench) workload) benchCase {
	return benchCase{
		work: "sign: " + v.name + ", " + input, baseline: "verify", unit: seconds, goal: v.goal, builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			s := b.signed(ledger(b))
			return b.time(v.command(b, s)), b.time(b.verify(s.workload))
		},
	}
}

func (v signVerb) growth() benchCase {
	c := againstATenthOfALedger("sign: "+v.name, func(b *bench, w workload) sampler { return b.time(v.command(b, b.signed(w))) })
	c.builds = true
	return c
}

// briefly is for a ledger so small that starting the plugin is most of the work.
func (v signVerb) briefly(input string, ledger func(*bench) workload) benchCase {
	c := v.timed(input, ledger)
	c.goal, c.pace = withinSeconds(0.030), brief
	return c
}

// memory gives a bound for both processes. The kernel reports only the larger
// peak of the two. The host just waits, so its peak is at most the one reported
// for a verb that does next to nothing, which is added.
func (v signVerb) memory(input string, ledger func(*bench) workload) benchCase {
	return benchCase{
		work: "sign: " + v.name + " memory, " + input, unit: megabytes, goal: underMegabytes(100), builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			s := b.signed(ledger(b))
			plugin, host := b.peak(v.command(b, s)), fromScratch(b.temp("spare.key"), b.peak(b.keygen(s, b.temp("spare.key"))))
			return func() (float64, error) {
				idle, err := host()
				if err != nil {
					return 0, err
				}
				busy, err := plugin()
				return idle + busy, err
			}, nil
		},
	}
}

// signed links w into a new folder, so that a kept workload gets no files beside it.
func (b *bench) signed(w workload) signed {
	dir, err := os.MkdirTemp(b.scratch, "signed")
	b.keep(err)
	in := func(name string) string { return filepath.Join(dir, name) }
	s := signed{w, b.temp("sign-home"), in("key"), in("policy"), in("ledger.jsonl.checkpoint"), in("row.tlog-proof")}
	s.path = in("ledger.jsonl")
	b.keep(os.Link(w.path, s.path))
	b.manage(s.home, "add", "sign")

	var made struct{ Vkey string }
	keygen := b.keygen(s, s.key)
	keygen.check = func(stdout []byte) error { return json.Unmarshal(stdout, &made) }
	for _, c := range []command{keygen, b.checkpoint(s), b.prove(s)} {
		_, err := b.time(c)()
		b.keep(err)
	}
	b.keep(os.WriteFile(s.policy, fmt.Appendf(nil, "log %s\nquorum none\n", made.Vkey), 0o600))
	return s
}

func (b *bench) keygen(s signed, path string) command {
	return b.arcaeon(prints(`"vkey"`), "sign", "keygen", "example.com/bench", "-o", path).in(s.home)
}

func (b *bench) vouching(s signed, args ...string) command {
	return b.arcaeon(prints(member("verdict", "VERIFIED"), member("rows", s.rows)), args...).in(s.home)
}

func (b *bench) checkpoint(s signed) command {
	return b.vouching(s, "checkpoint", s.path, "--key", s.key)
}

func (b *bench) prove(s signed) command {
	return b.vouching(s, "prove", s.path, "--line", fmt.Sprint(s.rows/2+1), "-o", s.proof)
}

func (b *bench) checkLedger(s signed) command {
	return b.vouching(s, "check", s.note, "--policy", s.policy, "--ledger", s.path)
}

func (b *bench) checkProof(s signed) command {
	return b.vouching(s, "check", s.proof, "--policy", s.policy)
}
