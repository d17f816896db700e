package verbs

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/receipt/ballot"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptBallot = receiptCommand{
	name:  "ballot",
	usage: []string{"FILE --trainee NAME --scenario NAME", "--roster CSV [--scenario NAME] [--out-dir FOLDER]"},
	help: `"ballot" issues a receipt for a grader's result, a JSON object. With --roster it
issues one for each row of a spreadsheet with the columns trainee and
ballot_path, or none if any row is bad.`,
	shared: issuingFlags + " out-dir",
	setup: func(flags *pflag.FlagSet, f *receiptFlags) verb.Run {
		c := &ballotCommand{receiptFlags: f}
		c.roster = textFlag(flags, "roster", "issue a receipt for each row of `CSV`")
		c.trainee = textFlag(flags, "trainee", "the `NAME` of who was graded")
		c.scenario = textFlag(flags, "scenario", "the `NAME` of what they were graded on")
		c.timestamp = textFlag(flags, "timestamp", "the `TIME` of grading, with its zone; it is the time of issue too")
		flags.StringVar(&c.given.Grader, "grader", "", "the `NAME` of the grader")
		flags.StringVar(&c.given.Issuer, "issuer", "", "the `NAME` of who issues the ballot")
		flags.StringVar(&c.given.Cohort, "cohort", "", "the `NAME` of the trainee's class")
		return c.run
	},
}

type ballotCommand struct {
	*receiptFlags
	roster, trainee, scenario, timestamp *string
	given                                ballot.Ballot
}

func (c *ballotCommand) run(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	c.given.Trainee, c.given.Scenario = *c.trainee, *c.scenario
	if *c.timestamp != "" {
		if c.given.Timestamp, err = receipt.ParseTime(*c.timestamp); err != nil {
			return outcome, verb.BadInput(err)
		}
	}
	switch {
	case *c.roster != "" && (len(args) > 0 || *c.trainee != ""):
		return outcome, verb.Usagef("--roster names the trainees and their ballots; give no FILE or --trainee beside it")
	case *c.roster != "" && *c.out+*c.exhibit != "":
		return outcome, verb.Usagef("--roster writes many files; give --out-dir in place of --out and --exhibit")
	case *c.roster != "":
		return c.issueRoster(env)
	case len(args) != 1:
		return outcome, verb.Usagef("give one ballot FILE, or --roster CSV")
	case *c.trainee == "" || *c.scenario == "":
		return outcome, verb.Usagef("give both --trainee and --scenario")
	case *c.outDir != "":
		return outcome, verb.Usagef("--out-dir goes with --roster; give --out FILE for one ballot")
	}
	return c.issueFile(env, args[0])
}

func (c *ballotCommand) issueFile(env *verb.Env, path string) (outcome verb.Outcome, err error) {
	if c.given.Result, err = ballot.ReadResult(path); err != nil {
		return outcome, err
	}
	body, err := c.given.Body()
	if err != nil {
		return outcome, verb.BadInput(err)
	}
	issuer, err := c.issuer(env, ballot.Kind, path)
	if err != nil {
		return outcome, err
	}
	return issueOne(env, issuer, c.order(path, body))
}

func (c *ballotCommand) issueRoster(env *verb.Env) (verb.Outcome, error) {
	roster, err := ballot.ReadRoster(*c.roster, c.given)
	if err != nil {
		return verb.Outcome{}, badRoster(env, *c.roster, err)
	}
	orders, err := roster.Orders(cmp.Or(*c.outDir, "."))
	if err != nil {
		return verb.Outcome{}, verb.BadInput(err)
	}
	inputs := []string{*c.roster}
	for _, entry := range roster.Entries {
		inputs = append(inputs, entry.Path)
	}
	issuer, err := c.issuer(env, ballot.Kind, inputs...)
	if err != nil {
		return verb.Outcome{}, err
	}
	if len(roster.Ignored) > 0 {
		env.Notef("these columns were not used: %s", strings.Join(roster.Ignored, ", "))
	}
	issued, outcome, err := issueAll(env, issuer, orders)
	if err != nil {
		return outcome, err
	}
	parts := []string{fmt.Sprintf("%d ballot receipts issued", len(orders))}
	if len(orders) == 1 {
		parts[0] = "1 ballot receipt issued"
	}
	for _, label := range [][2]string{{"cohort", c.given.Cohort}, {"issuer", c.given.Issuer}} {
		if value := strings.TrimSpace(label[1]); value != "" {
			parts = append(parts, label[0]+"="+quote.Visible(value))
		}
	}
	fmt.Fprintln(env.Stdout, strings.Join(append(parts, issuedLine(issuer, issued)), " | "))
	return outcome, nil
}

// badRoster prints each bad row on a line of its own.
func badRoster(env *verb.Env, path string, err error) error {
	rows, ok := errors.AsType[ballot.RowErrors](err)
	if !ok {
		return badFile(err)
	}
	for _, row := range rows {
		fmt.Fprintln(env.Stderr, "error:", quote.Visible(row.Error()))
	}
	return verb.BadInput(fmt.Errorf("nothing was issued; correct %s and run this again", path))
}
