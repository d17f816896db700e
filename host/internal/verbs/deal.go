package verbs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/deal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var dealVerb = verb.Verb{
	Name: "deal", Family: verb.Prove, Summary: "record a purchase on two tapes, and compare them in a dispute",
	Usage: []string{
		"mandate LEDGER [--deal ID] --merchant NAME --cap AMOUNT --currency CODE [--not-before TIME] [--not-after TIME] [--may TEXT]... [--may-not TEXT]... [--sealed FILE]",
		"commit LEDGER --deal ID --party PARTY --seller NAME --item SKU:QTY:PRICE... --total AMOUNT --currency CODE [--ship-to TEXT] [--buyer-ref TEXT] [--mandate-digest DIGEST] [--mandate-sidecar FILE] [--note TEXT]",
		"pay LEDGER --deal ID --party PARTY --rail NAME --reference TEXT --amount AMOUNT --currency CODE",
		"ship LEDGER --deal ID [--party PARTY] --carrier NAME --tracking TEXT [--at TIME]",
		"deliver LEDGER --deal ID --party PARTY --proof TEXT [--at TIME]",
		"cancel LEDGER --deal ID [--party PARTY] --reason TEXT",
		"dispute ID --buyer TAPE --seller TAPE [--pins FILE] [--buyer-ns NS] [--seller-ns NS] [--json] [--claim CLAIM --by PARTY [--text TEXT]]",
		"pack ID --buyer TAPE --seller TAPE [--pins FILE] [--buyer-ns NS] [--seller-ns NS] [-o FOLDER]",
		"show LEDGER --deal ID",
	},
	Help: `Buyer and seller each record the steps of a purchase on their own ledger, a
tape. Each step appends one row and prints it. "dispute" verifies both tapes and
lines them up: MATCHED (exit 0), MISSING or ALTERED (1), or COULD NOT LOOK (3).
"pack" writes that result to a folder for a third party. "show" prints a deal's
rows. Nothing moves money or uses the network.`,
	Examples: []string{
		"arcaeon deal mandate buyer.jsonl --deal d-1 --merchant acme --cap 60.00 --currency USD",
		"arcaeon deal commit buyer.jsonl --deal d-1 --party buyer --seller acme --item pens:2:9.50 --total 19.00 --currency USD",
		"arcaeon deal dispute d-1 --buyer buyer.jsonl --seller seller.jsonl",
	},
	Complete: subcommands("mandate", "commit", "pay", "ship", "deliver", "cancel", "dispute", "pack", "show"),
	Setup:    func(flags *pflag.FlagSet) verb.Run { return newDealCommand(flags).run },
}

// A dealForm is a subcommand, and the flags that it needs and may have.
type dealForm struct {
	name, needs, takes string
	run                func(c *dealCommand, env *verb.Env, operand string) (verb.Outcome, error)
}

func dealForms() []dealForm {
	return []dealForm{
		{"mandate", "merchant cap currency", "deal not-before not-after may may-not sealed", dealStep(deal.Buyer, (*dealCommand).mandate)},
		{"commit", "deal party seller item total currency", "ship-to buyer-ref mandate-digest mandate-sidecar note", dealStep("", (*dealCommand).commit)},
		{"pay", "deal party rail reference amount currency", "", dealStep("", (*dealCommand).pay)},
		{"ship", "deal carrier tracking", "party at", dealStep(deal.Seller, (*dealCommand).ship)},
		{"deliver", "deal party proof", "at", dealStep("", (*dealCommand).deliver)},
		{"cancel", "deal reason", "party", dealStep(deal.Buyer, (*dealCommand).cancel)},
		{"dispute", "buyer seller", "pins buyer-ns seller-ns json remote claim by text", (*dealCommand).dispute},
		{"pack", "buyer seller", "pins buyer-ns seller-ns out", (*dealCommand).pack},
		{"show", "deal", "", (*dealCommand).show},
	}
}

type dealCommand struct {
	flags                        *pflag.FlagSet
	texts                        map[string]*string
	may, mayNot, items, sidecars []string
	json, remote                 bool
}

