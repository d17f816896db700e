package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/plugins"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// firstParty lists the verbs of our own plugins, so that one whose plugin is
// missing can say how to get it. One without a summary is reached through a
// built-in verb, and is in no list.
var firstParty = []struct{ verb, plugin, summary string }{
	{"mcp", "mcp", "serve the ledger to an agent over MCP"},
	{"vet-serve", "mcp", ""},
	{"vet-probe", "mcp", ""},
	{"distill-serve", "mcp", ""},
	{"sign", "sign", "make a signing key, or check a badge's receipt"},
	{"checkpoint", "sign", "sign a ledger's tree, and have witnesses cosign it"},
	{"prove", "sign", "write a proof of one row that shows no other"},
	{"check", "sign", "check a proof or a checkpoint, offline"},
	{"report", "report", "write one page that verifies a ledger in a browser"},
}

// reserved reports whether a plugin may not have the verb name.
func (h *host) reserved(plugin, name string) bool {
	for _, ours := range firstParty {
		if ours.verb == name {
			return ours.plugin != plugin
		}
	}
	return indexOf(h.builtIn, name) >= 0
}

// unlisted reports whether a plugin's verb is reached through a built-in one.
func unlisted(name string) bool {
	for _, ours := range firstParty {
		if ours.verb == name {
			return ours.summary == ""
		}
	}
	return false
}

// pluginVerbs returns the verbs that manifests declare, and a stand-in for each
// that is known but cannot run.
func (h *host) pluginVerbs() (table []verb.Verb) {
	installed, err := plugins.Installed()
	if err != nil {
		h.env.Notef("warning: %v", err)
	}
	add := func(v verb.Verb) {
		if indexOf(h.builtIn, v.Name) < 0 && indexOf(table, v.Name) < 0 {
			table = append(table, v)
		}
	}
	for _, p := range installed {
		for _, v := range p.Verbs {
			if p.Err == nil {
				add(h.pluginVerb(p, v))
			}
		}
	}
	for _, p := range installed {
		if p.Err == nil {
			continue
		}
		verbs := p.Verbs
		if len(verbs) == 0 {
			verbs = []sdk.Verb{{Name: p.Name}} // the best guess
		}
		for _, v := range verbs {
			add(standIn(v.Name, "(its plugin cannot be used)", p.Check()))
		}
	}
	for _, ours := range firstParty {
		missing := standIn(ours.verb, fmt.Sprintf("%s (needs: arcaeon plugin add %s)", ours.summary, ours.plugin),
			verb.BadInput(fmt.Errorf("this verb comes from a plugin; to get it, run: arcaeon plugin add %s", ours.plugin)))
		missing.Absent = true
		add(missing)
		if i := indexOf(table, ours.verb); i >= 0 {
			table[i].Hidden = unlisted(ours.verb)
		}
	}
	return table
}

// standIn returns a verb that fails with err, whatever its arguments.
func standIn(name, summary string, err error) verb.Verb {
	return verb.Verb{
		Name: name, Family: verb.Plugins, Summary: summary, Usage: []string{"..."}, Help: err.Error(), RawArgs: true,
		Setup: func(*pflag.FlagSet) verb.Run {
			return func(*verb.Env, []string) (verb.Outcome, error) { return verb.Outcome{}, err }
		},
	}
}

func (h *host) pluginVerb(p *plugins.Plugin, v sdk.Verb) verb.Verb {
	usage := v.Usage
	if len(usage) == 0 {
		usage = []string{""}
	}
	return verb.Verb{
		Name: v.Name, Family: verb.Plugins, Summary: v.Summary, Usage: usage, Help: cmp.Or(v.Help, v.Summary),
		Examples: v.Examples, Complete: verb.Words(v.Words), RawArgs: v.RawArgs, VersionLine: "arcaeon " + v.Name + " " + p.Version,
		Hidden: slices.Contains(p.CommandNames(), v.Name),
		Setup: func(flags *pflag.FlagSet) verb.Run {
			given := hostside.BindFlags(flags, v.Flags)
			return func(env *verb.Env, args []string) (verb.Outcome, error) {
				return h.runPlugin(p, v.Name, &sdk.Call{Args: args, Flags: given, Stdin: env.Stdin, Stdout: env.Stdout, Stderr: env.Stderr})
			}
		},
	}
}

func (h *host) runPlugin(p *plugins.Plugin, name string, call *sdk.Call) (verb.Outcome, error) {
	var ended sdk.Outcome
	signalled, err := h.untilSignal(func(ctx context.Context) error {
		session, err := p.Start(ctx, newCallbacks(h), call.Stdout, call.Stderr)
		if err != nil {
			return err
		}
		defer session.Close()
		ended, err = session.Run(ctx, name, call)
		return err
	})
	if signalled != 0 {
		return verb.Outcome{Exit: &signalled}, nil
	}
	if forward, ok := errors.AsType[*sdk.Forwarded](err); ok && len(forward.Args) > 0 {
		next, err := h.nested(h.ctx, call.Stdin, call.Stdout, call.Stderr)
		if err != nil {
			return verb.Outcome{}, err
		}
		next.ownsSignals = h.ownsSignals
		return verb.Outcome{Exit: new(next.main(forward.Args))}, nil
	}
	if usage, ok := errors.AsType[*sdk.UsageError](err); ok {
		return verb.Outcome{}, verb.Usagef("%s", usage.Message)
	}
	outcome := verb.Outcome{Done: ended == sdk.Done}
	_ = outcome.Verdict.UnmarshalText([]byte(ended)) // an unknown word is COULD NOT LOOK
	if err == nil && !outcome.Done && outcome.Verdict.String() != string(ended) {
		err = fmt.Errorf("%v: the verb ended with %.40q, which is no known outcome", outcome.Verdict, ended)
	}
	return outcome, err
}
