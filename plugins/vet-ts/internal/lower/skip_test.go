package lower

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func TestABadLineHidesNothingAroundIt(t *testing.T) {
	for _, bad := range []string{
		"const q = x |> y(%);", "const q = do { 1 };", "q = = 3;", "q::w;", "const q = (1 + ;", "if (a { }",
		"<<<<<<< HEAD", `q = "abc;`, "match (x) { when 1: 2 }",
	} {
		for path, indent := range map[string]string{"a.ts": "  ", "a.js": "\t", "a.tsx": ""} {
			f := lowered(path, "tool('t', (x) => {\n  before(x);\n"+indent+bad+"\n  after(x);\n});\nexport function g(y) { last(y) }\n")
			handler := f.Body.Kid(0).Kid(2).Kid(1).String()
			if !strings.HasPrefix(handler, "(Block (Call before x)") || !strings.HasSuffix(handler, "(Call after x))") ||
				!strings.HasSuffix(spelled(f), "(Func:declared g (List (Param y)) (Block (Call last y))) (Export g g)") ||
				len(f.Skipped) != 1 || f.Skipped[0] != (tree.Skip{Line: 3, EndLine: 3, Reason: badSyntax}) {
				t.Errorf("%s with %s gives %s %v", path, bad, spelled(f), f.Skipped)
			}
		}
	}
}

func TestWhatAnErrorTouchesIsKeptAndReported(t *testing.T) {
	for _, source := range []string{
		"run(a) # 1", "f(1 2, run(a))", "function f() { if (a) { run(a) }", "const s = `abc\nfunction g() { run(a) }",
		"interface I { x: string\nfunction f() { run(a) }", "function f() {\n  q = = run(a);\n}",
	} {
		if f := lowered("a.ts", source); !strings.Contains(spelled(f), "(Call run a)") || f.Skipped == nil {
			t.Errorf("%s gives %s %v", source, spelled(f), f.Skipped)
		}
	}
}

func TestLongChainsAreFlat(t *testing.T) {
	const terms = 100_000
	for _, operator := range []string{"+", "||", ","} {
		f := lowered("a.js", strings.Repeat("a"+operator, terms-1)+"a")
		if got := len(f.Body.Kid(0).From(0)); got != terms || f.Skipped != nil {
			t.Errorf("%s gives %d operands, %v", operator, got, f.Skipped)
		}
	}
}

func TestDeepNestingIsCutAndReported(t *testing.T) {
	for _, c := range [][2]string{{"[", "]"}, {"{", "}"}, {"", ".b()"}, {"a=>", ""}, {"a+b-", ""}, {"if(a);else ", ""}, {"<a>", "</a>"}} {
		f := lowered("a.tsx", strings.Repeat(c[0], 20_000)+"a"+strings.Repeat(c[1], 20_000)+";\nlast()")
		wantSound(t, f)
		if f.Body.Kid(1).String() != "(Call last)" || len(f.Skipped) != 1 || f.Skipped[0] != (tree.Skip{Line: 1, EndLine: 1, Reason: tooDeep}) {
			t.Errorf("%q gives %v, %v", c, f.Body.Kid(1), f.Skipped)
		}
	}
}

// The grammar's scanner reads the rest of such a run of comments again at each one.
func TestASlowStatementIsGivenUpAlone(t *testing.T) {
	f := lowered("a.ts", "first();\na\n"+strings.Repeat("//\n", 100_000)+".b();\nconst z = last();\n")
	if spelled(f) != "(Call first) (Assign:declared z (Call last))" || len(f.Skipped) != 1 ||
		f.Skipped[0] != (tree.Skip{Line: 2, EndLine: 100_003, Reason: tooSlow}) {
		t.Errorf("got %s, %v", spelled(f), f.Skipped)
	}
}

// wantSound requires that the host would take f, and that no node has two parents.
func wantSound(t *testing.T, f *tree.File) {
	t.Helper()
	if _, err := tree.DecodeFiles(tree.EncodeFiles([]*tree.File{f})); err != nil {
		t.Fatal(err)
	}
	seen := map[*tree.Node]bool{}
	f.Body.Walk(func(n *tree.Node) bool {
		if seen[n] || n.Line < 1 {
			t.Fatalf("%v, on line %d, has two parents or no line", n, n.Line)
		}
		seen[n] = true
		return true
	})
}

func FuzzFile(f *testing.F) {
	for _, c := range cases {
		f.Add(c[1])
	}
	f.Add("f(() => {\n  q = = 1;\n  g()\n})\nh()")
	f.Fuzz(func(t *testing.T, source string) {
		for _, path := range []string{"a.js", "a.ts", "a.tsx"} {
			wantSound(t, lowered(path, source))
		}
	})
}
