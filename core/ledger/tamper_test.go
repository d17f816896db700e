package ledger

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// variedLedger returns honest rows whose chain stands first, last or between.
// Where it is not last, a decoy takes its place.
func variedLedger(random *rand.Rand, count, width int) (rows []string) {
	prev := Genesis
	for i := range count {
		members := []string{fmt.Sprintf(`"n": %d`, i), `"f": [0.25, null]`, fmt.Sprintf(`"text": "é\n%s"`, strings.Repeat("x", random.IntN(width)))}
		at := len(members)
		if random.IntN(3) == 0 {
			members, at = append(members, `"decoy": "`+hexSum(prev)[:32]+`"`), random.IntN(len(members))
		}
		prev = chainFor(prev, "{"+strings.Join(members, ", ")+"}")
		rows = append(rows, "{"+strings.Join(slices.Insert(members, at, `"chain": "`+prev+`"`), ", ")+"}")
	}
	return rows
}

func canonical(row string) string { return string(canon.Form{}.Append(nil, parseJSON(row))) }

// tamper changes a ledger at an index before its last, and says how.
func tamper(random *rand.Rand, rows []string, at int) (changed []string, how string) {
	rows = slices.Clone(rows)
	later := at + 1 + random.IntN(len(rows)-at-1)
	switch random.IntN(6) {
	case 0:
		return slices.Delete(rows, at, at+1), "deletion"
	case 1:
		return slices.Insert(rows, at, rows[later]), "insertion"
	case 2:
		rows[at], rows[later] = rows[later], rows[at]
		return rows, "swap"
	}
	for {
		row := []byte(rows[at])
		row[random.IntN(len(row))] = "019afx\" \\,.-{\x00\xff"[random.IntN(15)]
		// A row that loses its chain key is a break only after the first.
		if kept := parseJSON(string(row)); canonical(string(row)) != canonical(rows[at]) && (at > 0 || kept.Len() == 0 || hasKeys(kept, "chain")) {
			rows[at] = string(row)
			return rows, "edit"
		}
	}
}

func TestTamperingIsCaughtAtItsLineWhereverChunksFall(t *testing.T) {
	for _, cores := range []int{1, 2, 8} {
		t.Run(fmt.Sprint(cores, " cores"), func(t *testing.T) {
			useCores(t, cores)
			random := rand.New(rand.NewPCG(uint64(cores), 0))
			for range 15 {
				rows := variedLedger(random, 2+random.IntN(24), 100)
				wantIntact(t, verifyInChunks(joinLines(rows...), 1+random.IntN(900), Options{}), len(rows))
				for at := range len(rows) - 1 {
					changed, how := tamper(random, rows, at)
					text := joinLines(changed...)
					want := refVerify(text, false).outcome
					for _, size := range []int{50, 1 + random.IntN(900)} {
						if r := verifyInChunks(text, size, Options{}); outcomeOf(r) != want || r.Verdict != verdict.Broken || r.FirstBreak.Line != int64(at+1) {
							t.Fatalf("%s at line %d, chunks of %d: got %v\n%s", how, at+1, size, outcomeOf(r), text)
						}
					}
				}
			}
		})
	}
}

func TestOneEditIsOneBreakInChunksOfRealSize(t *testing.T) {
	useCores(t, 4)
	random := rand.New(rand.NewPCG(4, 0))
	for _, rows := range [][]string{variedLedger(random, 800, 2000), variedLedger(random, 5, 3*lines.BlockSize)} {
		text := joinLines(rows...)
		wantIntact(t, verifyText(text, Options{}), len(rows))

		targets := []int{0, len(rows) - 1}
		verifyText(text, Options{Progress: func(size int64) {
			if next := strings.Count(text[:size], "\n"); next < len(rows) {
				targets = append(targets, next-1, next)
			}
		}})
		if slices.Sort(targets); len(targets) < 4 {
			t.Fatal("the ledger is one chunk")
		}
		for _, at := range slices.Compact(targets) {
			changed := slices.Clone(rows)
			changed[at] = strings.Replace(rows[at], "0.25", "0.26", 1)
			if r := verifyText(joinLines(changed...), Options{}); r.Breaks != 1 || *r.FirstBreak != (Break{int64(at + 1), "chain mismatch"}) {
				t.Errorf("line %d of %d: got %v", at+1, len(rows), outcomeOf(r))
			}
		}
	}
}
