package python

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

var recoveries = []struct {
	source, want  string
	line, endLine int32
	reason        string
}{
	{"a\nprint 'b'\nc", "a c", 2, 2, "line 2: expected the end of the statement, found a string"},
	{"if a:\n b\n c c\n d\ne", "(If a (Block b d)) e", 3, 3, "found a name"},
	{"if a a:\n b\nelse:\n c\nd", "d", 1, 4, `expected ":"`},
	{"@a\n@b\ndef f(1):\n b\ndef g(): c", "(Func:declared g (List) (Block c))", 1, 4, "expected a name"},
	{"f(\n1 2,\ng(),\n)\na", "a", 1, 4, "found a number"},
	{"if a:\n f(1,\n   2\n b\nimport c", "(If a (Block b)) (Assign:declared c (Import c))", 2, 3, `expected ","`},
	{"a\nb = [", "a", 2, 2, "never closed"},
	{"a = 'b\nc", "c", 1, 1, "never closed"},
	{"a\n'''b\nc", "a", 2, 3, "never closed"},
	{"f'{a b}'\nc", "c", 1, 1, `expected "}"`},
	{"a\n  b\nc", "a c", 2, 2, "indentation"},
	{"if a:\n\tb\n        c\nd", "(If a (Block b)) d", 3, 3, "tabs"},
	{"def f():\na", "a", 1, 1, "line 1: expected an indented block"},
	{"a\n€\nb", "a b", 2, 2, "U+20AC"},
	{"match a:\n case 1 +: b\n case 2: c", "(Switch a (Case (List 2) (Block c)))", 2, 2, "imaginary"},
	{"a\n'\xe9'", `a "�"`, 2, 2, "not valid UTF-8"},
	{"a\n# \x00", "a", 2, 2, "NUL"},
	{"\xff\xfea\x00", "_", 1, 1, "UTF-16"},
	{"# coding: utf-7\n# +AAo-f()\na", "a", 1, 1, "cannot read"},
	{"\ufeff# coding: latin-1\na", "a", 1, 1, "byte order mark"},
	{"# coding: shift_jis\nf('\x95\\')", `(Call f "鍜")`, 2, 2, "only the ASCII"},
}

func TestAnErrorSkipsOneStatement(t *testing.T) {
	for _, c := range recoveries {
		f := Parse("a.py", []byte(c.source))
		if got := spell(f); got != c.want || len(f.Skipped) != 1 {
			t.Errorf("%q: got %s %v, want %s", c.source, got, f.Skipped, c.want)
		} else if s := f.Skipped[0]; s.Line != c.line || s.EndLine != c.endLine || !strings.Contains(s.Reason, c.reason) {
			t.Errorf("%q: skipped %v, want %d to %d for %q", c.source, s, c.line, c.endLine, c.reason)
		}
	}
}

func TestInvalidSourceIsReported(t *testing.T) {
	for _, source := range []string{
		"f() = 1", "{a} = b", "await a = 1", "a, b += 1", "a + b: T", "for f() in a: b", "del *a", "a := 1", "(a.b := 1)",
		"f(a=1, b)", "f(**a, *b)", "f(a.b=1)", "f(a for a in b, c)", "(*a)", "[*a for a in b]", "{a: 1, b}", "a[]",
		"def f(a=1, b): c", "def f(*): a", "def f(**a, b): c", "def f(/): a", "def f(*a=1): b", "class C(a for a in b): c",
		"01", "1_", "0b2", "1x", "1e", "a <> b", "a == not b", "a if b", "a ! b", "a \\ b", "a \\\n", "a;;", "`a`", "$a", ")",
		`'\x4'`, `'\N'`, `'\U00110000'`, "b'é'", "b'' ''", "t'' ''", "ur''", "f'{}'", "f'}'", "f'{a!x}'", "f'{a'", "f'{a:'",
		"try: a", "try: a\nelse: b", "try: a\nexcept*: b", "try: a\nexcept A, B as c: d", "else: a", "if a: if b: c",
		"from a import b,", "from a import ()", "import .a", "@a\nb", "async a", "match a:\n b", "case a:\n b",
		"type A[T = *B] = C", "match a:\n case ['' f'{g()}']: b",
	} {
		if f := Parse("a.py", []byte(source)); len(f.Skipped) == 0 {
			t.Errorf("%q parses as %s", source, spell(f))
		}
	}
}

