package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A reference verifies the plain way: all in memory, one pass to collect the
// declarations and another to walk the chain.
type reference struct {
	outcome
	strict       bool
	prev         string
	declarations map[int64]canon.Value
	statuses     []Status
}

func refUnfinished(text string) bool {
	_, err := canon.Parse([]byte(text))
	syntax, ok := errors.AsType[*canon.SyntaxError](err)
	return ok && syntax.Unfinished && strings.HasPrefix(text, "{")
}

// refSplit returns the trimmed lines, less any torn tail.
func refSplit(text string) (all []string, torn bool) {
	for line := range strings.SplitSeq(text, "\n") {
		all = append(all, strings.Trim(line, " \t\r"))
	}
	const filler = "\x00 \t\r"
	last := &all[len(all)-1]
	before, after := strings.TrimRight(*last, filler), strings.TrimLeft(*last, filler)
	switch {
	case *last != "" && before == "", refUnfinished(before), refUnfinished(after):
		*last = ""
	case before != *last && parseJSON(before).Kind() == canon.Object:
		*last = before
	default:
		return all, false
	}
	return all, true
}

func refVerify(text string, strict bool) *reference {
	r := &reference{strict: strict, prev: Genesis, declarations: map[int64]canon.Value{}}
	all, torn := refSplit(text)
	for _, line := range all {
		row := parseJSON(line)
		number, ok := row.Get("orphan_line").Int()
		if ok && row.Get("op").Text() == "chain_break_declared" && row.Get("orphan_sha256").Kind() != canon.Absent &&
			strings.TrimSpace(row.Get("why").Text()) != "" && row.Get("chain").Kind() == canon.String {
			r.declarations[number] = row
		}
	}
	for i, line := range all {
		if line != "" {
			status, words := r.judge(int64(i+1), line)
			r.count(i+1, status, words)
		}
	}
	if torn {
		counted := all[len(all)-1] != "" && r.statuses[len(r.statuses)-1] == Broken
		if r.count(len(all), Torn, "unparseable"); strict && counted {
			r.breaks-- // a line is at most one break
		}
	}
	r.conclude()
	return r
}

func (r *reference) conclude() {
	var scopes []string
	for i, status := range []Status{Prechain, Declared, Inexact, Torn} {
		if slices.Contains(r.statuses, status) {
			scopes = append(scopes, []string{"prechain_skipped", "declared_break", "inexact_number", "torn_tail"}[i])
		}
	}
	r.scope = "full"
	switch {
	case len(scopes) > 0:
		r.scope = "bounded_" + strings.Join(scopes, "+")
	case len(r.statuses) == 0:
		r.scope = "empty"
	default:
		r.verdict = verdict.Verified
	}
	if r.breaks > 0 {
		r.verdict = verdict.Broken
	}
}

func (r *reference) count(number int, status Status, words string) {
	if r.strict && status != Intact {
		status = Broken
	}
	if r.statuses = append(r.statuses, status); status == Broken {
		r.breaks++
		r.firstBreak = cmp.Or(r.firstBreak, fmt.Sprintf("line %d: %s", number, words))
	}
}

// judge returns a line's status, and its words if it counts as a break.
func (r *reference) judge(number int64, line string) (Status, string) {
	doc, err := canon.Parse([]byte(line))
	switch {
	case errors.Is(err, canon.ErrTooDeep):
		return Broken, "nested too deeply"
	case err != nil:
		return Broken, "unparseable"
	case doc.Root().Kind() != canon.Object:
		return Broken, "not a JSON object"
	}
	r.rows++
	chain := doc.Root().Get("chain")
	if chain.Kind() == canon.Absent || chain.Kind() == canon.Null {
		if r.chained == 0 {
			r.prechain++
			return Prechain, "unchained (prechain) row rejected in strict mode"
		}
		status, words := r.excuse(number, line, "unchained row after chain began")
		if status == Declared && !r.strict {
			r.prev = Genesis
			if resume := r.declarations[number].Get("resume_prev"); resume.Kind() == canon.String {
				r.prev = resume.Text()
			}
		}
		return status, words
	}
	r.chained++
	prev := r.prev
	r.prev = chain.Text()
	switch {
	case chain.Kind() != canon.String:
		return Broken, "non-string chain value"
	case doc.Flaws()&canon.InvalidUTF8 != 0:
		return Broken, "invalid UTF-8"
	case doc.Flaws()&canon.DuplicateKey != 0:
		return Broken, "duplicate key '" + doc.RepeatedKey() + "'"
	case chainFor(prev, line) != chain.Text():
		return r.excuse(number, line, "chain mismatch")
	case doc.Flaws()&canon.InexactNumber != 0:
		return Inexact, "inexact number"
	}
	return Intact, ""
}

