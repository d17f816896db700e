package host

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// handOver runs one of v's Handovers, if args name one.
func (h *host) handOver(v verb.Verb, args []string) (exit int, handed bool) {
	at := slices.IndexFunc(args, func(arg string) bool { return arg != legacyFlag })
	if at < 0 || v.Handovers[args[at]] == nil {
		return 0, false
	}
	rest := slices.Concat(args[:at], args[at+1:])
	ours := rest
	if end := slices.Index(rest, "--"); end >= 0 {
		ours = rest[:end]
	}
	if asked := slices.Index(ours, "--version"); asked >= 0 && asked <= at { // later on, it may be a wrapped command's
		return 0, false
	}
	outcome, err := v.Handovers[args[at]](&h.env, rest)
	return legacyExit(slices.Contains(ours, legacyFlag), v, outcome, h.conclude(v, outcome, err)), true
}

// forward is [verb.Env.Forward].
func (h *host) forward(name string, args ...string) (verb.Outcome, error) {
	v, err := h.find(name)
	if err != nil {
		return verb.Outcome{}, err
	}
	if v.RawArgs {
		return v.Setup(h.command(v).Flags())(&h.env, args)
	}
	outer := h.exit
	defer func() { h.exit = outer }()
	return verb.Outcome{Exit: new(h.execute(h.root(v), append([]string{name}, args...)))}, nil
}
