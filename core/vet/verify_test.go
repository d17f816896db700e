package vet

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func wantVerified(t *testing.T, grade []byte, path string, opts Options, want verdict.Verdict) {
	t.Helper()
	r, err := Verify(grade, path, opts)
	if noError(t, err); r.Outcome() != want {
		t.Errorf("got %v, want %v: %q", r.Outcome(), want, r.Reasons)
	}
}

func TestAnotherScriptParserRefutesNothing(t *testing.T) {
	folder := folderOf(t, map[string]string{"s.py": quietServer, "a.ts": "let a"})
	older := Options{LowerJS: func(batch []tree.Source) ([]*tree.File, error) {
		files, err := emptyTrees(batch)
		files[0].Skipped = []tree.Skip{{Line: 1, Reason: "new syntax"}}
		return files, err
	}}
	grade, err := json.Marshal(gradeOf(t, folder, older))
	noError(t, err)
	wantVerified(t, grade, folder, older, verdict.Verified)
	wantVerified(t, grade, folder, Options{LowerJS: emptyTrees}, verdict.CouldNotLook)
	wantVerified(t, bytes.ReplaceAll(grade, []byte(Incomplete), []byte(NoFindings)), folder, older, verdict.Broken)
}

func TestAGradeThatLackedAccessIsNotRefuted(t *testing.T) {
	folder := folderOf(t, map[string]string{"s.py": quietServer})
	g := gradeOf(t, folder, Options{})
	g.Unread = []Unread{{File: "closed.py", Cause: CauseAccess}}
	grade, err := json.Marshal(g)
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(folder, "closed.py"), nil, 0o600))
	wantVerified(t, grade, folder, Options{}, verdict.CouldNotLook)
	noError(t, os.WriteFile(filepath.Join(folder, "new.py"), nil, 0o600))
	wantVerified(t, grade, folder, Options{}, verdict.Broken)
}

func TestImportedPrunedCodeIsNoPass(t *testing.T) {
	for line, file := range map[string]string{
		"from build.helper import go": "pkg/build/helper.py", "from . import test_link": "pkg/test_link.py", "import examples": "examples/__init__.py",
	} {
		folder := folderOf(t, map[string]string{"pkg/s.py": line + "\n" + quietServer, file: "", "tests/other.py": ""})
		g := gradeOf(t, folder, Options{})
		if g.Outcome() != verdict.CouldNotLook || len(g.Unread) != 1 || g.Unread[0].File != file {
			t.Errorf("%s: %s, unread %v", line, g.Verdict, g.Unread)
		}
		grade, err := json.Marshal(g)
		noError(t, err)
		wantVerified(t, grade, folder, Options{}, verdict.Verified)
		noError(t, os.Remove(filepath.Join(folder, file)))
		wantVerified(t, grade, folder, Options{}, verdict.CouldNotLook)
	}
}