const staleDeclaration = "; a declaration names this line, but the line has changed since"

func (r *reference) excuse(number int64, line, words string) (Status, string) {
	d, ok := r.declarations[number]
	if !ok {
		return Broken, words
	}
	if strings.ToLower(d.Get("orphan_sha256").Text()) != hexSum(line) {
		return Broken, words + staleDeclaration
	}
	r.declared += fmt.Sprintf("line %d: declared break (%s);", number, d.Get("why").Text())
	return Declared, words
}

// checkAgainstReference compares reports, and the status of each line.
func checkAgainstReference(t *testing.T, text string, chunkSize int) {
	t.Helper()
	for _, strict := range []bool{false, true} {
		want := refVerify(text, strict)
		r := verifyInChunks(text, chunkSize, Options{Strict: strict})
		var statuses []Status
		again := verifyInChunks(text, len(text)+1, Options{Strict: strict, Each: func(l *Line) error {
			r.Settle(l)
			statuses = append(statuses, l.Status)
			return nil
		}})
		if outcomeOf(r) != want.outcome || outcomeOf(again) != want.outcome || !slices.Equal(statuses, want.statuses) {
			t.Fatalf("strict %v, chunks of %d, %q:\n got %v\n and %v\nwant %v\nstatuses %v, want %v",
				strict, chunkSize, text, outcomeOf(r), outcomeOf(again), want.outcome, statuses, want.statuses)
		}
	}
}

// A mess is a ledger with every kind of line, in which declarations mostly fit.
type mess struct {
	*rand.Rand
	lines  []string
	chains []string // all that were stated, and two that never are
	faults []int    // the lines most worth declaring
}

func (m *mess) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *mess) someChain() string {
	if m.IntN(5) > 0 {
		return m.chains[len(m.chains)-1]
	}
	return m.pick(m.chains...)
}

func (m *mess) declaration() string {
	number := 1 + m.IntN(len(m.lines)+3)
	if len(m.faults) > 0 && m.IntN(6) > 0 {
		number = m.faults[m.IntN(len(m.faults))]
	}
	line := "{}" // which a line yet to come may turn out to be
	if number <= len(m.lines) && m.IntN(8) > 0 {
		line = m.lines[number-1]
	}
	resume := fmt.Sprintf(`, "resume_prev": %q`, m.pick(m.chains...))
	return declarationOf(number, line, m.pick("a", "b", "c", "d", " "), m.pick("", `, "resume_prev": null`, resume, resume))
}

func (m *mess) line() string {
	row := m.pick(`{"n": 1}`, `{"z":[1.50],"a":"é"}`, `{"n": 2}`, `{"x": 0.10000000000000001}`)
	switch kind := m.IntN(20); {
	case kind < 7:
		return seal(m.someChain(), row)
	case kind < 13:
		return seal(m.someChain(), m.declaration())
	case kind < 19:
		m.faults = append(m.faults, len(m.lines)+1)
		return m.pick(row, "{}", `{"chain": null}`, edited(seal(Genesis, row)), seal("other", row))
	}
	return m.pick("", " \t", "[1]", "junk", `{"a": `, `{"chain": 7}`, `{"chain": ""}`, m.declaration(),
		seal(m.someChain(), `{"a": 1, "a": 2}`), seal(m.someChain(), "{\"a\": \"\xff\"}"))
}

func newMess(random *rand.Rand) string {
	m := &mess{Rand: random, chains: []string{"other", "", Genesis}}
	for range m.IntN(14) {
		line := m.line()
		if m.lines = append(m.lines, line); parseJSON(line).Get("chain").Kind() > canon.Null {
			m.chains = append(m.chains, statedChain(line))
		}
	}
	return strings.Join(m.lines, m.pick("\n", "\n", " \r\n")) +
		m.pick("\n", "\n", "\n", "", "\x00", "\n\x00\x00", "\n{\"a\": [", "\n{\"a\x00", "\n\x00{", "\n \x00{", "\n\x00{\x00", "\n[")
}

func TestVerifyAgreesWithReference(t *testing.T) {
	useCores(t, 3)
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		checkAgainstReference(t, newMess(random), 1+random.IntN(400))
	}
}

func FuzzVerify(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 30 {
		f.Add(newMess(random), uint8(random.Uint32()))
	}
	f.Fuzz(func(t *testing.T, text string, chunkSize uint8) { checkAgainstReference(t, text, 1+int(chunkSize)) })
}

// FuzzDeclarations varies the seed, as no change to a text makes a hash fit.
func FuzzDeclarations(f *testing.F) {
	f.Add(uint64(3))
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		checkAgainstReference(t, newMess(random), 1+random.IntN(400))
	})
}
