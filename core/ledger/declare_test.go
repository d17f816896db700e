package ledger

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestWhichDeclarationsCount(t *testing.T) {
	const broken, stands = `{"chain": "x"}`, "line 1: chain mismatch"
	good := declarationOf(1, broken, "why", "")
	without := func(key string) string { return strings.Replace(good, `"`+key+`"`, `"other"`, 1) }
	for name, c := range map[string]struct {
		rows                 []string
		firstBreak, declared string
	}{
		"fitting":         {[]string{good}, "", "line 1: declared break (why);"},
		"last wins":       {[]string{good, declarationOf(1, broken, "later", "")}, "", "line 1: declared break (later);"},
		"last is stale":   {[]string{good, declarationOf(1, "{}", "later", "")}, stands + staleDeclaration, ""},
		"blank why":       {[]string{declarationOf(1, broken, " ", "")}, stands, ""},
		"no why":          {[]string{without("why")}, stands, ""},
		"no op":           {[]string{without("op")}, stands, ""},
		"no hash":         {[]string{without("orphan_sha256")}, stands, ""},
		"no line":         {[]string{without("orphan_line")}, stands, ""},
		"line is a float": {[]string{strings.Replace(good, ": 1,", ": 1.0,", 1)}, stands, ""},
		"another line":    {[]string{declarationOf(2, broken, "why", "")}, stands, ""},
	} {
		text, prev := broken+"\n", "x"
		for _, row := range c.rows {
			text, prev = text+seal(prev, row)+"\n", chainFor(prev, row)
		}
		if got := outcomeOf(verifyText(text, Options{})); got.firstBreak != c.firstBreak || got.declared != c.declared {
			t.Errorf("%s: got %v", name, got)
		}
		if r := verifyText(text, Options{Strict: true}); r.Breaks != 1 || r.DeclaredBreaks != 0 || outcomeOf(r).declared != c.declared {
			t.Errorf("%s, strict: got %v", name, outcomeOf(r))
		}
	}
}

func TestChainAfterADeclaredUnchainedRow(t *testing.T) {
	first := seal(Genesis, `{"n": 1}`)
	starts := []string{statedChain(first), Genesis, "elsewhere"}
	for _, resume := range starts {
		more := fmt.Sprintf(`, "resume_prev": %q`, resume)
		if resume == Genesis {
			more = ""
		}
		for _, follows := range starts {
			next := seal(follows, `{"n": 3}`)
			r := verifyText(joinLines(first, "{}", next, seal(statedChain(next), declarationOf(2, "{}", "why", more))), Options{})
			want := "line 3: chain mismatch"
			if follows == resume {
				want = ""
			}
			if got := outcomeOf(r); got.firstBreak != want || r.DeclaredBreaks != 1 {
				t.Errorf("resumes at %s, follows %s: got %v", resume, follows, got)
			}
		}
	}
}

func TestOnlyTheFirstBreaksCanBeDeclared(t *testing.T) {
	const broken = `{"chain": "x"}`
	last, past := declarationOf(maxDeclarable, broken, "why", ""), declarationOf(maxDeclarable+1, broken, "why", "")
	text := strings.Repeat("0\n", maxDeclarable-1) + joinLines(broken, broken, seal("x", last), seal(chainFor("x", last), past))
	r := verifyText(text, Options{})
	if r.Breaks != maxDeclarable || r.DeclaredBreaks != 1 || r.Declared[0].Line != maxDeclarable {
		t.Errorf("got %v", outcomeOf(r))
	}
}

func TestDeclare(t *testing.T) {
	rows := numbered(4)
	broken := []string{rows[0], edited(rows[1]), "", `{"stray": 1}`, rows[2], edited(rows[3])}
	path := putFile(t, newPath(t), strings.Join(broken, " \r\n"))
	w := NewWriter(path)
	for i, step := range []struct {
		asked, want int64
		resume      string
	}{{6, 6, ""}, {0, 2, ""}, {0, 4, statedChain(rows[1])}} {
		line, chain, err := w.Declare(step.asked, ` a "reason" `)
		must(t, err)
		written := strings.Split(contentOf(t, path), "\n")
		row := parseJSON(written[len(written)-2])
		if line != step.want || row.Get("chain").Text() != chain || row.Get("orphan_sha256").Text() != hexSum(broken[line-1]) ||
			row.Get("why").Text() != `a "reason"` || row.Get("resume_prev").Text() != step.resume {
			t.Errorf("declared line %d as %s", line, row.Raw())
		}
		if r := VerifyFile(path, Options{}); r.Breaks != int64(2-i) || r.DeclaredBreaks != int64(i+1) {
			t.Errorf("after line %d: %v", line, outcomeOf(r))
		}
	}
	r := VerifyFile(path, Options{})
	if r.Scope != "bounded_declared_break" || r.Declared[1] != (Declaration{Line: 4, Row: 3, Why: `a "reason"`, AtRow: 8}) {
		t.Errorf("got %v, with %#v", outcomeOf(r), r.Declared)
	}
	if _, _, err := w.Declare(0, "more"); !isError[verdict.Refusal](err) {
		t.Errorf("with nothing left to declare: %v", err)
	}
}

func TestDeclareRefuses(t *testing.T) {
	rows := numbered(2)
	refusal := isError[verdict.Refusal]
	for name, c := range map[string]struct {
		text string
		line int64
		why  string
		is   func(error) bool
	}{
		"no break":       {joinLines(rows...), 0, "why", refusal},
		"an intact line": {joinLines(rows[0], "{}", rows[1]), 3, "why", refusal},
		"no such line":   {joinLines(rows[0], "{}"), 9, "why", refusal},
		"unparseable":    {joinLines(rows[0], "junk", "{}"), 0, "why", refusal},
		"duplicate key":  {joinLines(`{"a": 1, "a": 1, "chain": "x"}`), 1, "why", refusal},
		"prechain":       {joinLines("{}", rows[0]), 1, "why", refusal},
		"torn tail":      {rows[0] + "\n{", 2, "why", refusal},
		"blank reason":   {joinLines(rows[1]), 0, " \n", isError[*RowError]},
		"pin file":       {samplePin, 0, "why", isError[*verdict.GapError]},
	} {
		path := putFile(t, newPath(t), c.text)
		if _, _, err := NewWriter(path).Declare(c.line, c.why); !c.is(err) || contentOf(t, path) != c.text {
			t.Errorf("%s: got %#v, and the file is %q", name, err, contentOf(t, path))
		}
	}
	_, _, err := NewWriter(newPath(t)).Declare(0, "why")
	if gap, ok := errors.AsType[*verdict.GapError](err); !ok || gap.Reason != verdict.ReasonMissing {
		t.Errorf("absent file: got %v", err)
	}
}
