package verbs

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var pinVerb = verb.Verb{
	Name: "pin", Family: verb.Record, Summary: "note a ledger's head elsewhere, so that a cut or rewrite shows",
	Usage: []string{"LEDGER --witness FILE --ns NS", "LEDGER --remote [--ns NS] [--renew]"},
	Help: `Verifies the ledger and appends its row count and last chain to FILE, for
"verify --witness". It refuses a ledger that does not extend the earlier pins of
NS. A pin protects only the rows up to it, and only if FILE is out of reach of
whatever writes the ledger.

--remote sends them to the hosted witness instead, with ARCAEON_KEY, for
"verify --remote". Without --ns, the name comes from the ledger's first row.`,
	Examples: []string{"arcaeon pin agent.jsonl --witness pins.jsonl --ns agent", "arcaeon pin agent.jsonl --remote"},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		file := textFlag(flags, "witness", "the pin `FILE`, created if absent")
		remote := flags.Bool("remote", false, "pin at the hosted witness")
		namespace := textFlag(flags, "ns", "the name `NS` of this ledger at the witness")
		renew := flags.Bool("renew", false, "with --remote, have a head that has not moved noted again")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			path, err := ledgerFile(args)
			switch {
			case err != nil:
				return verb.Outcome{}, err
			case *remote == (*file != ""):
				return verb.Outcome{}, verb.Usagef("give either --witness FILE and --ns NS, or --remote")
			case *remote:
				return pinRemote(env, hosted.Request{Ledger: path, Namespace: *namespace, Renew: *renew})
			case *renew:
				return verb.Outcome{}, verb.Usagef("--renew needs --remote")
			}
			return pinLocal(env, pin.Request{Ledger: path, File: *file, Namespace: *namespace})
		}
	},
}

func pinRemote(env *verb.Env, req hosted.Request) (verb.Outcome, error) {
	client, err := hostedClient()
	if err != nil {
		return verb.Outcome{}, err
	}
	progress, done := terminal.Progress(env.Stderr)
	req.Progress = progress
	reply, err := client.PinLedger(context.Background(), req)
	done()
	return printReply(env, reply, err)
}

func pinLocal(env *verb.Env, req pin.Request) (verb.Outcome, error) {
	if req.File == "" || req.File == stdinPath || req.Namespace == "" {
		return verb.Outcome{}, verb.Usagef("give both --witness FILE and --ns NS")
	}
	taken, err := takePin(env, req, func(failure error) { _ = env.PrintJSON(describe(failure)) })
	if err != nil {
		return verb.Outcome{}, err
	}
	return verb.Done, env.PrintJSON(struct {
		OK  bool    `json:"ok"`
		Pin pin.Pin `json:"pin"`
	}{true, taken})
}

// takePin is [pin.Take] with progress shown. A failure that is no fault of
// usage is also passed to report.
func takePin(env *verb.Env, req pin.Request, report func(error)) (pin.Pin, error) {
	progress, done := terminal.Progress(env.Stderr)
	req.Progress = progress
	taken, err := pin.Take(req)
	done()
	if errors.Is(err, pin.ErrNamespace) {
		return taken, verb.BadInput(err)
	}
	if wrongPath(err) {
		err = fmt.Errorf("cannot write the pin file: %w; check the path and its permissions", err)
	}
	if err != nil {
		report(err)
	}
	return taken, err
}