func TestHugeStatements(t *testing.T) {
	const n = 100_000
	r := strings.Repeat
	var blocks, ladders strings.Builder
	for i := range 300 {
		blocks.WriteString(r(" ", i) + "if a:\n")
		ladders.WriteString(r(" ", i) + "if a: b\n" + r(r(" ", i)+"elif a: b\n", 90) + r(" ", i) + "else:\n")
	}
	for name, c := range map[string]struct {
		source  string
		skipped bool
	}{
		"sum":             {"a" + r(" + f()", n), false},
		"power":           {"a" + r("**a", n), false},
		"comparison":      {"a" + r("<a==a", n), false},
		"elif":            {"if a: b\n" + r("elif a: f()\n", n) + "else: b", false},
		"strings":         {r("'a' f'b' ", n), false},
		"long line":       {"[" + r("'abcdefg',", 5*n) + "]", false},
		"shorter methods": {"a" + r(".b()", 400), false},
		"methods":         {"a" + r(".b()", n), true},
		"mixed operators": {"a" + r("+a-a", n), true},
		"assignments":     {r("a=", n) + "a", true},
		"brackets":        {r("(", n) + r(")", n), true},
		"calls":           {r("f(", n) + r(")", n), true},
		"yields":          {r("(yield ", n) + r(")", n), true},
		"signs":           {r("-", n) + "a", true},
		"lambdas":         {r("lambda:", n) + "a", true},
		"choices":         {r("a if a else ", n) + "a", true},
		"clauses":         {"[a " + r("for a in a ", n) + "]", true},
		"templates":       {r("f'{", n) + "a" + r("}'", n), true},
		"patterns":        {"match a:\n case " + r("[", n) + r("]", n) + ": a", true},
		"blocks":          {blocks.String() + r(" ", 300) + "a", true},
		"ladders":         {ladders.String() + r(" ", 300) + "a", true},
	} {
		f := Parse("a.py", []byte(c.source+"\nlast"))
		wantSound(t, f)
		if last := f.Body.Kid(len(f.Body.Kids) - 1); last.LastName() != "last" || (len(f.Skipped) > 0) != c.skipped {
			t.Errorf("%s: the last statement is %.20s, and %d are skipped", name, last, len(f.Skipped))
		}
	}
}

func TestEndlessErrorsSkipTheRest(t *testing.T) {
	for _, line := range []string{"?\n", "(\n", "with (\n"} {
		f := Parse("a.py", []byte(strings.Repeat(line, 100_000)))
		if last := f.Skipped[len(f.Skipped)-1]; last.EndLine < 100_000 || !strings.Contains(last.Reason, "too many errors") {
			t.Errorf("%q: the last skip is %v", line, last)
		}
	}
}

// wantSound checks what holds for any input.
func wantSound(t *testing.T, f *tree.File) {
	t.Helper()
	if !fit([]*tree.Node{f.Body}, tree.MaxDepth) {
		t.Fatal("the tree is too deep")
	}
	seen := map[*tree.Node]bool{}
	f.Body.Walk(func(n *tree.Node) bool {
		if seen[n] || n.Line < 1 || (n.Is(tree.Func) || n.Is(tree.Call) || n.Is(tree.Catch)) && n.EndLine < n.Line {
			t.Fatalf("%.80s has two parents, or the wrong lines: %d to %d", n, n.Line, n.EndLine)
		}
		seen[n] = true
		return true
	})
	for _, s := range f.Skipped {
		if s.Line < 1 || s.EndLine < s.Line || strings.Contains(s.Reason, "parser failed") {
			t.Fatalf("skipped %v", s)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range lowerings {
		f.Add([]byte(c.source))
	}
	for _, c := range recoveries {
		f.Add([]byte(c.source))
	}
	f.Fuzz(func(t *testing.T, source []byte) { wantSound(t, Parse("a.py", source)) })
}

func BenchmarkParse(b *testing.B) {
	source := []byte(strings.Repeat(`
@server.tool(name="read_notes")
async def read_notes(self, folder: str, limit: int = 10) -> list[str]:
    """Return the first lines of each note in a folder.

    The folder is relative to the root of the notebook.
    """
    # Hidden files are not notes.
    names = [name for name in os.listdir(self.root / folder) if not name.startswith(".")]
    if len(names) > limit and not self.options.get("unlimited", False):
        raise ValueError(f"{folder!r} has {len(names)} notes, more than {limit}")
    return await asyncio.gather(*(self.first_line(name) for name in names))
`, 100))
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		Parse("a.py", source)
	}
}
