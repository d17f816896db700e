package deal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/quote"
)

// page returns timeline.md. All that a party wrote goes through package quote.
func (r *Report) page() []byte {
	var page []byte
	add := func(format string, args ...any) { page = fmt.Appendf(page, format, args...) }
	list := func(heading string, lines []string) {
		if len(lines) > 0 {
			add("\n## %s\n\n", heading)
		}
		for _, line := range lines {
			add("- %s\n", quote.Markdown(line))
		}
	}
	add("%v\n\n# Deal %s\n\n%s\n\n## Timeline\n\n", r.Verdict, quote.Markdown(r.Deal), quote.Markdown(r.Summary))
	add("| Time | Party | Step | Row | Pinned |\n|---|---|---|---|---|\n")
	for _, e := range r.Timeline {
		remark := ""
		if e.AfterCancel != nil && *e.AfterCancel {
			remark = ", after a cancel"
		}
		add("| %s | %s | %s#%d%s | %d | %s |\n",
			quote.Markdown(text(e.TS, "none")), e.Party, e.Step, e.Ordinal, remark, e.Row, quote.Markdown(text(e.Pinned, "no")))
	}
	var findings, pins []string
	for _, f := range r.Findings {
		findings = append(findings, f.String())
	}
	for _, c := range r.Pins {
		pins = append(pins, fmt.Sprintf("%s tape, up to row %d, namespace %s, taken %s: %s",
			cmp.Or(c.Side, "neither"), c.Rows, text(c.Namespace, "not given"), cmp.Or(c.AsOf, "at no stated time"), c.Result))
	}
	if len(pins) == 0 {
		pins = []string{"No pin was checked."}
	}
	list("Position", r.Position)
	list("Findings", findings)
	list("Could not look", r.CouldNotLook)
	list("Warnings", r.Warnings)
	list("Pins", pins)
	list("Limits", r.Limits)
	add("\n## What this pack discloses\n\n`%s` and `%s` hold this deal's rows whole", buyerFile, sellerFile)
	if private := r.Disclosed(); private != "" {
		add(", with %s", private)
	}
	add(". They are extracts, so their chains need not verify alone.\n")
	add("\n## Repeat the check\n\nWith the whole tapes, in a POSIX shell:\n\n%s", quote.Fenced(r.dispute.command()))
	return page
}

// command returns the command line that checks d.
func (d Dispute) command() string {
	var flags string
	for _, flag := range [][2]string{
		{"buyer", d.Buyer}, {"seller", d.Seller}, {"pins", d.Pins}, {"buyer-ns", d.BuyerNamespace}, {"seller-ns", d.SellerNamespace},
	} {
		if flag[1] != "" {
			flags += " --" + flag[0] + " " + quote.Shell(flag[1])
		}
	}
	if strings.HasPrefix(d.Deal, "-") {
		return "arcaeon deal dispute" + flags + " -- " + quote.Shell(d.Deal)
	}
	return "arcaeon deal dispute " + quote.Shell(d.Deal) + flags
}
