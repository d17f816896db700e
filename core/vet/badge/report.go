// Package badge sums up a target grade of vet as a report and a card. All that
// they say of a scan comes from the grade, so that its signature covers them.
package badge

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// A Report is what "badge" prints under the card.
type Report struct {
	Tool           string          `json:"tool"`
	ToolVersion    string          `json:"tool_version"`
	Target         string          `json:"target"`
	Verdict        string          `json:"verdict"`
	ChecksRun      []finding.Check `json:"checks_run"`
	Files          []string        `json:"files_scanned"`
	FileCount      int             `json:"files_scanned_count"`
	Pruned         int             `json:"fixture_test_files_pruned"`
	Result         string          `json:"result"`
	Counts         Counts          `json:"findings_by_severity"`
	RecordStatic   string          `json:"record_static"`
	RecordDynamic  string          `json:"record_dynamic"`
	ArtifactDigest string          `json:"artifact_digest"`
	BatteryDigest  string          `json:"battery_digest"`
	ScannedAt      string          `json:"scanned_at"`
	Fixtures       fixtures        `json:"fixture_coverage"`
	OriginNote     string          `json:"origin_note"`
	Disclaimer     string          `json:"not_a_certification"`
	Receipt        Receipt         `json:"receipt"`
	Sealing        *Sealing        `json:"sealed_scan,omitempty"`

	Incomplete string `json:"incomplete,omitempty"` // why, if the scan is
	Suppressed int    `json:"suppressed,omitempty"` // findings that a comment turned off
	// Grade is what was signed. It names each flaw, so an unsigned report lacks it.
	Grade json.RawMessage `json:"grade,omitempty"`
}

// Counts are the findings of each severity.
type Counts struct {
	High   int `json:"high,omitempty"`
	Medium int `json:"medium,omitempty"`
	Low    int `json:"low,omitempty"`
	Info   int `json:"info,omitempty"`
}

type severityCount struct {
	severity finding.Severity
	count    *int
}

func (c *Counts) each() []severityCount {
	return []severityCount{{finding.High, &c.High}, {finding.Medium, &c.Medium}, {finding.Low, &c.Low}, {finding.Info, &c.Info}}
}

// fixtures would count the checker's own test cases, if they came with it.
type fixtures struct {
	Available bool                           `json:"available"`
	Root      *string                        `json:"root"`
	Note      string                         `json:"note"`
	Files     []string                       `json:"files"`
	PerCheck  map[finding.Check]fixtureCount `json:"per_check"`
}

type fixtureCount struct {
	MustHit  int `json:"must_hit"`
	MustMiss int `json:"must_miss"`
}

// SealOp is the "op" of a row of sealed scans.
const SealOp = "mcp_vet_sealed_scan"

// A Sealing is what came of an attempt to seal a scan.
type Sealing struct {
	Sealed      bool           `json:"sealed"`
	Reason      string         `json:"reason,omitempty"`
	AppendError string         `json:"append_error,omitempty"`
	Namespace   string         `json:"namespace,omitempty"`
	Head        *Head          `json:"ledger_head,omitempty"`
	Pin         json.Marshaler `json:"pin,omitempty"` // the witness's reply
	Signed      string         `json:"signed"`
}

// A Head is the end of the ledger of sealed scans.
type Head struct {
	Rows  int64  `json:"rows"`
	Chain string `json:"chain"`
}

// New returns the unsigned report of a scan that was made at a given time.
func New(g *Grade, at time.Time) *Report {
	r := &Report{
		Tool: "mcp-vet", ToolVersion: g.ToolVersion, Target: g.Target, Verdict: g.Verdict,
		ChecksRun: append([]finding.Check{}, g.ChecksRun...), Files: append([]string{}, g.Files...), FileCount: len(g.Files),
		Pruned: g.Pruned, RecordStatic: "static: " + g.record(), RecordDynamic: "runtime: not observed (the server was not run)",
		ArtifactDigest: g.SourceSHA256, BatteryDigest: g.BatteryDigest, ScannedAt: timeText(at),
		Fixtures: fixtures{
			Note:  "The checker's test cases are in its source tree, and are not counted here.",
			Files: []string{}, PerCheck: map[finding.Check]fixtureCount{},
		},
		OriginNote: "Whoever ran the scan made this report. artifact_digest names the bytes that were read, not where they came from.",
		Disclaimer: "An automatic scan for the listed classes of flaw. Nobody reviewed the server, and a scan that finds nothing does not show that nothing is there.",
		Receipt:    Unsigned("not requested"),
		Incomplete: g.incomplete(), Suppressed: g.Suppressed,
	}
	for _, check := range g.ChecksRun {
		r.Fixtures.PerCheck[check] = fixtureCount{}
	}
	var counts []string
	for _, n := range r.Counts.each() {
		for _, f := range g.Findings {
			if f.Severity == n.severity {
				*n.count++
			}
		}
		if *n.count > 0 {
			counts = append(counts, fmt.Sprint(*n.count, " ", n.severity))
		}
	}
	if r.Result = g.Verdict; counts != nil {
		r.Result += " (" + strings.Join(counts, ", ") + ")"
	}
	return r
}

// Ungraded reports whether there was no file to grade.
func (r *Report) Ungraded() bool { return r.Verdict == verdict.NoGradeableFiles.String() }

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339) }
