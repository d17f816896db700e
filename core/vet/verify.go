package vet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Reproduction says whether a source gives the grade that is claimed for it.
type Reproduction struct {
	// Reproduced is nil if that could not be told.
	Reproduced *bool    `json:"reproduced"`
	Reasons    []string `json:"reasons"`
}

// Outcome is Verified, Broken or CouldNotLook. A grade with high findings is
// Verified if it is reproduced.
func (r *Reproduction) Outcome() verdict.Verdict {
	switch {
	case r.Reproduced == nil:
		return verdict.CouldNotLook
	case *r.Reproduced:
		return verdict.Verified
	}
	return verdict.Broken
}

func refuted(reasons ...string) *Reproduction { return &Reproduction{new(false), reasons} }
func untold(reasons ...string) *Reproduction  { return &Reproduction{nil, reasons} }

// ErrNotGrade reports text that [Verify] cannot read as a grade.
var ErrNotGrade = errors.New(`it is not a grade, as "arcaeon vet" and "arcaeon vet grade" print them`)

// Verify grades the source at path again, and compares the result with the JSON
// of a file's or a target's grade. Prose, order and skipped files are ignored.
// Of a grade from another checker only the source's hash can be compared. The
// grade, and not opts, says whether vet-ignore comments count.
func Verify(grade []byte, path string, opts Options) (*Reproduction, error) {
	var head struct {
		Tool    string `json:"tool"`
		Hash    string `json:"source_sha256"`
		Battery string `json:"battery_digest"`
	}
	if err := json.Unmarshal(grade, &head); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotGrade, err)
	}
	var claimed TargetGrade // it has each key of a file's grade that is compared
	ours := head.Tool == toolName && head.Battery == batteryDigest()
	switch err := json.Unmarshal(grade, &claimed); {
	case head.Hash == "":
		return nil, fmt.Errorf("%w: it has no source_sha256", ErrNotGrade)
	case ours && err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNotGrade, err)
	}
	if err := unambiguous(grade); ours && err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotGrade, err)
	}
	t, err := openTarget(path)
	if err != nil {
		return nil, err
	}
	defer t.close()
	listed := slices.Sorted(slices.Values(claimed.FilesScanned))
	if head.Battery == "" && t.root != nil {
		t.selectAsPython(listed)
	}
	if r := t.compareHash(strings.ToLower(head.Hash), listed, claimed.Unread); r != nil {
		return r, nil
	}
	if !ours {
		return untold("the source has the hash that the grade states, but the grade is from another tool or another " +
			"version of the checks, so its findings were not compared; grade the source again"), nil
	}
	opts.NoSuppress = claimed.NoSuppress
	return t.compareGrade(&claimed, opts)
}

func (t *target) compareGrade(claimed *TargetGrade, opts Options) (*Reproduction, error) {
	whole := t.grade(opts)
	var again any = whole
	switch {
	case t.root == nil && claimed.Schema == fileSchema:
		again = whole.asFile(claimed.Target)
	case t.root == nil && len(claimed.FilesScanned) == 1: // the file may have been renamed
		name := claimed.FilesScanned[0]
		whole.PerFile = map[string]string{name: whole.PerFile[t.sources[0].path]}
		whole.FilesScanned = claimed.FilesScanned
		whole.rename(name)
	}
	// Through JSON, both sides have the same keys and the same spelling of names.
	var found TargetGrade
	text, err := json.Marshal(again)
	if err == nil {
		err = json.Unmarshal(text, &found)
	}
	if err != nil {
		return nil, err
	}
	reasons := differences(claimed, &found)
	switch {
	case len(reasons) > 0 && found.hindrance() != "":
		return untold("the source cannot be graded in full here: " + found.hindrance()), nil
	case len(reasons) > 0 && claimed.hindrance() != "":
		return untold("the grade was not made in full, so it cannot be compared; grade the source again"), nil
	case len(reasons) > 0 && found.ScriptTrees != "" && found.ScriptTrees != claimed.ScriptTrees:
		return untold("the source has the hash that the grade states, but its TypeScript or JavaScript was parsed otherwise, " +
			"as by another version of the vet-ts plugin, and the results differ; grade the source again"), nil
	case len(reasons) > 0 && !slices.Equal(found.prunedImports(), claimed.prunedImports()):
		return untold("the server imports pruned files, which the hash does not cover, and the grade saw other ones; grade the source again"), nil
	case len(reasons) > 0:
		return refuted(reasons...), nil
	case !slices.ContainsFunc(t.sources, func(s *source) bool { return len(bytes.TrimSpace(s.text)) > 0 }):
		return untold("the source is empty, so its grade shows nothing"), nil
	}
	return &Reproduction{new(true), []string{}}, nil
}

// hindrance says what, other than the source, kept a scan from being complete.
func (g *TargetGrade) hindrance() string {
	if i := slices.IndexFunc(g.Unread, func(u Unread) bool { return u.Cause == CauseFrontEnd }); i >= 0 {
		return g.Unread[i].Reason
	}
	return ""
}
