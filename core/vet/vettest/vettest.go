// Package vettest checks a scan against small projects whose flaws are labelled.
// It is for the tests of a front end.
package vettest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

type place struct {
	file  string
	line  int
	check finding.Check
}

// Run scans each txtar archive that pattern matches. A line that ends with the
// comment "want CHECK" must get a high or medium finding, and no other line may,
// apart from those about how a server keeps its records.
func Run(t *testing.T, pattern string, opts vet.Options) {
	archives, err := filepath.Glob(pattern)
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases match %s: %v", pattern, err)
	}
	for _, archive := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) {
			folder := t.TempDir()
			wanted := unpack(t, archive, folder)
			grade, err := vet.GradeTarget(folder, opts)
			if err != nil {
				t.Fatal(err)
			}
			if grade.Gap != nil {
				t.Errorf("incomplete: %s", grade.Detail)
			}
			for _, f := range grade.Findings {
				at := place{f.File, f.Line, f.Check}
				if !counts(f) {
					continue
				}
				if _, ok := wanted[at]; !ok {
					t.Errorf("false alarm at %s:%d: %s", f.File, f.Line, f.Detail)
				}
				delete(wanted, at)
			}
			for at, text := range wanted {
				t.Errorf("missed at %s:%d: %s", at.file, at.line, text)
			}
		})
	}
}

func counts(f finding.Finding) bool {
	switch f.Check {
	case finding.AuditRecord, finding.UnreceiptedAllow, finding.ExceptReturnsSuccess, finding.ZeroAuth:
		return false
	}
	return f.Severity == finding.High || f.Severity == finding.Medium
}

// unpack writes an archive's files, and returns its labelled lines.
func unpack(t *testing.T, archive, folder string) map[place]string {
	text, err := os.ReadFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	marker, label := regexp.MustCompile(`(?m)^-- (.+) --\n`), regexp.MustCompile(`(?:#|//) want ([a-z-]+)$`)
	wanted, contents := map[place]string{}, marker.Split(string(text), -1)
	for i, match := range marker.FindAllStringSubmatch(string(text), -1) {
		name, content := match[1], contents[i+1]
		for n, line := range strings.Split(content, "\n") {
			if want := label.FindStringSubmatch(line); want != nil {
				wanted[place{name, n + 1, finding.Check(want[1])}] = strings.TrimSpace(line)
			}
		}
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return wanted
}
