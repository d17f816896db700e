package pin

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestDigestVector(t *testing.T) {
	want := Pin{
		Namespace: "demo", Rows: 2, Chain: "1cd546deef735024c099cf23d3e62772", AsOf: "2026-09-24T12:40:39Z",
		Prev: "witness-genesis", Self: "6efe39305dfcaaecc7816c3c62e73d24",
	}
	text, err := json.Marshal(want)
	must(t, err)
	if f := readText(string(text)); f.Gap != nil || len(f.Pins) != 1 || f.Pins[0] != want {
		t.Errorf("got %+v and %+v", f.Pins, f.Gap)
	}
}

var (
	firstPin  = pinFile(honest.pin(1))
	secondPin = linked(digestOf(honest.pin(1)), honest.pin(2))
)

// faults are lines that cannot follow firstPin, with the words for them.
var faults = [][2]string{
	{"junk", "unparseable"},
	{secondPin[:40], "unparseable"},
	{"[]", "not a JSON object"},
	{strings.Repeat("[", 513), "nested too deeply"},
	{strings.Replace(secondPin, `"ns"`, "\"\xff\"", 1), "invalid UTF-8"},
	{`{"rows": 9, ` + secondPin[1:], `duplicate key "rows"`},
	{`{"rows": 1, "chain": "x"}`, `not a pin, as it has no "namespace"`},
	{`{"namespace": "ns", "chain": "x"}`, `not a pin, as it has no "rows"`},
	{`{"namespace": "ns", "rows": 1}`, `not a pin, as it has no "chain"`},
	{honest.pin(2), "unchained pin after the chain began"},
	{`{"prev": null, ` + honest.pin(2)[1:], "unchained pin after the chain began"},
	{firstPin, "pin chain mismatch"},
	{`{"prev": 7, ` + honest.pin(2)[1:], "pin chain mismatch"},
	{strings.Replace(secondPin, `"self"`, `"other"`, 1), "chained pin missing its self-digest"},
	{strings.Replace(secondPin, `"self"`, `"self": null, "other"`, 1), "chained pin missing its self-digest"},
	{strings.Replace(secondPin, `"rows": 2`, `"rows": 1`, 1), "pin content does not match its own digest"},
	{`{"unknown": 1, ` + secondPin[1:], "pin content does not match its own digest"},
}

func TestFaults(t *testing.T) {
	for _, fault := range faults {
		f := readText(firstPin + " \r\n" + fault[0])
		if f.Gap == nil || f.Gap.Reason != verdict.ReasonUnreadable || f.Gap.Where != "pins" ||
			!strings.HasPrefix(f.Gap.Detail, "line 3: "+fault[1]+";") || len(f.Pins) != 1 {
			t.Errorf("%.80q: got %d pins and %+v, want %q", fault[0], len(f.Pins), f.Gap, fault[1])
		}
	}
}

func TestSoundFiles(t *testing.T) {
	both := firstPin + secondPin
	for name, c := range map[string]struct {
		text         string
		pins, legacy int
	}{
		"empty":               {"", 0, 0},
		"chained":             {both, 2, 0},
		"no final LF":         {strings.TrimSpace(both), 2, 0},
		"BOM and CRLF":        {"\ufeff" + strings.ReplaceAll(both, "\n", "\r\n\r\n"), 2, 0},
		"another spelling":    {strings.NewReplacer(" ", "", `"ns"`, `"n\u0073"`).Replace(both), 2, 0},
		"unknown keys":        {pinFile(`{"é": [1.0], `+honest.pin(1)[1:], honest.pin(2)), 2, 0},
		"legacy":              {honest.pin(1) + "\n" + honest.pin(2), 2, 2},
		"legacy then chained": {honest.pin(1) + "\n" + secondPin, 2, 1},
	} {
		f := readText(c.text)
		if f.Gap != nil || len(f.Pins) != c.pins {
			t.Errorf("%s: got %d pins and %+v", name, len(f.Pins), f.Gap)
		}
		for i, p := range f.Pins {
			if p.Namespace != "ns" || p.Rows != int64(i+1) || p.Chain != honest.chains[i] || (p.Self == "") != (i < c.legacy) {
				t.Errorf("%s: pin %d is %+v", name, i, p)
			}
		}
	}
}

func TestRowCounts(t *testing.T) {
	for rows, want := range map[string]int64{
		"0": 0, "7": 7, "-7": -1, "1.0": -1, "1e2": -1, "true": -1, "null": -1, `"7"`: -1,
		"99999999999999999999": math.MaxInt64, "-99999999999999999999": -1,
	} {
		if got := readText(record("ns", rows, "genesis")).Pins[0].Rows; got != want {
			t.Errorf("%s: got %d, want %d", rows, got, want)
		}
	}
}

func TestReadFile(t *testing.T) {
	for content, want := range map[string]verdict.Reason{firstPin: "", absent: verdict.ReasonMissing, folder: verdict.ReasonUnreadable} {
		path := filepath.Join(t.TempDir(), "pins")
		put(t, path, content)
		f := ReadFile(path)
		if want == "" && (f.Gap != nil || len(f.Pins) != 1) || want != "" && (f.Gap == nil || f.Gap.Reason != want || f.Gap.Where != path) {
			t.Errorf("%s: got %d pins and %+v", content, len(f.Pins), f.Gap)
		}
	}
}

// FuzzRead checks that no pin file makes a ledger pass unless it is sound and
// every pin in it fits.
func FuzzRead(f *testing.F) {
	f.Add(firstPin + secondPin)
	f.Add(honest.pin(1) + "\n" + record("ns", 0, "genesis") + "\n" + honest.pin(3))
	f.Add(rewritten.pin(2) + "\n" + honest.pin(4))
	for _, fault := range faults {
		f.Add(firstPin + fault[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := readText(text)
		r := file.Verify(strings.NewReader(honest.text(3)), "ledger", "", ledger.Options{})
		if out, err := json.Marshal(r); err != nil || (r.Verdict == verdict.CouldNotLook) != (r.Gap != nil) {
			t.Fatalf("got %s, %v", out, err)
		}
		if r.Verdict != verdict.Verified {
			return
		}
		compared := false
		for _, p := range file.Pins {
			if p.Rows < 0 || p.Rows > 3 || p.Rows > 0 && p.Chain != honest.chains[p.Rows-1] {
				t.Fatalf("verified against %+v", p)
			}
			compared = compared || p.Rows > 0
		}
		if file.Gap != nil || !compared || !r.TruncationChecked {
			t.Fatalf("verified against %+v, with the gap %+v", file.Pins, file.Gap)
		}
	})
}
