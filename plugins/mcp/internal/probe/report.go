package probe

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// Check is the one check that a probe runs.
const Check finding.Check = "param-binding-liveness"

// A Report is what a probe saw. None of its text holds a credential of the
// server's command line.
type Report struct {
	Kind        string            `json:"kind"`
	Tool        string            `json:"tool"`
	ToolVersion string            `json:"tool_version"`
	ObservedAt  string            `json:"observed_at"`
	Command     []string          `json:"server_command"`
	Connected   bool              `json:"connected"`
	Listed      int               `json:"tools_listed"`
	Probed      int               `json:"tools_probed"`
	Calls       int               `json:"calls_made"`
	Cap         int               `json:"call_cap"`
	CapHit      bool              `json:"cap_hit"`
	Findings    []finding.Finding `json:"findings"`
	BlindSpots  []BlindSpot       `json:"blind_spots"`
	ChecksRun   []finding.Check   `json:"dynamic_checks_run"`
	Sites       string            `json:"site_convention"`
	Scope       string            `json:"scope_note"`
	Disclaimer  string            `json:"not_a_certification"`

	// Failure says why the probe is not Connected.
	Failure string `json:"-"`
	// cutShort is set if a test that was due got no answer.
	cutShort bool
}

// A BlindSpot is something that was not tested. Tool is empty if it concerns
// the whole server.
type BlindSpot struct {
	Tool   string `json:"tool"`
	Reason string `json:"reason"`
}

// Outcome is Broken for a high finding, and CouldNotLook if no tool was tested
// or the tests were cut short.
func (r *Report) Outcome() verdict.Verdict {
	switch {
	case r.count(finding.High) > 0:
		return verdict.Broken
	case r.Probed == 0 || r.cutShort:
		return verdict.CouldNotLook
	}
	return verdict.Verified
}

func (r *Report) count(severity finding.Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Summary spells the report for a terminal, which the server's text cannot drive.
func (r *Report) Summary() string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&out, visible(fmt.Sprintf(format, args...))) }
	line("probe of %s", strings.Join(r.Command, " "))
	for _, f := range r.Findings {
		line("[%s] %s @ %s — %s", f.Severity, f.Check, f.File, f.Detail)
	}
	for _, spot := range r.BlindSpots {
		if spot.Tool == "" {
			line("not tested: %s", spot.Reason)
		} else {
			line("not tested: %s: %s", spot.Tool, spot.Reason)
		}
	}
	line("%d tool(s) listed, %d probed, %d not; %d of at most %d calls; %d finding(s)",
		r.Listed, r.Probed, r.Listed-r.Probed, r.Calls, r.Cap, len(r.Findings))
	switch {
	case r.Outcome() != verdict.CouldNotLook:
	case !r.Connected:
		line("%v: not connected", verdict.CouldNotLook)
	case r.CapHit:
		line("%v: the call cap was reached; raise --max-calls", verdict.CouldNotLook)
	case r.Probed == 0:
		line("%v: no tool could be tested", verdict.CouldNotLook)
	default:
		line("%v: some tests got no answer", verdict.CouldNotLook)
	}
	return out.String()
}

// visible spells out control codes, line breaks and direction overrides.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
