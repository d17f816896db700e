package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// vetPrefix starts the names of the tools in "vet serve", and in the audit ledger.
const vetPrefix = "mcp_vet_"

// vetTools returns the tools that run the host's vet, under names with a prefix.
func vetTools(prefix string) []tool {
	return []tool{
		{
			name: prefix + "audit_verify", readOnly: true,
			description: "Verifies the audit ledger, in which every scan and grade is noted." +
				" ok is true if every row was checked, false if one is broken, and null if the check is incomplete.",
			parameters: []parameter{{"path", optionalString, "Another ledger, under the scan root."}},
			output:     objectWith("enabled", "ledger", "ok", "rows"),
			run:        auditVerify,
		},
		sourceTool(prefix, "grade", "Grades one source file of an MCP server: its findings, the checks that ran, their blind spots and the file's hash.",
			objectWith("source_sha256", "checks_run", "findings", "blind_spots", "verdict"), (*grade).whole),
		sourceTool(prefix, "scan", "Lists the flaws in one source file of an MCP server, such as a tool argument that reaches a shell.",
			schemaOf[list[finding.Finding]], (*grade).findings),
	}
}

func objectWith(keys ...string) func() (*jsonschema.Schema, error) {
	return func() (*jsonschema.Schema, error) {
		return &jsonschema.Schema{Type: "object", Required: keys}, nil
	}
}

// sourceTool returns a tool that grades a file, and records that it did. present
// gives the result, and the verdict for the record.
func sourceTool(prefix, name, description string, output func() (*jsonschema.Schema, error), present func(*grade) (any, string)) tool {
	return tool{
		name: prefix + name, readOnly: true, output: output,
		description: description + " The file is read, never run. COULD NOT LOOK means that it was not fully checked," +
			" and no result shows that a server is safe.",
		parameters: []parameter{{"path", canon.String, "One Python, TypeScript or JavaScript file under the scan root."}},
		run: func(ctx context.Context, s *server, args canon.Value) (result any, err error) {
			path, row := args.Get("path").Text(), vetRow{Tool: vetPrefix + name}
			g, err := s.grade(ctx, path)
			if err == nil {
				row.Source, row.Findings, row.Verdict = &g.Source, new(len(g.Findings)), new("")
				if result, *row.Verdict = present(g); g.incomplete {
					*row.Verdict = verdict.CouldNotLook.String()
				}
			}
			return result, s.recordVet(row, path, err)
		},
		refused: func(s *server, args canon.Value, why error) error {
			return s.recordVet(vetRow{Tool: vetPrefix + name}, args.Get("path").Text(), why)
		},
	}
}

// A grade is the host's file grade.
type grade struct {
	Target     string            `json:"target"`
	Source     string            `json:"source_sha256"`
	Findings   []finding.Finding `json:"findings"`
	Suppressed []finding.Finding `json:"suppressed"`
	Verdict    string            `json:"verdict"`
	Gap        string            `json:"reason"` // why the file was not fully checked, if it was not

	text       json.RawMessage
	incomplete bool // and nothing is high
}

func (s *server) grade(ctx context.Context, given string) (*grade, error) {
	path, err := s.source(given)
	if err != nil {
		return nil, err
	}
	g := &grade{Findings: []finding.Finding{}}
	if g.text, g.incomplete, err = s.vet(ctx, "grade", path); err != nil {
		return nil, err
	}
	return g, json.Unmarshal(g.text, g)
}

// whole presents the grade as "vet grade" prints it.
func (g *grade) whole() (any, string) { return g.text, g.Verdict }

// findings presents the list, which is never empty for a file that was not checked.
func (g *grade) findings() (any, string) {
	found := g.Findings
	if g.incomplete || g.Gap != "" {
		i := slices.IndexFunc(found, func(f finding.Finding) bool { return f.Check == finding.Parse })
		if i < 0 {
			i, found = len(found), append(found, finding.Finding{Check: finding.Parse, Severity: finding.Info, File: g.Target})
		}
		found[i].Detail = fmt.Sprintf("%v: %s", verdict.CouldNotLook, g.Gap)
	}
	// The comment was written by the file's author, who may not be the one asking.
	for _, f := range g.Suppressed {
		f.Severity, f.Detail = finding.Info, fmt.Sprintf("a comment in the file suppresses this %s finding: %s", f.Severity, f.Detail)
		found = append(found, f)
	}
	for _, severity := range []finding.Severity{finding.High, finding.Medium, finding.Low} {
		if slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Severity == severity }) {
			return list[finding.Finding]{found}, string(severity) + "-severity findings"
		}
	}
	return list[finding.Finding]{found}, "no findings in the checked classes"
}

func auditVerify(ctx context.Context, s *server, args canon.Value) (any, error) {
	path, err := s.ledgerAt(args.Get("path").Text())
	if err != nil {
		return nil, err
	}
	report, _, err := s.vet(ctx, "audit-verify", path)
	return report, err
}

// vet runs a subcommand of the host's vet on a path, and returns its report.
func (s *server) vet(ctx context.Context, subcommand, path string) (report json.RawMessage, incomplete bool, err error) {
	ran, err := s.host.Run(ctx, nil, "vet", subcommand, "--", path)
	if err != nil {
		return nil, false, err
	}
	if ran.Exit == verdict.ExitUsage || !json.Valid(ran.Stdout) {
		said := strings.TrimSpace(strings.ReplaceAll(string(ran.Stderr), "arcaeon vet: ", ""))
		return nil, false, errors.New("vet gave no report: " + said)
	}
	return ran.Stdout, ran.Exit == verdict.ExitCouldNotLook, nil
}
