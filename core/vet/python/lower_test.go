package python

import (
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// spell gives a file's statements.
func spell(f *tree.File) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(f.Body.String(), "(Block"), " "), ")")
}

var lowerings = []struct{ source, want string }{
	{"", ""},
	{"# only\n\npass", ""},
	{"a = b = 1; c += 2;", "(Assign a (Assign b 1)) (Assign + c 2)"},
	{"a: int\nb.c: T = None", "(Assign a _ int) (Assign (Member c b) null T)"},
	{"a, *b = [c], (d,), {e}", "(Assign (List a (Spread b)) (List (List c) (List d) (List e)))"},
	{"import a.b, a.b as c", "(Assign:declared a (Import a)) (Assign:declared c (Import a.b))"},
	{"from ...m . n import (x as y,)", "(Assign:declared y (Member x (Import ...m.n)))"},
	{"from . import *", "(ImportAll (Import .))"},
	{"global a, b", "(Outer a b)"},
	{"del a, (b[f()],)", "(Other (Index b (Call f)))"},
	{"assert a, f()", "(If (Unary ! a) (Block (Throw (Call f))))"},
	{"raise\nraise E from f()", "(Throw) (Other (Call f)) (Throw E)"},
	{"a + b + c - d * e", "(Binary - (Binary + a b c) (Binary * d e))"},
	{"not a is not b or c and d not in e", "(Binary || (Unary ! (Binary != a b)) (Binary && c (Binary not in d e)))"},
	{"a < b == c; -a ** -b", "(Binary < a b c) (Unary - (Binary ** a (Unary - b)))"},
	{"a if (b := c) else await d", "(Choice (Assign b c) a d)"},
	{"1if 0x_fF else.5e-3j", "(Choice 0x_fF 1 .5e-3j)"},
	{"f(a, *b, c=1, **d)", "(Call f a (Spread b) (Keyword c 1) (Spread:keys d))"},
	{"a[f():, ::2, ...]; a[*b]", "(Index a (List (Other (Call f)) (Other 2) (Other))) (Index a (List (Spread b)))"},
	{"{a: 1, **b}", "(Object (Pair a 1) (Spread:keys b))"},
	{"f(a for a in b if c)", "(Call f (Comprehension (Each a b (Block (If c (Block (Yield a)))))))"},
	{"{k: v async for k, v in d}", "(Comprehension (Each (List k v) d (Block (Yield (Pair k v)))))"},
	{"x = yield from a; yield", "(Assign x (Yield (Spread a))) (Yield)"},
	{"lambda a=f(): a", "(Func:arrow (List (Param a _ (Call f))) (Block (Return a)))"},
	{
		"@d\nasync def f(a, /, b: T = 1, *c: *U, e, **g) -> R:\n 'doc'\n return",
		`(Func:declared f (List (Param a) (Param b T 1) (Param:rest c (Spread U)) (Param:keys e) (Param:rest:keys g)) ` +
			`(Block "doc" (Return)) (List d) R)`,
	},
	{"def f[T: g(), *U = *V](*, a): pass", "(Other (Call g) (Spread V)) (Func:declared f (List (Param:keys a)) (Block))"},
	{"@d\nclass C(B, metaclass=m()): x = 1", "(Other (Call m)) (Class:declared C (List B) (Block (Assign x 1)) (List d))"},
	{"type A[T] = list[T]; type = type(a)", "(Assign A (Index list T)) (Assign type (Call type a))"},
	{"if a: b\nelif c: d\nelse: e", "(If a (Block b) (If c (Block d) (Block e)))"},
	{"if a:\n if b: c\nelse: d", "(If a (Block (If b (Block c))) (Block d))"},
	{"async for a, in b, c: break\nelse: d", "(Each (List a) (List b c) (Block (Break))) (Block d)"},
	{"while a: continue", "(While a (Block (Continue)))"},
	{
		"try: a\nexcept E as e: b\nexcept: pass\nelse: c\nfinally: d",
		"(Try (Block a c) (Block d) (Catch e (Block b) E) (Catch _ (Block)))",
	},
	{"try: a\nexcept* E, F: b", "(Try (Block a) _ (Catch _ (Block b) (List E F)))"},
	{"with (a as b, c,): d", "(Block:inline (Assign b a) c d)"},
	{"with (a).b as c, (d, e): f", "(Block:inline (Assign c (Member b a)) (List d e) f)"},
	{
		"match a:\n case 'x' | B.c | -1 as d: e\n case [f, *_], {'k': C(g, h=i), **j} if k(): pass\n case _: pass",
		`(Switch a (Case (List "x" (Member c B) (Unary - 1)) (Block e) (List d)) ` +
			`(Case (List) (Block) (List f g i j) (Call k)) (Case (List) (Block)))`,
	},
	{"match(a)\nmatch[a]: T\nmatch = case", "(Call match a) (Assign (Index match a) _ T) (Assign match case)"},

	{`'a' "b" r'\n\'' '''c'd'''`, `"ab\\n\\'c'd"`},
	{`'\x41\101\u00e9\U0001F600\q\t' '\` + "\n'", `"AAé😀\\q\t"`},
	{`b'\xff\u0041'`, `"\xff\\u0041"`},
	{`'\N{zero width space}\N{TAG LATIN SMALL LETTER A}\N{RLO}\N{DIGIT ONE}\N{SNOWMAN}'`, `"\u200b\U000e0061\u202e1�"`},
	{`'a' f'{{{b!r}}}\N{SPACE}' 'c'`, `(Template "a{" b "} c")`},
	{`f"{f"{a["k"]}":>{w()}.{n}}"`, `(Template (Template (Index a "k")) (Other (Call w) n))`},
	{`f"{a = }{b:=5}{c!=d}"`, `(Template "a = " a b (Binary != c d))`},
	{"f'{a # }\n}'", "(Template a)"},
	{`rt'\{a}'`, `(Template "\\" a)`},

	{"\ufeffif a:\r\n\tb \\\r\n  + '''\r\n'''\r\fc", `(If a (Block (Binary + b "\n"))) c`},
	{"ｅｖａｌ(é)", "(Call eval é)"},
	{"#!/bin/python\n# -*- coding: Latin-1 -*-\n'\xe9'", `"é"`},
	{"# vim: fileencoding=windows-1251\n'\xe4\xe0'", `"да"`},
	{"# coding: gbk\na", "a"},
	{"a\n# coding: latin-1\n'é'", `a "é"`},
}

func TestLowering(t *testing.T) {
	for _, c := range lowerings {
		f := Parse("a.py", []byte(c.source))
		if got := spell(f); got != c.want || len(f.Skipped) > 0 {
			t.Errorf("%q\n got %s %v\nwant %s", c.source, got, f.Skipped, c.want)
		}
	}
}

func TestLines(t *testing.T) {
	const source = "@d\nasync \\\ndef f():\n  '''\n  '''\n  (\n    a\n  ).b(f'''\n{g(\n)}''')\n\n# end\nh()"
	var got [][2]int32
	Parse("a.py", []byte(source)).Body.Walk(func(n *tree.Node) bool {
		if n.Is(tree.Func) || n.Is(tree.Call) {
			got = append(got, [2]int32{n.Line, n.EndLine})
		}
		return true
	})
	if want := [][2]int32{{2, 10}, {6, 10}, {9, 10}, {13, 13}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCommentsAreListedOnce(t *testing.T) {
	got := Parse("a.py", []byte("#a\nwith (b # b\n) as c: '#'\nd d # d\n  #e")).Comments
	want := []tree.Comment{{Line: 1, Text: "a"}, {Line: 2, Text: " b"}, {Line: 4, Text: " d"}, {Line: 5, Text: "e"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKeywordsHashApart(t *testing.T) {
	for keyword := tFalse; keyword < tokens; keyword++ {
		if wordToken(keywordText[keyword]) != keyword {
			t.Errorf("%q is not read as a keyword", keywordText[keyword])
		}
	}
}
