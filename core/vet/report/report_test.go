package report

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const hostile = "é\x1b[2J\u009b\u202e\U000e0041\x7f\nHIGH"

func TestNoFormatDrivesATerminal(t *testing.T) {
	f := finding.Finding{
		Check: finding.SSRF, Severity: finding.Low, File: hostile, Line: 1, Detail: strings.Repeat("a HIGH ", 50) + hostile, Fix: hostile,
		Via: []finding.Step{{File: hostile, Line: 2, Note: hostile}},
	}
	scope := vet.Scope{
		Handlers: []vet.Handler{{Name: hostile}}, Suppressed: []vet.Suppressed{{Finding: f, Reason: hostile}},
		Unread: []vet.Unread{{File: hostile, Reason: hostile}}, Unheeded: []vet.Unheeded{{File: hostile}},
	}
	g := &vet.TargetGrade{Findings: []finding.Finding{f}, Scope: scope}
	var out strings.Builder
	for _, err := range []error{
		Text(&out, g, Style{}), SARIF(&out, g), JSON(&out, g), Lines(&out, &vet.FileGrade{Findings: g.Findings, Scope: scope}, Style{}),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.SplitSeq(out.String(), "\n") {
		if strings.HasPrefix(line, "HIGH") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Errorf("printed %q", line)
		}
	}
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	var out strings.Builder
	var back []string
	if err := JSON(&out, []string{hostile}); err != nil || json.Unmarshal([]byte(out.String()), &back) != nil || back[0] != hostile {
		t.Errorf("%v: %s", err, &out)
	}
	if !strings.HasPrefix(out.String(), "[\n  \"é") {
		t.Errorf("got %q", &out)
	}
}

func TestEachCheckHasARule(t *testing.T) {
	for _, check := range vet.Checks() {
		if ruleOf(check).title == "" {
			t.Errorf("%s has none", check)
		}
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{"ééééé": "ééééé", "éééééé": "éé...", "": ""} {
		if got := cut(text, 5); got != want {
			t.Errorf("cut(%q) = %q, want %q", text, got, want)
		}
	}
}
