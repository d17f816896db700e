//go:build unix

package vet

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestLinksAndPipes(t *testing.T) {
	top := folderOf(t, map[string]string{"in/s.py": quietServer, "in/lib/a.py": "", "in-side/x.py": "x = 1", "in/shut.py": "", "in/shut/a.py": ""})
	in := filepath.Join(top, "in")
	for name, to := range map[string]string{
		"same.py": "lib/a.py", "absolute.py": filepath.Join(in, "lib/a.py"), "again": "lib", "loop": ".", "notes.txt": "../in-side/x.py",
		"out.py": "../in-side/x.py", "outside": "../in-side", "broken.py": "nowhere", "self.py": "self.py", "piped.py": "pipe.py",
		"node_modules": "../in-side",
	} {
		noError(t, os.Symlink(to, filepath.Join(in, name)))
	}
	noError(t, syscall.Mkfifo(filepath.Join(in, "pipe.py"), 0o600)) // opening it would hang
	want := map[string]Cause{
		"out.py": CauseLink, "outside": CauseLink, "broken.py": CauseAccess, "self.py": CauseAccess, "pipe.py": CauseAccess, "piped.py": CauseAccess,
	}
	scanned := []string{"absolute.py", "lib/a.py", "s.py", "same.py"}
	if os.Geteuid() == 0 {
		scanned = append(scanned, "shut.py", "shut/a.py")
	} else {
		for _, name := range []string{"shut.py", "shut"} {
			noError(t, os.Chmod(filepath.Join(in, name), 0))
			t.Cleanup(func() { noError(t, os.Chmod(filepath.Join(in, name), 0o700)) })
			want[name] = CauseAccess
		}
	}
	noError(t, os.Symlink("in", filepath.Join(top, "alias")))
	t.Chdir(top)

	for _, target := range []string{in, "in", "alias"} {
		g, got := gradeOf(t, target, Options{}), map[string]Cause{}
		for _, u := range g.Unread {
			got[u.File] = u.Cause
		}
		if !maps.Equal(got, want) || !slices.Equal(g.FilesScanned, scanned) || g.Outcome() != verdict.CouldNotLook {
			t.Errorf("%s: %s, unread %v, scanned %v", target, g.Verdict, got, g.FilesScanned)
		}
	}
	if g := gradeOf(t, "in/pipe.py", Options{}); g.Outcome() != verdict.NoGradeableFiles {
		t.Errorf("a pipe is %s", g.Verdict)
	}
}
