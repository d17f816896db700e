package ledger

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// refEntries spells out the definition of the leaves.
func refEntries(text string) (entries []string) {
	all, _ := refSplit(text)
	prev := Genesis
	for i, line := range all {
		row := parseJSON(line)
		if row.Kind() != canon.Object {
			continue
		}
		chain := row.Get("chain")
		body := string(canon.Form{}.Append(nil, row, chain))
		entries = append(entries, fmt.Sprintf("%d %d %s%s", i+1, len(entries), hexSum(prev + body)[32:], body))
		if chain.Kind() > canon.Null {
			prev = chain.Text()
		}
	}
	return entries
}

func TestLeavesAgreeWithReference(t *testing.T) {
	useCores(t, 3)
	random := rand.New(rand.NewPCG(5, 0))
	for range 1000 {
		text, size := newMess(random), 1+random.IntN(400)
		var got []string
		r := verifyInChunks(text, size, Options{Leaves: func(l *Leaf) error {
			entry := string(l.Entry())
			if l.Hash != sha256.Sum256([]byte("\x00"+entry)) {
				t.Errorf("chunks of %d, %q: the hash of line %d is not that of its entry", size, text, l.Line)
			}
			got = append(got, fmt.Sprintf("%d %d %s", l.Line, l.Index, entry))
			return nil
		}})
		if want := refEntries(text); !slices.Equal(got, want) {
			t.Fatalf("chunks of %d, %q:\n got %q\nwant %q", size, text, got, want)
		}
		if want := refVerify(text, false).outcome; outcomeOf(r) != want {
			t.Fatalf("chunks of %d, %q:\n got %v\nwant %v", size, text, outcomeOf(r), want)
		}
	}
}

func TestLeafVector(t *testing.T) {
	var got string
	verifyText(seal(Genesis, `{"a":1}`), Options{Leaves: func(l *Leaf) error {
		got = string(l.Entry()) + " " + base64.StdEncoding.EncodeToString(l.Hash[:])
		return nil
	}})
	if want := `3850215acff2c63a755f21b516920bfb{"a": 1} VJLjwkQlOlYHEYITgflb1QLeWPSYvMF+purylcue1+0=`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLooseLeaves(t *testing.T) {
	var loose []bool
	rows := []string{`{"a": 1.50}`, `{"a": 1, "a": 2}`, "{\"a\": \"\xff\"}", `{"a": 0.10000000000000001}`}
	verifyText(strings.Join(rows, "\n"), Options{Leaves: func(l *Leaf) error {
		loose = append(loose, l.Loose)
		return nil
	}})
	if !slices.Equal(loose, []bool{false, true, true, true}) {
		t.Errorf("got %v", loose)
	}
}

func TestLeavesCanStopTheReading(t *testing.T) {
	stop := errors.New("enough")
	if r := verifyText(joinLines(numbered(3)...), Options{Leaves: func(*Leaf) error { return stop }}); !errors.Is(r.Err, stop) {
		t.Errorf("got %v", r.Err)
	}
}
