package vet

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const quietServer = "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('s')\n@mcp.tool()\ndef add(a: int):\n    return a + 1\n"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		noError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		noError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func gradeOf(t *testing.T, path string, opts Options) *TargetGrade {
	t.Helper()
	g, err := GradeTarget(path, opts)
	noError(t, err)
	return g
}

func emptyTrees(batch []tree.Source) (files []*tree.File, err error) {
	for _, s := range batch {
		files = append(files, &tree.File{Path: s.Path, Language: tree.JavaScript, Body: &tree.Node{Kind: tree.Block}})
	}
	return files, nil
}

func TestWhichFilesCount(t *testing.T) {
	scanned := []string{"A.TSX", "a.b.py", "a/b.mts", "a/testing.py", "b.jsx", "builder/c.cjs"}
	skipped := []string{"README.md", "Test_a.py", "a.d.ts", "a/conftest.py", "b.Spec.js", "b_test.py", "dist/x.js", "x/node_modules/m/i.js"}
	files := map[string]string{"dist/x.map": "", ".git/HEAD": "", "dist/x.d.ts": ""} // pruned and not source
	for _, name := range slices.Concat(scanned, skipped) {
		files[name] = ""
	}
	g := gradeOf(t, folderOf(t, files), Options{LowerJS: emptyTrees})
	if !slices.Equal(g.FilesScanned, scanned) || !slices.Equal(g.FilesSkipped, skipped) || g.FilesPruned != 6 {
		t.Errorf("scanned %q, skipped %q, pruned %d", g.FilesScanned, g.FilesSkipped, g.FilesPruned)
	}
}

func TestHashIsOfRawBytes(t *testing.T) {
	a, b := "\uFEFFx = 1\r\n", "# \xff\n"
	folder := folderOf(t, map[string]string{"a.py": a, "a.py.d/b.py": b})
	// The entries are sorted as strings, which is not the order of the paths.
	want := sha256.Sum256(fmt.Appendf(nil, "a.py.d/b.py:%x\na.py:%x", sha256.Sum256([]byte(b)), sha256.Sum256([]byte(a))))
	if got := gradeOf(t, folder, Options{}).SourceSHA256; got != fmt.Sprintf("%x", want) {
		t.Errorf("the folder's hash is %s", got)
	}
	if got := gradeOf(t, filepath.Join(folder, "a.py"), Options{}).SourceSHA256; got != fmt.Sprintf("%x", sha256.Sum256([]byte(a))) {
		t.Errorf("the file's hash is %s", got)
	}
}

func TestAFailedFrontEndIsNoPass(t *testing.T) {
	folder := folderOf(t, map[string]string{"s.py": quietServer, "a.ts": "let a"})
	if g := gradeOf(t, folder, Options{LowerJS: emptyTrees}); g.Outcome() != verdict.Verified || g.Verdict != NoFindings {
		t.Fatalf("with a front end: %s, %+v", g.Verdict, g.Gap)
	}
	for name, lower := range map[string]func([]tree.Source) ([]*tree.File, error){
		"absent":      nil,
		"failing":     func([]tree.Source) ([]*tree.File, error) { return nil, errors.New("it died") },
		"panicking":   func([]tree.Source) ([]*tree.File, error) { panic("bug") },
		"too few":     func([]tree.Source) ([]*tree.File, error) { return nil, nil },
		"nil":         func([]tree.Source) ([]*tree.File, error) { return []*tree.File{nil}, nil },
		"no body":     func([]tree.Source) ([]*tree.File, error) { return []*tree.File{{Path: "a.ts"}}, nil },
		"other files": func([]tree.Source) ([]*tree.File, error) { return emptyTrees([]tree.Source{{Path: "b.ts"}}) },
	} {
		g := gradeOf(t, folder, Options{LowerJS: lower})
		if g.Outcome() != verdict.CouldNotLook || g.Verdict != Incomplete || len(g.Unread) != 1 || g.HandlerCount != 1 {
			t.Errorf("%s: %s, unread %v", name, g.Verdict, g.Unread)
		}
	}
}

