package verbs

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptUpgrade = receiptCommand{
	name:  "upgrade",
	usage: []string{"FILE [--calendar URL]"},
	help: `"upgrade" completes an anchor, a few hours after --anchor made it: it fetches the
path to a Bitcoin block, and stores it in the receipt. It asks only the calendars
that --anchor would use, and exits 3 while the anchor is still pending.`,
	shared: "calendar",
	setup:  func(_ *pflag.FlagSet, f *receiptFlags) verb.Run { return f.upgrade },
}

func (f *receiptFlags) upgrade(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	if len(args) != 1 {
		return outcome, verb.Usagef("give one receipt")
	}
	allowed := *f.calendars
	if len(allowed) == 0 {
		allowed = ots.Calendars()
	}
	anchor, err := receipt.Upgrade(context.Background(), args[0], allowed)
	if err != nil {
		return outcome, err
	}
	for _, note := range anchor.Notes {
		env.Notef("%s", note)
	}
	if anchor.Height == 0 {
		fmt.Fprintf(env.Stdout, "%v: the anchor of %s names no Bitcoin block yet; a calendar takes a few hours\n", verdict.CouldNotLook, quote.Visible(args[0]))
		return outcome, nil
	}
	state := "already upgraded"
	if anchor.Changed {
		state = "upgraded"
	}
	fmt.Fprintf(env.Stdout, "anchor %s: %s names Bitcoin block %d\n", state, quote.Visible(args[0]), anchor.Height)
	env.Notef(`to check that, give "arcaeon receipt verify" the header of block %d with --block-header`, anchor.Height)
	return verb.Done, nil
}
