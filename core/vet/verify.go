package vet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	ours := head.Tool == Tool && head.Battery == BatteryDigest()
	switch err := json.Unmarshal(grade, &claimed); {
	case head.Hash == "":
		return nil, fmt.Errorf("%w: it has no source_sha256", ErrNotGrade)
	case ours && err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNotGrade, err)
	}
	t, err := openTarget(path)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if r := t.compareHash(strings.ToLower(head.Hash), claimed.FilesScanned); r != nil {
		return r, nil
	}
	if !ours {
		return untold("the source has the hash that the grade states, but the grade is from another tool or another " +
			"version of the checks, so its findings were not compared; grade the source again"), nil
	}
	opts.NoSuppress = claimed.NoSuppress
	return t.compareGrade(&claimed, opts)
}

// compareHash returns nil if the target has the hash. It keeps what it read, so
// that these same bytes are graded.
func (t *target) compareHash(want string, files []string) *Reproduction {
	var mu sync.Mutex
	resaved := map[*source][]string{}
	onAllCores(t.sources, func(s *source) { t.load(s) })
	got := t.digest(func(s *source) string { return s.hash })
	if got == want {
		return nil
	}
	files = slices.Sorted(slices.Values(files))
	for _, s := range t.sources {
		if _, listed := slices.BinarySearch(files, s.path); s.hash == "" && (listed || t.root == nil) {
			return untold(fmt.Sprintf("%s is unread, so the hash cannot be compared: %s", s.path, s.unread[0].Reason))
		}
	}
	reasons := []string{fmt.Sprintf("the source differs: its source_sha256 is %s, and the grade states %.64s", got, want)}
	onAllCores(t.sources, func(s *source) {
		hashes := resavedHashes(s.text)
		mu.Lock()
		defer mu.Unlock()
		resaved[s] = hashes
	})
	for way := range resavedHashes(nil) {
		if t.digest(func(s *source) string { return resaved[s][way] }) == want {
			reasons = append(reasons, "it differs only in line endings or encoding, as after a trip through Windows; "+
				"get the files byte for byte (git: core.autocrlf=false), or grade them again")
			break
		}
	}
	return refuted(reasons...)
}

// resavedHashes returns the hashes of text with each line ending, with and
// without a byte-order mark.
func resavedHashes(text []byte) (hashes []string) {
	unix := toLF(text)
	for _, form := range [][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		hashes = append(hashes, sum(form), sum(append([]byte("\uFEFF"), form...)))
	}
	return hashes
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
