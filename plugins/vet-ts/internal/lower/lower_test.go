package lower

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func lowered(path, source string) *tree.File {
	return File(tree.Source{Path: path, Text: []byte(source)})
}

func spelled(f *tree.File) string {
	var statements []string
	for _, statement := range f.Body.From(0) {
		statements = append(statements, statement.String())
	}
	return strings.Join(statements, " ")
}

// Each case has the extensions to try, a source, and its statements.
var cases = [][3]string{
	{"js ts", `import d, {x as y} from "m"; import * as n from "./n.js"; import "s"`,
		`(Assign:declared d (Member default (Import m))) (Assign:declared y (Member x (Import m))) (Assign:declared n (Import ./n.js)) (Import s)`},
	{"js ts", `export * from "a"; export * as n from "b"; export {x as y} from "c"; export {k}`,
		`(ImportAll (Import a)) (Export n (Import b)) (Export y (Member x (Import c))) (Export k k)`},
	{"js ts", `export const {a, b: [, c = f()], ...r} = o`,
		`(Assign:declared (Object (Pair "a" a) (Pair "b" (List _ (Default c (Call f)))) (Spread r)) o) (Export a a) (Export c c) (Export r r)`},
	{"MJS Mts", `export default function f() {}`, `(Func:declared f (List) (Block)) (Export default f)`},
	{"cjs cts", "require(`a`); import('b'); require(c)", `(Import a) (Import b) (Call require c)`},
	{"ts", `import a = require("a"); export = a`, `(Assign:declared a (Import a)) (Assign (Member exports module) a)`},
	{"js ts", `var a = 1, b`, `(Block:inline (Assign:declared:hoisted a 1) (Assign:declared:hoisted b))`},
	{"js ts", `f = async (a = g(), ...b) => await a?.[b]`,
		`(Assign f (Func:arrow (List (Param a _ (Call g)) (Param:rest b)) (Block (Return (Index a b)))))`},
	{"ts tsx", `function f(this: T, a?: N.A<B> | null, b: A | B): R {}`,
		`(Func:declared f (List (Param a (Member A N)) (Param b)) (Block) _ R)`},
	{"js ts", `@d class C extends mix(B) { @e static p = v(); @t(1) m() {} get g() {} set g(v) {} static { s() } [k()]() {} }`,
		`(Class:declared C (List (Call mix B)) (Block (Other e) (Assign:static p (Call v)) (Func:declared m (List) (Block) (List (Call t 1))) ` +
			`(Func:declared:getter g (List) (Block)) (Func g (List (Param v)) (Block)) (Other:static (Block (Call s))) ` +
			`(Other (Call k)) (Func:declared [k()] (List) (Block))) (List d))`},
	{"ts", `class C { constructor(private a: A, @I(K) b) {} }`,
		`(Class:declared C (List) (Block (Func:declared constructor (List (Param:field a A) (Param b)) (Block) (List (Other (Call I K))))))`},
	{"ts", `enum E {A, B = f()} namespace N { export const c = 1 }`,
		`(Assign:declared E (Object (Pair "A" 0) (Pair "B" (Call f)))) ` +
			`(Block:inline (Assign:declared c 1) (Assign:declared:hoisted N (Binary || N (Object (Pair "c" c)))))`},
	{"js ts", `if (a) b(); else if (c) {} else throw d`, `(If a (Block (Call b)) (If c (Block) (Block (Throw d))))`},
	{"js ts", `switch (a) { case f(): break; default: g() }`,
		`(Switch a (Case (List (Call f)) (Block:inline (Break))) (Case (List) (Block:inline (Call g))))`},
	{"js ts", `for (let i = 0; i < n; i++) f(); for (var k in o); l: do continue l; while (c)`,
		`(Block (Assign:declared i 0) (While (Binary < i n) (Block (Call f) (Unary ++ i)))) (Each:declared:hoisted:keys k o (Block)) ` +
			`(While c (Block (Continue)))`},
	{"js ts", `l: { f() }`, `(While _ (Block (Call f) (Break)))`},
	{"js ts", `try { a } catch (e) { b } finally { c }`, `(Try (Block a) (Block c) (Catch e (Block b)))`},
	{"js ts", `x = {a, [k]: undefined, m() {}, ...s, 'q': /a/g}`,
		`(Assign x (Object (Pair "a" a) (Pair k null) (Pair "m" (Func m (List) (Block))) (Spread s) (Pair "q" (Regex a "g"))))`},
	{"js ts", "sql`a\\n${b}!`; new A.B; x ||= a + b + c !== d ? 1 : -2",
		`(Call:tagged sql (Template "a\n" b "!")) (Call:new (Member B A)) (Assign || x (Choice (Binary != (Binary + a b c) d) 1 (Unary - 2)))`},
	{"js ts", `\u0065val("\x41\101\u{1F600}\ud83d\ude00\q\` + "\n" + `")`, `(Call eval "AA😀😀q")`},
	{"js ts", `function* g() { yield* h() }`, `(Func:declared g (List) (Block (Yield (Spread (Call h)))))`},
	{"js jsx tsx", `<p id="a?b&c=1" {...f()}>R & D <A.B on={() => g()}/>{h()}</p>`,
		`(Other "a?b&c=1" (Spread (Call f)) (Other (Member B A) (Func:arrow (List) (Block (Return (Call g))))) (Call h))`},
	{"ts", `x = <T>f() as U satisfies V; declare const y: T; interface I {}`, `(Assign x (Call f))`},
	{"js", `function f(a: A): void {}`, `(Func:declared f (List (Param a A)) (Block) _ void)`},

	// What the grammar misreads without an error.
	{"ts tsx", `a && b!.c("it!")`, `(Binary && a (Call (Member c b) "it!"))`},
	{"ts tsx", `a ?? !await f<{b: B}>(x)`, `(Binary ?? a (Unary ! (Call f x)))`},
	{"ts", `(a || b)<T>(x)`, `(Call (Binary || a b) x)`},
	// What it rejects.
	{"js ts", `await using a = f(); for (using b of c);`, `(Assign:declared a (Call f)) (Each:declared b c (Block))`},
	{"ts", `export type * from "a"; export type * as b from "b"`, `(ImportAll (Import a)) (Export b (Import b))`},
	{"js ts", `import a from "a" assert {type: "json"}; export * from "b" with {type: "json"}; import defer * as c from "c"`,
		`(Assign:declared a (Member default (Import a))) (ImportAll (Import b)) (Assign:declared c (Import c))`},
	{"ts", "interface I<in A, out B, in out C> {\n  a: A\n  in: B\n  /** c */\n  <T>(t: T): C\n}\nf()", `(Call f)`},
	{"ts", "type T = `a\\`b${U}`\nlet v: import('m').V<T> = f()", `(Assign:declared v (Call f))`},
	{"ts", "using(a); abstract(b); export default abstract class {}", `(Call using a) (Call abstract b) (Export default (Class (List) (Block)))`},
	{"js ts", "f('\x00')", `(Call f "\x00")`},
	{"ts", "interface I { a: # }\nf()", `(Call f)`},
}

func TestLowering(t *testing.T) {
	for _, c := range cases {
		for extension := range strings.FieldsSeq(c[0]) {
			if f := lowered("a."+extension, c[1]); spelled(f) != c[2] || f.Skipped != nil {
				t.Errorf("%s: %s\n got %s %v\nwant %s", extension, c[1], spelled(f), f.Skipped, c[2])
			}
		}
	}
}

const sample = "#!/usr/bin/env node\n/* é\n*/ class A {\n@d\nm() { // why\nf(`a\nb`)\n}}\n"

func TestLinesAndComments(t *testing.T) {
	f := lowered("a.ts", sample)
	method := f.Body.Kid(0).Kid(1).Kid(0)
	call := method.Kid(1).Kid(0)
	if got := [...]int32{method.Line, method.EndLine, call.Line, call.EndLine}; got != [...]int32{5, 8, 6, 7} {
		t.Errorf("the lines of the method and the call are %v", got)
	}
	if want := []tree.Comment{{Line: 2, Text: " é\n"}, {Line: 5, Text: " why"}}; !reflect.DeepEqual(f.Comments, want) {
		t.Errorf("the comments are %+v", f.Comments)
	}
}

func TestEncodingsGiveTheSameFile(t *testing.T) {
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + sample)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for name, source := range map[string]string{
		"BOM": "\ufeff" + sample, "UTF-16LE": string(little), "UTF-16BE": string(big),
		"CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"),
	} {
		if got := lowered("a.ts", source); !reflect.DeepEqual(got, lowered("a.ts", sample)) {
			t.Errorf("%s gives %s %v", name, spelled(got), got.Skipped)
		}
	}
	if f := lowered("a.js", "// caf\xe9\nf('\xe9')"); spelled(f) != `(Call f "\xe9")` || f.Skipped != nil {
		t.Errorf("Latin-1 gives %s %v", spelled(f), f.Skipped)
	}
	if f := lowered("a.js", ""); f.Body == nil || f.Skipped != nil {
		t.Errorf("an empty file gives %+v", f)
	}
}
