package verbs

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/core/vet/badge/seal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var sealVerb = verb.Verb{
	Name: "seal", Family: verb.Prove, Summary: "make a badge, log its scan, and pin that at the hosted witness",
	Usage: []string{"PATH [--ns NS] [--svg FILE] [--no-suppress]"},
	Help: `The same as "badge --sealed". It appends the scan to a ledger, and pins that
with ARCAEON_KEY, which costs one pin. The witness gets a row count and a chain,
and nothing of the scan. The ledger is $ARCAEON_SEALED_SCAN_LOG, or else
sealed_scans.jsonl beside $ARCAEON_LEDGER_LOG or in this folder. One namespace
holds one ledger.

The grade is signed as by "badge --receipt". The badge is printed whether or not
it was sealed. If not, the exit code is 3, unless there is a high finding (1).`,
	Examples: []string{"arcaeon seal ./server", "arcaeon seal ./server --ns acme-weather"},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		req := badgeFlags(flags)
		req.sealed = new(true)
		_, _ = flags.MarkHidden("receipt"), flags.MarkHidden("sealed") // both are implied
		return req.run
	},
}

// sealer checks what can be checked before the scan, and returns what seals it.
func sealer(env *verb.Env, namespace string) (func(*badge.Report) *badge.Sealing, error) {
	if namespace != "" && !hosted.ValidNamespace(namespace) {
		return nil, verb.BadInput(errors.New("--ns: " + hosted.ErrNamespace.Error()))
	}
	client, err := hostedClient()
	if err != nil {
		return nil, err
	}
	return func(report *badge.Report) *badge.Sealing {
		return seal.Seal(context.Background(), client, report, seal.Request{
			Ledger: seal.EnvLedger(), Namespace: namespace,
			Warn: func(message string) { env.Notef("warning: %s", message) },
		})
	}, nil
}
