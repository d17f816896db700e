package badge

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// A Grade is as much of a target grade as a badge shows. It is read from JSON,
// so that the maker of a badge and its checker start from the same text, and the
// checker needs none of the analysis.
type Grade struct {
	ToolVersion  string          `json:"tool_version"`
	Target       string          `json:"target"`
	SourceSHA256 string          `json:"source_sha256"`
	Files        []string        `json:"files_scanned"`
	ChecksRun    []finding.Check `json:"checks_run"`
	Verdict      string          `json:"verdict"`
	Findings     []struct {
		Severity finding.Severity `json:"severity"`
	} `json:"findings"`

	// The Python release's grades lack the rest.
	BatteryDigest string `json:"battery_digest"`
	Pruned        int    `json:"files_pruned"`
	Handlers      int    `json:"handler_count"`
	Suppressed    int    `json:"suppressed_count"`
	Record        struct {
		Gates *finding.Gates `json:"gates"`
	} `json:"record_static"`
	Unread []struct {
		File string `json:"file"`
	} `json:"unread"`
	Unfinished []string       `json:"unfinished"`
	Gap        verdict.Reason `json:"reason_word"`
}

// ParseGrade reads a target grade.
func ParseGrade(text []byte) (*Grade, error) {
	g := new(Grade)
	return g, json.Unmarshal(text, g)
}

// record says how far the source shows a record of the server's calls.
func (g *Grade) record() string {
	gates := g.Record.Gates
	switch {
	case gates == nil:
		return "not assessed (no entry point with handlers)"
	case !gates.Presence:
		return "no record of calls found (0 of 4 gates)"
	}
	met, lack := 1, ""
	for _, gate := range []struct {
		met  bool
		lack string
	}{{gates.Completeness, "fields are missing"}, {gates.TamperEvidence, "edits would not show"}, {gates.Reconstructability, "nothing verifies it"}} {
		if gate.met {
			met++
		} else if lack == "" {
			lack = ", " + gate.lack
		}
	}
	return fmt.Sprintf("recorded%s (%d of 4 gates)", lack, met)
}

// incomplete says in a few words what the scan left out, or returns "".
func (g *Grade) incomplete() string {
	if g.Gap == "" {
		return ""
	}
	var causes []string
	unread := map[string]bool{}
	for _, u := range g.Unread {
		unread[u.File] = true
	}
	if len(unread) > 0 {
		causes = append(causes, counted(len(unread), "file")+" not fully read")
	}
	if len(g.Unfinished) > 0 {
		causes = append(causes, "analysis cut short")
	}
	switch {
	case g.Gap == verdict.ReasonEmpty:
		causes = append(causes, "no source file")
	case g.Handlers == 0 && g.Gap != verdict.ReasonUnreadable:
		causes = append(causes, "no handler recognised")
	case causes == nil:
		causes = append(causes, string(g.Gap))
	}
	return strings.Join(causes, ", ")
}