func TestScriptsGoInBatches(t *testing.T) {
	big := strings.Repeat(" ", batchSize/2)
	var batches []int
	count := Options{PrepareJS: func() { batches = append(batches, 0) }}
	count.LowerJS = func(batch []tree.Source) ([]*tree.File, error) {
		batches = append(batches, len(batch))
		return emptyTrees(batch)
	}
	gradeOf(t, folderOf(t, map[string]string{"s.py": quietServer, "tests/a.js": ""}), count)
	gradeOf(t, folderOf(t, map[string]string{"a.js": big, "b.js": big, "c.js": big}), count)
	if !slices.Equal(batches, []int{0, 2, 1}) {
		t.Errorf("batches of %v", batches)
	}
}

func TestAPanicLeavesTheAnalysisUnfinished(t *testing.T) {
	files, _ := emptyTrees([]tree.Source{{Path: "a.js"}})
	g := &TargetGrade{}
	g.analyse([]*flow.File{flow.Survey(files[0])}, func([]*flow.File) *flow.Result { panic("bug") })
	g.HandlerCount = 1
	g.conclude(&target{sources: []*source{{path: "a.js", file: files[0]}}}, 1)
	if g.Outcome() != verdict.CouldNotLook || g.Verdict != Incomplete || !strings.Contains(g.Detail, "a bug") {
		t.Errorf("%s, %+v", g.Verdict, g.Gap)
	}
}

func TestLimits(t *testing.T) {
	folder := folderOf(t, map[string]string{"s.py": quietServer, "big.py": ""})
	noError(t, os.Truncate(filepath.Join(folder, "big.py"), maxFileSize+1))
	if g := gradeOf(t, folder, Options{}); g.Outcome() != verdict.CouldNotLook || g.Unread[0].Cause != CauseSize {
		t.Errorf("%s, unread %v", g.Verdict, g.Unread)
	}
	for i := range maxTargetSize / maxFileSize {
		file, err := os.Create(filepath.Join(folder, fmt.Sprint(i, ".py")))
		noError(t, err)
		noError(t, errors.Join(file.Truncate(maxFileSize), file.Close()))
	}
	_, err := GradeTarget(folder, Options{})
	if gap, ok := errors.AsType[*verdict.GapError](err); !ok || !strings.Contains(gap.Detail, "512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestGradesAreRepeatable(t *testing.T) {
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprint("m", i, ".py")] = quietServer + "import os\n@mcp.tool()\ndef f(a, b):\n    os.system(a); open(b); eval(b)\n"
	}
	folder := folderOf(t, files)
	first, err := json.Marshal(gradeOf(t, folder, Options{}))
	noError(t, err)
	for range 5 {
		g := gradeOf(t, folder, Options{})
		if again, _ := json.Marshal(g); string(again) != string(first) || len(g.Findings) < 60 {
			t.Fatalf("the grades differ, or %d findings are too few", len(g.Findings))
		}
	}
}

func TestHiddenText(t *testing.T) {
	const secret = "correct-horse-battery"
	s := &source{path: "a.py", text: []byte("a = 'correct-' 'horse-battery'\rconnect('" + secret + "', 'pw')\r\n")}
	g := &TargetGrade{
		Findings: []finding.Finding{{Detail: "runs " + secret, Via: []finding.Step{{Note: secret}}}},
		Scope: Scope{Handlers: []Handler{{Name: secret}}, Suppressed: []Suppressed{
			{finding.Finding{Check: finding.SecretInCode, File: "a.py", Line: 1, Hide: []string{"correct-horse", secret, "pw"}}, "it is " + secret},
		}},
	}
	g.hideSecrets([]*source{s})
	text, err := json.Marshal(g)
	noError(t, err)
	if all := string(text) + g.Line("a.py", 1); strings.Contains(all, "horse") || strings.Contains(all, `battery"`) {
		t.Errorf("a secret shows in %s", all)
	}
	if got := g.Line("a.py", 2); got != "connect('[hidden]', '[hidden]')" {
		t.Errorf("got %q", got)
	}
}