func newDealCommand(flags *pflag.FlagSet) *dealCommand {
	c := &dealCommand{flags: flags, texts: map[string]*string{}}
	text := func(name, usage string) { c.texts[name] = textFlag(flags, name, usage) }
	mayBeEmpty := func(name, usage string) { c.texts[name] = flags.String(name, "", usage) }
	text("deal", "the deal's `ID`; mandate makes one up if it is not given")
	text("party", "whose tape this is: `PARTY` is buyer or seller")
	text("merchant", "the `NAME` of the only seller that the mandate allows")
	text("cap", "the highest total, an `AMOUNT` such as 1234.50")
	text("currency", "the currency's `CODE`, compared exactly")
	mayBeEmpty("not-before", "the mandate's first `TIME`, in ISO 8601; UTC unless it has a zone")
	mayBeEmpty("not-after", "its last `TIME`; a bare date means 00:00")
	flags.StringArrayVar(&c.may, "may", nil, "record `TEXT` as allowed; never interpreted; may repeat")
	flags.StringArrayVar(&c.mayNot, "may-not", nil, "record `TEXT` as forbidden; likewise")
	text("sealed", "record only the mandate's digest, and write its body to the new `FILE`")
	text("seller", "the seller's `NAME` in a commit; the seller's tape in dispute and pack")
	flags.StringArrayVar(&c.items, "item", nil, "one line of the order, as `SKU:QTY:PRICE`; may repeat")
	text("total", "the order's `AMOUNT`")
	mayBeEmpty("ship-to", "the address, as `TEXT`; only its digest is recorded")
	mayBeEmpty("buyer-ref", "the buyer's order number, as `TEXT`")
	text("mandate-digest", "the `DIGEST` of the mandate (the buyer's default: the deal's last)")
	flags.StringArrayVar(&c.sidecars, "mandate-sidecar", nil, "check the commit against the sealed mandate in `FILE`")
	mayBeEmpty("note", "`TEXT` that is recorded, but not compared")
	text("rail", "the `NAME` of the means of payment")
	text("reference", "the payment's reference, as `TEXT`")
	text("amount", "the `AMOUNT` paid")
	text("carrier", "the carrier's `NAME`")
	text("tracking", "the tracking number, as `TEXT`")
	text("proof", "the proof of delivery, as `TEXT`")
	mayBeEmpty("at", "the `TIME` of the shipment or delivery")
	text("reason", "why the deal is cancelled, as `TEXT`")
	text("buyer", "the buyer's `TAPE`")
	text("pins", "also hold the tapes against the pins in `FILE`")
	text("buyer-ns", "the buyer tape's namespace `NS` among the pins")
	text("seller-ns", "the seller tape's namespace `NS`")
	flags.BoolVar(&c.json, "json", false, "print the whole report as JSON")
	flags.BoolVar(&c.remote, "remote", false, "accepted for old scripts; sends nothing")
	text("claim", "first record a `CLAIM`: "+strings.Join(deal.Claims(), ", "))
	text("by", "the `PARTY` that makes the claim")
	mayBeEmpty("text", "the claim in that party's words, as `TEXT`")
	c.texts["out"] = flags.StringP("out", "o", "", "write the pack to `FOLDER` (default DEAL-ID)")
	return c
}

func (c *dealCommand) text(name string) string { return *c.texts[name] }

// optional returns nil for a flag that was not given.
func (c *dealCommand) optional(name string) *string {
	if !c.flags.Changed(name) {
		return nil
	}
	return c.texts[name]
}

func (c *dealCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		return verb.Outcome{}, verb.Usagef("say what to do")
	}
	forms := dealForms()
	i := slices.IndexFunc(forms, func(f dealForm) bool { return f.name == args[0] })
	if i < 0 {
		return verb.Outcome{}, verb.Usagef("%q is none of the forms below", args[0])
	}
	if fault := c.fault(forms[i], args[1:]); fault != "" {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf(`%s %s; see "arcaeon deal --help"`, args[0], fault))
	}
	outcome, err := forms[i].run(c, env, args[1])
	if _, refused := errors.AsType[deal.InputError](err); refused {
		err = verb.BadInput(err)
	}
	return outcome, err
}

// fault says what is wrong with a command line of this form, if anything.
func (c *dealCommand) fault(form dealForm, operands []string) string {
	var lacking, stray []string
	for name := range strings.FieldsSeq(form.needs) {
		if !c.flags.Changed(name) {
			lacking = append(lacking, "--"+name)
		}
	}
	allowed := strings.Fields(form.needs + " " + form.takes + " legacy-exit")
	c.flags.Visit(func(f *pflag.Flag) {
		if !slices.Contains(allowed, f.Name) {
			stray = append(stray, "--"+f.Name)
		}
	})
	switch {
	case len(stray) > 0:
		return "does not take " + strings.Join(stray, ", ")
	case len(lacking) > 0:
		return "needs " + strings.Join(lacking, ", ")
	case len(operands) == 1:
		return ""
	case slices.Contains(allowed, "deal"):
		return "takes one LEDGER; put a value with spaces in quotes"
	}
	return "takes one deal ID"
}
