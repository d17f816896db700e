package verbs

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/deal"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (c *dealCommand) request(env *verb.Env, id string) (deal.Dispute, error) {
	d := deal.Dispute{
		Deal: id, Buyer: c.text("buyer"), Seller: c.text("seller"),
		Pins: c.text("pins"), BuyerNamespace: c.text("buyer-ns"), SellerNamespace: c.text("seller-ns"),
	}
	if d.Pins == "" && d.BuyerNamespace+d.SellerNamespace != "" {
		env.Notef("warning: a namespace does nothing without --pins FILE")
	}
	return d, deal.ValidateID(id)
}

func (c *dealCommand) dispute(env *verb.Env, id string) (verb.Outcome, error) {
	d, err := c.request(env, id)
	if err == nil {
		err = c.claim(env, d)
	}
	if err != nil {
		return verb.Outcome{}, err
	}
	if c.remote {
		env.Notef("--remote sends nothing; the tapes are compared here")
	}
	r := deal.Check(d)
	if c.json {
		return verb.Outcome{Verdict: r.Verdict}, env.PrintJSON(r)
	}
	out := bufio.NewWriter(env.Stdout)
	fmt.Fprintln(out, quote.Visible(r.Summary))
	for _, line := range r.Position {
		fmt.Fprintln(out, " ", quote.Visible(line))
	}
	err = out.Flush()
	noteDealWarnings(env, r)
	return verb.Outcome{Verdict: r.Verdict}, err
}

func noteDealWarnings(env *verb.Env, r *deal.Report) {
	// The summary has room for one finding or, failing that, one gap.
	findings, gaps := r.Findings, r.CouldNotLook
	if len(findings) > 0 {
		findings = findings[1:]
	} else if len(gaps) > 0 {
		gaps = gaps[1:]
	}
	for _, finding := range findings {
		env.Notef("also %v", finding)
	}
	for _, gap := range gaps {
		env.Notef("also %v: %s", verdict.CouldNotLook, gap)
	}
	for _, warning := range r.Warnings {
		env.Notef("warning: %s", warning)
	}
}

// claim records the claim, if there is one.
func (c *dealCommand) claim(env *verb.Env, d deal.Dispute) error {
	claim, by := c.text("claim"), deal.Party(c.text("by"))
	if claim == "" && by == "" && c.text("text") == "" {
		return nil
	} else if claim == "" || by == "" {
		return verb.BadInput(errors.New("a claim needs both --claim CLAIM and --by buyer|seller"))
	}
	path := d.Buyer
	if by == deal.Seller {
		path = d.Seller
	}
	_, err := dealWriter(env, path, d.Deal, by).Claim(claim, c.text("text"))
	return writeError(err)
}

func (c *dealCommand) pack(env *verb.Env, id string) (verb.Outcome, error) {
	d, err := c.request(env, id)
	if err != nil {
		return verb.Outcome{}, err
	}
	r, folder := deal.Check(d), cmp.Or(c.text("out"), deal.PackName(id))
	if err := r.Pack(folder); wrongPath(err) {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("cannot write the pack: %w; check the folder and its permissions", err))
	} else if err != nil {
		return verb.Outcome{}, err
	}
	fmt.Fprintf(env.Stdout, "%s\npack written to %s\n", quote.Visible(r.Summary), quote.Visible(folder))
	noteDealWarnings(env, r)
	for _, path := range r.SetAside {
		env.Notef("warning: the earlier pack had rows that the tape no longer gives; they are kept, whole, in %s", path)
	}
	if private := r.Disclosed(); private != "" {
		env.Notef("the pack discloses %s", private)
	}
	return verb.Outcome{Verdict: r.Verdict}, nil
}

func (c *dealCommand) show(env *verb.Env, path string) (verb.Outcome, error) {
	rows, report, err := deal.Rows(path, c.text("deal"))
	if report != nil && report.Err == nil {
		if report.FirstBreak != nil {
			env.Notef("warning: the tape does not verify (%v), so its rows may have been changed", report.FirstBreak)
		} else if report.Gap != nil && report.Reason == verdict.ReasonBounded {
			env.Notef("warning: not all of the tape could be verified: %s", report.Detail)
		}
	}
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		fmt.Fprintln(env.Stdout, quote.Visible(fmt.Sprintf("%v: %s: %s", verdict.CouldNotLook, path, gap.Detail)))
		return verb.Outcome{}, nil
	} else if err != nil {
		return verb.Outcome{}, err
	}
	out := bufio.NewWriter(env.Stdout)
	var doc canon.Doc
	for _, row := range rows {
		if err := doc.Parse(row); err != nil {
			return verb.Outcome{}, err
		}
		fmt.Fprintf(out, "%s\n", dealLine.Append(nil, doc.Root()))
	}
	return verb.Done, out.Flush()
}