// The digest must cover each package that has a say in a grade, so a new one
// must be added to the patterns in battery.go, or named here.
func TestBatteryCoversTheCode(t *testing.T) {
	onDisk := fstest.MapFS{}
	noError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains([]string{"testdata", "vettest", "report", "badge"}, entry.Name()) {
			return fs.SkipDir
		}
		if !entry.IsDir() {
			text, err := os.ReadFile(path)
			onDisk[filepath.ToSlash(path)] = &fstest.MapFile{Data: text}
			return err
		}
		return nil
	}))
	if digestCode(onDisk) != batteryDigest() {
		t.Error("the embedded code is not all of the checker's")
	}
	onDisk["internal/flow/result.go"].Data[0]++
	if digestCode(onDisk) == batteryDigest() {
		t.Error("a change to the analysis leaves the digest as it was")
	}
}

func TestDirectives(t *testing.T) {
	const sink = "    os.system(a)"
	for body, want := range map[string][3]int{ // high, suppressed, unheeded
		sink + "  # vet-ignore unsafe-exec: why":                                           {0, 1, 0},
		sink + "  # noqa # vet-ignore unsafe-exec: why":                                    {0, 1, 0},
		"    #vet-ignore unsafe-exec:why\r\n" + sink:                                       {0, 1, 0},
		"    # vet-ignore unsafe-exec: a\n    # vet-ignore ssrf: b\n" + sink:               {0, 1, 1},
		"    # vet-ignore unsafe-exec: why\n" + sink + "\n" + sink:                         {1, 1, 0},
		"    # vet-ignore unsafe-exec: why\n\n" + sink:                                     {1, 0, 1},
		"    b = 1  # vet-ignore unsafe-exec: why\n" + sink:                                {1, 0, 1},
		sink + "  # vet-ignore unsafe-exec":                                                {1, 0, 1},
		sink + "  # vet-ignore unsafe-exec: ...":                                           {1, 0, 1},
		sink + "  # vet-ignore: why":                                                       {1, 0, 1},
		sink + "  # vet-ignore parse: why":                                                 {1, 0, 1},
		sink + "  # never write vet-ignore unsafe-exec: why":                               {1, 0, 0},
		"    '# vet-ignore unsafe-exec: why'\n" + sink + "; '# vet-ignore unsafe-exec: x'": {1, 0, 0},
	} {
		g := gradeOf(t, folderOf(t, map[string]string{"s.py": quietServer + "import os\n@mcp.tool()\ndef f(a):\n" + body + "\n"}), Options{})
		if got := [3]int{len(g.Findings), g.SuppressedCount, len(g.Unheeded)}; got != want {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
}

func TestVerifyAFolderGradeOfThePythonRelease(t *testing.T) {
	folder := folderOf(t, map[string]string{"a.py": "a", "b.d.ts": "b", "c.jsx": "c"})
	hash := sum([]byte("a.py:" + sum([]byte("a")) + "\nb.d.ts:" + sum([]byte("b"))))
	grade := fmt.Appendf(nil, `{"tool": "mcp_vet", "source_sha256": %q, "files_scanned": ["a.py", "b.d.ts"], "schema": 1}`, hash)
	for _, want := range []verdict.Verdict{verdict.CouldNotLook, verdict.Broken} {
		r, err := Verify(grade, folder, Options{})
		if noError(t, err); r.Outcome() != want {
			t.Errorf("got %v, want %v: %q", r.Outcome(), want, r.Reasons)
		}
		noError(t, os.WriteFile(filepath.Join(folder, "new.py"), nil, 0o600))
	}
}
