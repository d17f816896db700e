package receipt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Exhibit words a receipt for people. Whatever the receipt holds, it cannot
// start a line of the text or put a control character in it.
//
// The body digest is checked, and nothing else. If it does not match, the error
// is a [verdict.Refusal] and there is no text.
func Exhibit(text []byte) (string, error) { return exhibitOf(new(canon.Doc), text) }

// ExhibitFile is [Exhibit] for a file.
func ExhibitFile(path string) (string, error) {
	text, err := durable.ReadText(path, MaxSize)
	if err != nil {
		return "", err
	}
	exhibit, err := Exhibit(text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return exhibit, nil
}

func exhibitOf(doc *canon.Doc, text []byte) (string, error) {
	if _, err := parseReceipt(doc, text); err != nil {
		return "", err
	}
	root := doc.Root()
	if fault := digestFault(root); fault != "" {
		return "", verdict.Refusal("BROKEN: " + fault)
	}
	if doc.Flaws()&canon.LossyNumber != 0 {
		return "", errors.New(lossyNumber)
	}
	var p page
	scope, extra := root.Get("scope"), root.Get("extra")
	p.line("ARCAEON RECEIPT: %s", shown(root.Get("kind")))
	p.line("Issued at: %s", shown(root.Get("issued_at")))
	switch transport := extra.Get("transport"); {
	case transport.Text() == "fixture":
		p.line("Transport: fixture (a saved reply was replayed, and no service was asked)")
	case !transport.Unset():
		p.line("Transport: %s", shown(transport))
	}
	p.list("What this proves", scope.Get("proves"))
	p.list("What this does not prove", scope.Get("does_not_prove"))
	if method := shown(scope.Get("method")); method != "" {
		p.line("\nMethod: %s", method)
	}
	p.members("Subject", root.Get("subject"))
	p.checks(root.Get("checks"), root.Get("kind").Text() == "citation-existence")
	p.members("Further details", extra, "transport")
	p.line("\nBody digest: %s", shown(root.Get("body_digest")))
	p.line("\nThe digest matches the text above. The rest is the receipt's own word:\ncheck it with \"arcaeon receipt verify\".")
	p.claim("Ledger", root.Get("ledger"), "path", "namespace", "rows", "chain")
	p.claim("Witness", root.Get("witness"), "status", "kind", "url", "independence", "error")
	p.claim("Anchor", root.Get("anchor"), "status", "kind", "reason")
	if signature := root.Get("attestation_signature"); !signature.Unset() {
		p.claim("Signature", signature, "algorithm", "value")
	}
	return p.String(), nil
}

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) list(heading string, list canon.Value) {
	p.line("\n%s:", heading)
	if list.Kind() != canon.Array && !list.Unset() {
		p.line("  - %s", shown(list))
	}
	for item := range list.Items() {
		p.line("  - %s", shown(item))
	}
}

func (p *page) members(heading string, object canon.Value, omit ...string) {
	if object.Kind() != canon.Object && !object.Unset() {
		p.line("\n%s: %s", heading, shown(object))
	}
	for key, value := range object.Members() {
		if slices.Contains(omit, key) {
			continue
		}
		if heading != "" {
			p.line("\n%s:", heading)
			heading = ""
		}
		p.line("  %s: %s", word(key), shown(value))
	}
}

func (p *page) checks(checks canon.Value, cites bool) {
	p.line("\nChecks:")
	n := 0
	for check := range checks.Items() {
		n++
		p.line("  %d. %s", n, checkLine(check, cites))
	}
	if checks.Kind() != canon.Array && !checks.Unset() {
		p.line("  %s", shown(checks))
	} else if n == 0 {
		p.line("  (none)")
	}
}

// checkLine words a check. Only those of a citation receipt (cites) are abridged.
func checkLine(check canon.Value, cites bool) string {
	var parts []string
	status, citation := check.Get("status"), check.Get("citation")
	switch {
	case check.Kind() != canon.Object:
		return shown(check)
	case cites && status.Kind() == canon.String && citation.Kind() == canon.String:
		parts = append(parts, "["+word(status.Text())+"]", visible(citation.Text()))
		for _, key := range []string{"detail", "adherence", "remediation"} {
			if wording(check.Get(key)) != "" && !check.Get(key).Unset() {
				parts = append(parts, pair(key, check.Get(key)))
			}
		}
		for cluster := range check.Get("clusters").Items() {
			parts = append(parts, pair("case", cluster.Get("case_name")))
		}
	default:
		for key, value := range check.Members() {
			if key == "ballot" && value.Kind() == canon.Object && has(check, "ballot_digest") {
				parts = append(parts, "score="+word(Score(value)))
			} else if !value.Unset() {
				parts = append(parts, pair(key, value))
			}
		}
	}
	return strings.Join(parts, "  ")
}

func (p *page) claim(name string, block canon.Value, keys ...string) {
	var parts []string
	for _, key := range keys {
		if value := block.Get(key); !value.Unset() {
			parts = append(parts, pair(key, value))
		}
	}
	if len(parts) == 0 {
		parts = []string{"none"}
	}
	p.line("%s (claimed): %s", name, strings.Join(parts, "  "))
}

// pair returns key=value, in which no text can pass for another pair.
func pair(key string, value canon.Value) string {
	if value.Kind() == canon.String {
		return word(key) + "=" + word(value.Text())
	}
	return word(key) + "=" + shown(value)
}

func shown(v canon.Value) string { return visible(wording(v)) }

// Score returns the score that a ballot states: its "overall"'s "score", its
// "score" or its "seq_pct".
func Score(ballot canon.Value) string {
	for _, score := range []canon.Value{ballot.Get("overall").Get("score"), ballot.Get("score"), ballot.Get("seq_pct")} {
		if !score.Unset() {
			return wording(score)
		}
	}
	return "(no score field)"
}
