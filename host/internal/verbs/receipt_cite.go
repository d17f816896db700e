package verbs

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptCite = receiptCommand{
	name:  "cite",
	usage: []string{"DOCUMENT [--fixture FILE] [--max-wait DURATION] [--out FILE] [--ledger FILE] [--anchor]"},
	help: `"cite" checks that the case citations in a text, Markdown or DOCX file exist. It
sends the whole text to CourtListener, with the token in COURTLISTENER_TOKEN. It
exits 1 if a citation is flagged, and otherwise 3 if one was not checked.`,
	shared: issuingFlags,
	setup: func(flags *pflag.FlagSet, f *receiptFlags) verb.Run {
		return citeFlags{
			receiptFlags: f,
			fixture:      textFlag(flags, "fixture", "use the service's reply saved in `FILE`, and send nothing"),
			maxWait:      flags.Duration("max-wait", cite.DefaultMaxWait, "wait at most this `DURATION` a request for the service's rate limit"),
		}.run
	},
}

type citeFlags struct {
	*receiptFlags

	fixture *string
	maxWait *time.Duration
}

func (f citeFlags) run(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	switch {
	case len(args) != 1 || args[0] == stdinPath:
		return outcome, verb.Usagef("give the path of one document")
	case *f.maxWait < 0:
		return outcome, verb.Usagef("--max-wait takes a time such as 90s or 1h, or 0")
	}
	issuer, err := f.issuer(env, "citation-receipt", args[0], *f.fixture)
	if err != nil {
		return outcome, err
	}
	document, err := cite.Read(args[0])
	if err != nil {
		return outcome, err
	}
	// A look-up can take minutes, so whatever would stop the receipt comes first.
	order := f.order(args[0], receipt.Body{})
	if err := issuer.Check([]receipt.Order{order}); err != nil {
		return outcome, err
	}
	report, err := f.lookUp(env, document)
	if err != nil {
		return outcome, err
	}
	order.Body = report.Body()
	if outcome, err = issueOne(env, issuer, order); err != nil {
		return outcome, err
	}
	env.Notef("%s", report.Counts().Summary("citation"))
	switch found := report.Verdict(); found {
	case verdict.Broken:
		return verb.Outcome{Verdict: found, Case: verb.Flagged}, nil
	case verdict.CouldNotLook:
		return verb.Outcome{Verdict: found}, nil
	default:
		return outcome, nil
	}
}

func (f citeFlags) lookUp(env *verb.Env, document *cite.Document) (*cite.Report, error) {
	if *f.fixture != "" {
		return replay(document, *f.fixture)
	}
	client, err := cite.FromEnv()
	if err != nil {
		return nil, verb.BadInput(err)
	}
	client.MaxWait = *f.maxWait
	if terminal.Is(env.Stderr) {
		client.Progress = func(done, total int, wait time.Duration) {
			if wait > 0 {
				env.Notef("waiting %v for the service's rate limit (--max-wait is %v a request)", wait.Round(time.Second), client.MaxWait)
			} else if done > 1 {
				env.Notef("%d of %d characters looked up", done, total)
			}
		}
	}
	return client.LookUp(context.Background(), document)
}

func replay(document *cite.Document, fixture string) (*cite.Report, error) {
	reply, err := durable.ReadText(fixture, cite.MaxReply)
	if err != nil {
		return nil, err
	}
	report, err := cite.Replay(document, reply)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save the service's reply for this very text, or leave out --fixture", fixture, err)
	}
	return report, nil
}
