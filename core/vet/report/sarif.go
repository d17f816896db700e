package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

type object = map[string]any

// SARIF writes a grade as a SARIF 2.1.0 log. Its URIs are relative to where the
// scan was run if the target's path is. What was unread is a notification, and
// makes the invocation unsuccessful.
func SARIF(w io.Writer, g *vet.TargetGrade) error {
	s := sarif{g: g, checks: vet.Checks(), seen: map[[sha256.Size]byte]int{}, hashes: map[string][sha256.Size]byte{}}
	results := []object{}
	for _, f := range g.Findings {
		if f.Check != finding.Parse {
			results = append(results, s.result(f, []object{}))
		}
	}
	for _, f := range g.Suppressed {
		results = append(results, s.result(f.Finding, []object{{"kind": "inSource", "justification": f.Reason}}))
	}
	return JSON(w, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":    object{"driver": object{"name": "arcaeon vet", "version": g.ToolVersion, "rules": s.rules()}},
			"results": results,
			"invocations": []object{{
				"executionSuccessful": g.Gap == nil, "exitCode": g.Outcome().ExitCode(), "toolExecutionNotifications": s.notifications(),
			}},
			"properties": object{
				"verdict": g.Verdict, "source_sha256": g.SourceSHA256, "battery_digest": g.BatteryDigest,
				"handler_count": g.HandlerCount, "suppressed_count": g.SuppressedCount, "blind_spots": g.BlindSpots,
			},
		}},
	})
}

type sarif struct {
	g      *vet.TargetGrade
	checks []finding.Check
	hashes map[string][sha256.Size]byte // of the lines with findings, which can be long
	seen   map[[sha256.Size]byte]int
}

func (s sarif) rules() (rules []object) {
	for _, check := range s.checks {
		r := ruleOf(check)
		// Code scanning ranks by a rule's score if it has one, and so would call a
		// low finding high. Without one it goes by each result's level.
		rules = append(rules, object{
			"id": check, "shortDescription": message(r.title), "fullDescription": message(r.title + ". " + r.help), "help": message(r.help),
			"defaultConfiguration": object{"level": level(r.worst)},
			"properties":           object{"tags": []string{"security", fmt.Sprintf("external/cwe/cwe-%03d", r.cwe)}},
		})
	}
	return rules
}

func (s sarif) result(f finding.Finding, suppressions []object) object {
	text := f.Detail
	if f.Fix != "" {
		text = strings.TrimSuffix(text, ".") + ". Fix: " + f.Fix
	}
	result := object{
		"ruleId": f.Check, "ruleIndex": slices.Index(s.checks, f.Check), "level": level(f.Severity), "message": message(text),
		"locations": []object{s.location(f.File, f.Line, 0)}, "suppressions": suppressions,
		"partialFingerprints": object{"sinkLine/v1": s.fingerprint(f)}, "properties": object{"severity": f.Severity},
	}
	if len(f.Via) > 0 {
		var way []object
		for _, step := range steps(f) {
			at := s.location(step.File, step.Line, 0)
			if step.Note != "" {
				at["message"] = message(step.Note)
			}
			way = append(way, object{"location": at})
		}
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": way}}}}
	}
	return result
}

// fingerprint names a finding by its line's text, so that it survives edits above.
func (s sarif) fingerprint(f finding.Finding) string {
	at := locate(s.g, f.File, f.Line)
	if _, known := s.hashes[at]; !known {
		s.hashes[at] = sha256.Sum256([]byte(s.g.Line(f.File, f.Line)))
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%s %q %x", f.Check, f.File, s.hashes[at]))
	s.seen[hash]++
	return fmt.Sprintf("%x:%d", hash[:8], s.seen[hash])
}

func (s sarif) notifications() []object {
	all := []object{}
	if s.g.Gap != nil {
		all = append(all, object{"level": "error", "message": message(GapWord(s.g.Outcome()) + ": " + s.g.Detail)})
	}
	for _, u := range s.g.Unread {
		all = append(all, object{"level": "error", "message": message("Unread: " + u.Reason), "locations": []object{s.location(u.File, u.Line, u.EndLine)}})
	}
	for _, u := range s.g.Unheeded {
		all = append(all, object{"level": "warning", "message": message(u.Reason), "locations": []object{s.location(u.File, u.Line, 0)}})
	}
	return all
}

func (s sarif) location(file string, line, endLine int) object {
	physical := object{"artifactLocation": object{"uri": uri(path.Join(s.g.Folder, file))}}
	if line > 0 {
		region := object{"startLine": line}
		if endLine > line {
			region["endLine"] = endLine
		}
		physical["region"] = region
	}
	return object{"physicalLocation": physical}
}

func uri(name string) string {
	if filepath.IsAbs(name) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(name, "/")}).String()
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A") // or it would read as a scheme
	}
	return strings.Join(parts, "/")
}

// message keeps text of the source from reading as one of SARIF's links or placeholders.
func message(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func level(s finding.Severity) string {
	switch s {
	case finding.High:
		return "error"
	case finding.Medium:
		return "warning"
	case finding.Low, finding.Info:
	}
	return "note"
}
