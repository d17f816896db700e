package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/python"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const preamble = "import os, re\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP('x')\n"

// analysePython takes paths and sources in turn.
func analysePython(pathsAndSources ...string) *Result {
	var files []*tree.File
	for i := 0; i < len(pathsAndSources); i += 2 {
		files = append(files, python.Parse(pathsAndSources[i], []byte(pathsAndSources[i+1])))
	}
	var surveyed []*File
	for _, f := range files {
		surveyed = append(surveyed, Survey(f))
	}
	return Analyse(surveyed)
}

func flows(r *Result, severity finding.Severity) (found []finding.Finding) {
	for _, f := range r.Findings {
		if f.Severity == severity && f.Via != nil {
			found = append(found, f)
		}
	}
	return found
}

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestHardShapesEnd(t *testing.T) {
	const tool = "@mcp.tool()\ndef t(x):\n    f0(x)\n"
	for name, source := range map[string]string{
		"a long chain":     repeated(3000, "def f%d(x): f%d(x)\n") + "def f3000(x): os.system(x)\n",
		"doubling calls":   repeated(200, "def f%d(x):\n    f%[2]d(x + 'a')\n    f%[2]d([x, 'b'][0] + 'b')\n") + "def f200(x): os.system(x)\n",
		"recursion":        "def f0(x):\n    f0(x + x)\n    f1(x)\ndef f1(x):\n    f0([x])\n    os.system(x)\n",
		"doubling text":    "def f0(x):\n" + strings.Repeat("    x = x + x\n", 500) + "    os.system(x)\n",
		"doubling lists":   "def f0(x):\n    a = [x]\n" + strings.Repeat("    a = a + a\n", 500) + "    os.system(' '.join(a))\n",
		"a list in itself": "def f0(x):\n    a = [x]\n    a.append(a)\n    a.extend(a)\n    os.system(f'{a}')\n",
		"many branches":    "def f0(x):\n" + repeated(3000, "    if x == %d: y = x + '%d'\n") + "    os.system(x)\n",
		"nested loops": "def f0(x):\n" + func() (s string) {
			for i := 1; i <= 40; i++ {
				s += strings.Repeat(" ", i) + "for a in [x, 'b', f0]:\n"
			}
			return s + strings.Repeat(" ", 41) + "os.system(x)\n"
		}(),
	} {
		r := analysePython("s.py", preamble+source+tool)
		if len(flows(r, finding.High)) != 1 || len(r.Unfinished) > 0 {
			t.Errorf("%s: got %+v, %v", name, r.Findings, r.Unfinished)
		}
	}
}

func TestImportCycle(t *testing.T) {
	r := analysePython(
		"a.py", preamble+"from b import helper\ndef run(x): os.system(x)\n@mcp.tool()\ndef t(x): helper(x)\n",
		"b.py", "from a import *\nfrom a import run, ghost\nfrom b import *\ndef helper(x):\n    line = 'ls ' + x\n    run(line)\n")
	found := flows(r, finding.High)
	if len(found) != 1 {
		t.Fatalf("got %+v", r.Findings)
	}
	var way []string
	for _, s := range found[0].Via {
		way = append(way, fmt.Sprintf("%s:%d %s", s.File, s.Line, s.Note))
	}
	const want = "a.py:7 x comes from the client; a.py:7 is passed to helper; b.py:5 goes into line; b.py:6 is passed to run; a.py:5 reaches os.system"
	if got := strings.Join(way, "; "); got != want {
		t.Errorf("got %s", got)
	}
}

// A summary made for one handler must serve the next, with that one's arguments.
func TestSummariesKeepArgumentsApart(t *testing.T) {
	r := analysePython("s.py", preamble+`
def check(word):
    if not word.isalnum():
        raise ValueError(word)
def pair(a, b):
    return {"first": a, "second": b}
@mcp.tool()
def one(a, b):
    check(a)
    os.system(pair(a, b)["first"])
@mcp.tool()
def two(c, d):
    check(d)
    os.system(pair(d, c)["first"])
    os.system(pair(d, c)["second"])
`)
	if found := flows(r, finding.High); len(found) != 1 || !strings.Contains(found[0].Detail, `"c" of "two"`) {
		t.Errorf("got %+v", found)
	}
}

func TestOptionalCheckIsLow(t *testing.T) {
	source := preamble + "ALLOWED = os.getenv('ALLOWED')\n@mcp.tool()\ndef t(x, force):\n    if %s:\n        if x not in ('a', 'b'): raise ValueError\n    os.system(x)\n"
	for condition, want := range map[string]finding.Severity{"ALLOWED": finding.Low, "not force": finding.High} {
		if r := analysePython("s.py", fmt.Sprintf(source, condition)); len(flows(r, want)) != 1 {
			t.Errorf("%s: got %+v", condition, r.Findings)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		source       string
		safe, unsafe risk // of a text in which it is found
	}{
		{`^[\w-]+$`, shell | escape | sql | host, option},
		{`^[a-z][\w./-]*$`, shell | option | absolute, climb},
		{`^[\w-]+(/[\w-]+)*\.md$`, escape, option},
		{`^(?!-)(?!.*\.\.)[\w./-]+$`, option | climb, absolute},
		{`^(red|green)$`, anyRisk, 0},
		{`^red|green$`, 0, shell},
		{`^[a-z]+`, option, shell},
		{`^[\w\s]+$`, escape, shell},
		{`^https://api\.example\.com/`, host, shell},
		{`^https://api\.example\.com`, 0, host},
		{`^https://.*\.example\.com/`, 0, host},
	} {
		if got := readPattern(c.source, "").ifFound; got&c.safe != c.safe || got&c.unsafe != 0 {
			t.Errorf("%s: got %09b", c.source, got)
		}
	}
	if p := readPattern(`[;&|]`, "g"); (p.ifAbsent|p.ifRemoved)&shell != 0 {
		t.Error("a list of some dangerous characters passed for a sanitiser")
	}
}

func FuzzAnalyse(f *testing.F) {
	archives, _ := filepath.Glob("../../testdata/python/*.txtar")
	for _, archive := range archives {
		text, err := os.ReadFile(archive)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, found := range analysePython("s.py", source).Findings {
			if found.Line < 1 || found.Severity == finding.High && len(found.Via) < 2 {
				t.Errorf("a finding that cannot be shown: %+v", found)
			}
		}
	})
}
