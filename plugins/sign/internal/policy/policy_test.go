package policy

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"
)

// withKeys puts keys in place of $L, $A, $B and $C, and a private one for $P.
func withKeys(text string) []byte {
	for _, name := range "LABC" {
		private, public, _ := note.GenerateKey(rand.NewChaCha8([32]byte{byte(name)}), "example.com/"+string(name))
		text = strings.NewReplacer("$"+string(name), public, "$P", private).Replace(text)
	}
	return []byte(text)
}

const three = "log $L # ours\n\n\twitness a $A https://a.example\nwitness b $B\nwitness c $C\n"

func TestQuorums(t *testing.T) {
	for rest, want := range map[string]string{ // the sets that meet it
		"quorum none":                                 ", a, b, ab, c, ac, bc, abc",
		"# old line ends\rquorum c":                   "c, ac, bc, abc",
		"quorum b":                                    "b, ab, bc, abc",
		"group g all a b c\nquorum g":                 "abc",
		"quorum g\ngroup g 2 a b c":                   "ab, ac, bc, abc",
		"group g any a b\ngroup h all g c\nquorum h ": "ac, bc, abc",
	} {
		p, err := Parse(withKeys(three + rest))
		if err != nil {
			t.Fatalf("%q: %v", rest, err)
		}
		var met []string
		for _, set := range []string{"", "a", "b", "ab", "c", "ac", "bc", "abc"} {
			if p.Met(strings.Split(set, "")) {
				met = append(met, set)
			}
		}
		if got := strings.Join(met, ", "); got != want {
			t.Errorf("%q is met by %s, want %s", rest, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		three:                                    "no quorum",
		three + "quorum d":                       "not the name",
		three + "quorum a\nquorum none":          "line 7: a policy has only one quorum",
		three + "group g 0 a":                    "threshold",
		three + "group g 3 a b":                  "threshold",
		three + "group g 2 a a":                  "count twice",
		three + "group g any a\ngroup h 2 a g":   "count twice",
		three + "group g any g":                  "earlier line",
		three + "group a any b":                  "taken",
		three + "witness d $A":                   "same key",
		three + "witness d $L":                   "same key",
		"witness none $A":                        "taken",
		"witness a x$A":                          "witness's key",
		"witness a $A ftp://a.example":           "URL",
		"log example.com/L":                      "log's key",
		"log $P":                                 "private key",
		"$P":                                     "private key",
		"witnesses a $A":                         "expected one of",
		"log $L\nwitness a $A b c\nquorum a # x": "line 2",
	} {
		if _, err := Parse(withKeys(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "example") {
			t.Errorf("%q: got %v, want %q and no quotation", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withKeys(three + "group g any a b\ngroup h 2 g c\nquorum h"))
	f.Fuzz(func(t *testing.T, text []byte) {
		p, err := Parse(text)
		if err != nil {
			return
		}
		var all []string
		for _, w := range p.Witnesses {
			all = append(all, w.Name)
		}
		if !p.Met(all) || p.Met(nil) == p.NeedsWitnesses() {
			t.Fatal("the quorum cannot be met, or is met by nobody")
		}
	})
}
