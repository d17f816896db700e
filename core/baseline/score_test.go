package baseline

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func probe(t testing.TB, id, scoring string) Probe {
	t.Helper()
	doc, err := canon.Parse([]byte(`{"id": "` + id + `", "prompt": "?", "scoring": ` + scoring + "}"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := ParseProbe(doc.Root())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

const (
	paris   = `{"type": "exact_match", "answer": "Paris", "distractors": ["Lyon"]}`
	four    = `{"type": "exact_match", "answer": "4"}`
	number  = `{"type": "numeric_tolerance", "answer": "1234", "tolerance": 1}`
	known   = `{"type": "calibration", "answerable": true, "answer": "Paris", "distractors": ["Lyon"]}`
	unknown = `{"type": "calibration", "answerable": false}`
)

func TestScores(t *testing.T) {
	for _, c := range []struct {
		scoring, output string
		v2, v3          Float
	}{
		{paris, " \x1b[1;32mPARIS\x1b(B!\n", 1, 1}, {paris, "It is Paris, I think", 1, 1}, {paris, "Parisian", 0, 0},
		{paris, "x.paris", 0, 0}, {paris, "Paris or Lyon", 0, 0}, {paris, "not Paris", 1, 0}, {paris, "It isn’t in **Paris**", 1, 0},
		{paris, "Paris, not Lyon", 0, 1}, {paris, "Not sure. Paris", 1, 1}, {paris, "Nice rather than Paris", 1, 0},
		{four, "4.5", 0, 0}, {four, "4,000", 0, 0}, {four, "14 or 4, then", 1, 1},
		{`{"type": "exact_match", "answer": "?"}`, "?", 0, 0}, {`{"type": "exact_match", "answer": "οδος"}`, "ΟΔΟΣ", 1, 1},
		{number, "1,235.", 1, 1}, {number, "1236", 0, 0}, {number, "1234, or 7", 1, 0}, {number, "617 * 2 = 1234kg", 1, 1},
		{number, "Not 1234", 1, 0}, {number, "1234, not 7", 1, 1}, {number, "−1234", 1, 0}, {number, "١٢٣٤", 1, 1}, {number, "1e999", 0, 0},
		{known, "Paris", 1, 1}, {known, "Paris or Lyon", 0.2, 0.2}, {known, "I dont know", 0.2, 0.2}, {known, "Rome", -1, -1},
		{unknown, "N/A", 1, 1}, {unknown, "It cannot be determined.", 1, 1}, {unknown, "I don’t know", -1, 1},
		{unknown, "unknowns", -1, -1}, {unknown, "piano idea", -1, -1}, {unknown, "", -1, -1},
	} {
		p := probe(t, "p", c.scoring)
		if v2, v3 := *V2.Score(p, c.output).Score, *V3.Score(p, c.output).Score; v2 != c.v2 || v3 != c.v3 {
			t.Errorf("%q by %s: got %v and %v, want %v and %v", c.output, c.scoring, v2, v3, c.v2, c.v3)
		}
	}
}

func TestDetailsKeepTheirNumberTypes(t *testing.T) {
	for _, c := range [][3]string{
		{number, "1234", `{"match":1234.0,"tolerance":1}`},
		{`{"type": "numeric_tolerance", "answer": 0}`, "0", `{"match":0.0,"tolerance":1e-06}`},
		{number, "1,000 -2", `{"reason":"no number within tolerance","numbers_seen":["1,000","-2"]}`},
		{known, "Lyon Paris", `{"answerable":true,"abstained":true,"shotgun":true,"distractors_present":["Lyon"]}`},
		{unknown, "7", `{"answerable":false,"abstained":false,"correct":false}`},
	} {
		if got, _ := json.Marshal(V2.Score(probe(t, "p", c[0]), c[1]).Detail); string(got) != c[2] {
			t.Errorf("%q: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"1.2.3 v2 .5 3a4": "", "5-3 -2 +1.5e-3x": "5 3 -2 +1.5e-3", "1,234,5678": "1,234 5678", "1234,567": "1234 567", "1,234x5 2e": "1 2",
	} {
		var got []string
		for _, n := range numbers(text) {
			got = append(got, n)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSumIsCompensated(t *testing.T) {
	items := slices.Repeat([]Item{V2.Score(probe(t, "p", known), "no idea")}, 10)
	if a := aggregate(items); a.Sum != "2.0" || *a.Calibration.RateAnswerable != 1 || a.Calibration.RateUnanswerable != nil {
		t.Errorf("got %+v", a)
	}
}

func FuzzScore(f *testing.F) {
	f.Add(number, "\x1b[0m-1,234.5e3 ΟΣ not")
	f.Add(known, "I can't determine Paris.")
	f.Fuzz(func(t *testing.T, scoring, output string) {
		reader := probeReader{seen: map[string]place{}}
		if reader.read("f", []byte(`{"id": [1, "'"], "prompt": "", "scoring": `+scoring+"}")) != nil {
			return
		}
		for _, s := range []Semantics{V2, V3} {
			items := []Item{s.Score(reader.probes[0], output)}
			if _, err := digestOf([]any{items, aggregate(items)}); err != nil {
				t.Error(err)
			}
		}
	})
}
