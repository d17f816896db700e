package dedup

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestFingerprint(t *testing.T) {
	var f fingerprinter
	if got := f.hash("hello"); got != 0xa7b6eda801e5347d {
		t.Errorf("hash = %x", got)
	}
	long := strings.Repeat("north south south east ", 300) // overflows a lane
	for text, want := range map[string]uint64{
		"Hello, world!": 0x0030c12801c4100d, "abcdef": 0xf4238b6e49ffd033, "?": 0, long: newPlain(long).fingerprint,
	} {
		if got := f.fingerprint(new(normaliser).normalise(text).form); got != want {
			t.Errorf("%.20q: %x, want %x", text, got, want)
		}
	}
}

func kept(t *testing.T, opts Options, texts ...string) int {
	t.Helper()
	result, err := Dedup(texts, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Report.Kept
}

func TestMeaningIsKeptAtAnyThreshold(t *testing.T) {
	padding := strings.Repeat("the job ran well ", 50)
	for _, pair := range [][2]string{
		{"-500", "500"}, {"+5", "5"}, {"1.5", "1,5"}, {"1 2", "2 1"}, {"1 2", "12"}, {"v1.2", "v1.3"}, {"٣", "٤"}, {".5", "5"},
		{"–500", "500"}, {"−500", "500"}, {"5%", "5"}, {"$5", "€5"}, {"x == y", "x != y"}, {"x = y", "x != y"}, {"a < b", "a > b"},
		{"a * b", "a / b"}, {"6*2", "6/2"}, {"👍", "👎"}, {"कि", "की"},
		{"do", "do NOT"}, {"can", "can't"}, {"can", "can’t"}, {"with", "without"}, {"not", "not not"},
	} {
		if kept(t, Options{64, 0, First}, padding+pair[0], padding+pair[1]) != 2 {
			t.Errorf("%q were merged", pair)
		}
	}
}

func TestSpellingIsDisregarded(t *testing.T) {
	for _, pair := range [][2]string{
		{"Straße", "STRASSE"}, {"ﬁle １２", "file 12"}, {"cafe\u0301", "CAFÉ"}, {"ΟΔΟΣ", "οδος"}, {"ᏣᎳᎩ", "ꮳꮃꭹ"},
		{"* step 1.", "- Step 1"}, {"wait...5 more!", "wait 5 more"}, {"don't", "DON’T"}, {"?  ?", " ? ?\n"},
	} {
		if kept(t, Options{0, 1, First}, pair[:]...) != 1 {
			t.Errorf("%q were not merged", pair)
		}
	}
}

func TestKeep(t *testing.T) {
	texts := []string{"né", "other", "NÉ!!", "né...", "né¡¡¡", "Né"}
	for keep, want := range map[Keep]Report{
		First:   {2, 4, 16, 4, []int{2, 3, 4, 5}, []int{0, 0, 0, 0}},
		Last:    {2, 4, 16, 4, []int{0, 2, 3, 4}, []int{5, 5, 5, 5}},
		Longest: {2, 4, 13, 3, []int{0, 2, 4, 5}, []int{3, 3, 3, 3}},
	} {
		if got, err := Dedup(texts, Options{12, 0.95, keep}); err != nil || !reflect.DeepEqual(got.Report, want) {
			t.Errorf("%s: %+v, %v; want %+v", keep, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, opts := range []Options{{}, {-1, 1, First}, {65, 1, First}, {1, -0.1, First}, {1, 1.1, First}, {1, math.NaN(), First}} {
		if _, err := Dedup(nil, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	if _, err := Dedup([]string{"a", "\xff"}, Defaults()); err == nil {
		t.Error("a text that is not UTF-8 was accepted")
	}
	for input, want := range map[string]string{"a\nb\xff\nc": "line 2 is not UTF-8", `["\ud800"]`: "surrogate"} {
		if _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", input, err, want)
		}
	}
}

func TestRead(t *testing.T) {
	for input, want := range map[string][]string{
		"":                              nil,
		"[]":                            nil,
		"[\n\"é\\n\", \"\"]\n":          {"é\n", ""},
		"[\"a\",\n1]":                   {`["a",`, "1]"},
		"[info] a\n[info]":              {"[info] a", "[info]"},
		" a \n\n\u3000\x1f\nb\u2028é\r": {" a ", "b", "é"},
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(input)
		for _, saved := range []string{input, "\ufeff" + input, strings.ReplaceAll(input, "\n", "\r\n"), wide} {
			if got, err := Read(strings.NewReader(saved)); err != nil || !slices.Equal(got.Texts, want) {
				t.Errorf("%q: %+v, %v; want %q", saved, got, err, want)
			}
		}
	}
}

// FuzzScanners holds the scanners to the expressions that define them.
func FuzzScanners(f *testing.F) {
	numbers, words := regexp.MustCompile(`[-+]?[0-9]+([.,][0-9]+)*`), regexp.MustCompile(`[\pL\pN_]+`)
	for _, seed := range []string{"1-2+-3.4,5..6,", "Can't_x ½ İ", "[\"a\", \"A\"]", "-\n.5 a / b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		in, _ := Read(strings.NewReader(input))
		texts := in.Texts
		for _, text := range texts {
			folded := fold(text)
			if got := strings.Fields(string(appendNumbers(nil, folded))); !slices.Equal(got, numbers.FindAllString(folded, -1)) {
				t.Errorf("numbers of %q: %q", folded, got)
			}
			if got := string(appendWords(nil, folded)); got != strings.Join(words.FindAllString(folded, -1), " ") {
				t.Errorf("words of %q: %q", folded, got)
			}
		}
		opts := Options{20, 0.4, First}
		if got, want := cluster(texts, opts), allPairs(texts)(opts); !slices.Equal(got, want) {
			t.Errorf("clusters of %q: %v, want %v", texts, got, want)
		}
	})
}
