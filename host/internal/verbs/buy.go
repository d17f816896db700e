package verbs

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var buyVerb = verb.Verb{
	Name: "buy", Family: hostedFamily, Summary: "list the plans, or print where to pay for one",
	Usage: []string{"[PLAN] [--offers FILE]"},
	Help: `Prints the checkout links of the hosted witness's vendor, from a list whose date
goes to stderr. It connects to nothing and buys nothing. Only https links that
the list has on sale are shown.`,
	Examples: []string{"arcaeon buy", "arcaeon buy starter"},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		file := textFlag(flags, "offers", "read the plans from `FILE` (default: $ARCAEON_OFFERS_FILE, or the built-in list)")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			if len(args) > 1 {
				return verb.Outcome{}, verb.Usagef("give at most one PLAN")
			}
			offers, err := hosted.ReadOffers(cmp.Or(*file, os.Getenv("ARCAEON_OFFERS_FILE")))
			if err != nil {
				return verb.Outcome{}, verb.BadInput(fmt.Errorf("%w; without --offers and ARCAEON_OFFERS_FILE, the built-in list is used", err))
			}
			env.Notef("offers as of %.40s; check the price before you pay", cmp.Or(offers.Updated, "an unknown date"))
			if len(args) == 0 {
				listOffers(env, offers)
				return verb.Done, nil
			}
			link, err := offers.Checkout(args[0])
			if err != nil {
				return verb.Outcome{}, verb.BadInput(err)
			}
			fmt.Fprintln(env.Stdout, quote.Visible(link))
			return verb.Done, nil
		}
	},
}

func listOffers(env *verb.Env, offers *hosted.Offers) {
	none := true
	for _, t := range offers.Tiers {
		if t.Checkout != "" {
			none = false
			fmt.Fprintln(env.Stdout, quote.Visible(fmt.Sprintf("%-10s %-10s %-18s %s", t.Plan, t.Price, t.Cap, t.Checkout)))
		}
	}
	if none {
		env.Notef("no plan in the list is on sale")
	}
}
