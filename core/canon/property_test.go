package canon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A generator makes JSON from few enough pieces that keys and layouts recur,
// which is what puts a Doc's guesses and hints to work.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) space() string {
	if g.IntN(12) > 0 {
		return ""
	}
	return g.pick(" ", "\t", "\r", "  ")
}

func (g generator) separator(mark string) string {
	if g.IntN(12) == 0 {
		return mark
	}
	return g.space() + mark + " " + g.space()
}

func (g generator) text() string {
	var s string
	for range g.IntN(4) {
		s += g.pick("a", "b", "chain", "eight888", "é", "語", "😀", "\uffff", "\x7f", `\"`, `\\`, `\/`, `\n`, `\t`,
			`\u0061`, `\u0000`, `\u001f`, `\u001F`, `\u000a`, `\u0022`, `\u005c`, `\ud83d\ude00`, `\ud800`, `\uDC00`,
			"\xff", "{", "]", ": ", strings.Repeat("x", g.IntN(140)))
	}
	return `"` + s + `"`
}

func (g generator) key() string {
	if g.IntN(4) == 0 {
		return g.text()
	}
	return `"` + g.pick("", "a", "b", "c", "ts", "chain", `a\u0000`, `a\n`, "eight888", "eight888a", "eight888b",
		"twenty_bytes_exactly", "twenty_bytes_exactly1", "twenty_bytes_exactly2") + `"`
}

func (g generator) number() string {
	sign := g.pick("", "", "-")
	switch g.IntN(5) {
	case 0:
		return sign + strconv.FormatUint(g.Uint64()>>g.IntN(65), 10)
	case 1:
		return sign + strconv.FormatFloat(g.Float64()*math.Pow10(g.IntN(26)-7), 'f', g.IntN(22)-1, 64)
	case 2:
		return sign + strconv.FormatFloat(math.Float64frombits(g.Uint64N(0x7ff<<52)), "eE"[g.IntN(2)], g.IntN(20)-1, 64)
	case 3:
		return sign + refRepr(g.Float64()*math.Pow10(g.IntN(26)-7))
	}
	return sign + g.pick("0", "0.0", "0e0", "1.0", "1.50", "1e400", "1e-400", "Infinity", "5e-324", "0.00001")
}

func (g generator) value(depth int) string {
	kind := g.IntN(8)
	if depth == 0 {
		kind = 3 + g.IntN(5)
	}
	var items []byte
	for i := range g.IntN(6) {
		if kind > 2 {
			break
		}
		if i > 0 {
			items = append(items, g.separator(",")...)
		}
		if kind < 2 {
			items = append(items, g.key()+g.separator(":")...)
		}
		items = append(items, g.value(depth-1)...)
	}
	switch kind {
	case 0, 1:
		return "{" + g.space() + string(items) + g.space() + "}"
	case 2:
		return "[" + g.space() + string(items) + g.space() + "]"
	case 3, 4:
		return g.text()
	case 5, 6:
		return g.number()
	}
	return g.pick("true", "false", "null", "NaN", "{}", "[]")
}

func (g generator) damage(text string) string {
	at := g.IntN(len(text) + 1)
	if g.IntN(4) == 0 {
		return text[:at]
	}
	return text[:at] + g.pick("", `"`, `\`, ",", ":", " ", "{", "}", "[", "]", "0", ".", "e", "-", "u", "\x00", "\n", "\x80") +
		text[min(at+g.IntN(2), len(text)):]
}

// texts returns JSON, each often followed by a near miss.
func (g generator) texts(count int) (texts []string) {
	for len(texts) < count {
		text := g.space() + g.value(3) + g.space()
		if texts = append(texts, text); g.IntN(2) == 0 {
			texts = append(texts, g.damage(text))
		}
	}
	return texts
}

var forms = []Form{
	{}, {Compact: true}, {KeepOrder: true}, {ASCII: true}, {Indent: 2},
	{KeepOrder: true, ASCII: true, Indent: 1}, {Compact: true, KeepOrder: true}, {Compact: true, Indent: 3},
}

// checkDoc holds d, which parsed text with the result err, against the reference.
func checkDoc(t *testing.T, d *Doc, err error, text string) {
	t.Helper()
	want, p, wantErr := refParse(text)
	if !reflect.DeepEqual(err, wantErr) {
		t.Fatalf("%q: error %#v, want %#v", text, err, wantErr)
	}
	if err != nil {
		if d.Root().Kind() != Absent || d.Flaws() != 0 {
			t.Fatalf("%q: a failed parse left kind %d and flaws %06b", text, d.Root().Kind(), d.Flaws())
		}
		return
	}
	for _, f := range forms {
		// Without spare capacity and with it, Append takes different paths.
		expected := "x" + want.write(f, 0)
		for _, spare := range []int{0, len(text) + 64} {
			if got := f.Append(append(make([]byte, 0, 1+spare), 'x'), d.Root()); string(got) != expected {
				t.Fatalf("%q in %+v:\n got %q\nwant %q", text, f, got, expected)
			}
		}
	}
	checkValue(t, d.Root(), want, 3)
	if d.Flaws() != p.flaws || d.RepeatedKey() != p.repeated {
		t.Fatalf("%q: flaws %06b and repeated key %q, want %06b and %q", text, d.Flaws(), d.RepeatedKey(), p.flaws, p.repeated)
	}
}

func checkValue(t *testing.T, v Value, want *refValue, depth int) {
	t.Helper()
	if v.Kind() != want.kind || string(v.Raw()) != want.raw || v.Text() != refBytes(want.text) || v.Len() != len(want.keys) {
		t.Fatalf("%q: kind %d, raw %q, text %q, length %d", want.raw, v.Kind(), v.Raw(), v.Text(), v.Len())
	}
	if got := (Form{}).Append(nil, v); string(got) != want.write(Form{}, 0) {
		t.Fatalf("%q alone is written as %q", want.raw, got)
	}
	children, last := slices.Collect(v.Items()), map[string]int{}
	for key, member := range v.Members() {
		if key != refBytes(want.keys[len(children)]) {
			t.Fatalf("%q: key %d is %q", want.raw, len(children), key)
		}
		last[key], children = len(children), append(children, member)
	}
	if len(children) != len(want.children) {
		t.Fatalf("%q: %d children", want.raw, len(children))
	}
	for key := range last {
		for _, name := range []string{key, key + "\x00", key[:len(key)/2]} {
			if i, ok := last[name]; ok && v.Get(name) != children[i] || !ok && v.Get(name).Kind() != Absent {
				t.Fatalf("%q: Get(%q) is %q", want.raw, name, v.Get(name).Raw())
			}
		}
	}
	if i := len(children) / 2; len(last) > 0 {
		rest := *want
		rest.keys, rest.children = slices.Delete(slices.Clone(want.keys), i, i+1), slices.Delete(slices.Clone(want.children), i, i+1)
		if got := (Form{}).Append(make([]byte, 0, 1024), v, children[i]); string(got) != rest.write(Form{}, 0) {
			t.Fatalf("%q without member %d is written as %q", want.raw, i, got)
		}
	}
	for i := 0; depth > 0 && i < len(children); i++ {
		checkValue(t, children[i], want.children[i], depth-1)
	}
}

func checkParse(t *testing.T, d *Doc, text string) {
	t.Helper()
	err := d.Parse([]byte(text))
	checkDoc(t, d, err, text)
	extended := strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") || refDepth(text) > MaxDepth
	if valid := json.Valid([]byte(text)); valid != (err == nil) && !extended {
		t.Fatalf("%q: error %v, but json.Valid is %v", text, err, valid)
	}
}

func checkLines(t *testing.T, d *Doc, text string) {
	t.Helper()
	var want []Line
	offset := 0
	for i, line := range strings.Split(text, "\n") {
		if trimmed := strings.Trim(line, " \t\r"); trimmed != "" {
			start := offset + strings.Index(line, trimmed)
			want = append(want, Line{i + 1, start, start + len(trimmed)})
		}
		offset += len(line) + 1
	}
	for line, err := range d.Lines([]byte(text)) {
		if len(want) == 0 || line != want[0] {
			t.Fatalf("%q: got line %+v, want the first of %+v", text, line, want)
		}
		want = want[1:]
		checkDoc(t, d, err, text[line.Start:line.End])
	}
	if len(want) > 0 {
		t.Fatalf("%q: lines %+v were skipped", text, want)
	}
}

func TestFreshDocAgreesWithReference(t *testing.T) {
	for _, text := range newGenerator(1).texts(2000) {
		checkParse(t, new(Doc), text)
	}
}

func TestReusedDocAgreesWithReference(t *testing.T) {
	var d Doc
	for _, text := range newGenerator(2).texts(3000) {
		checkParse(t, &d, text)
	}
}

func TestLinesAgreeWithReference(t *testing.T) {
	g := newGenerator(3)
	var d Doc
	for range 8 {
		checkLines(t, &d, strings.Join(g.texts(300), g.pick("\n", "\r\n", "\n \n"))+g.pick("", "\n"))
	}
}

// Each pair leaves a key guess or an order hint that nearly fits the other.
var lookalikes = [][2]string{
	{`{"a": 1}`, `{"a":  1}`},
	{`{"a": 1}`, `{"a":1}`},
	{`{"a": 1}`, `{"a": `},
	{`{"a": "x"}`, `{"a":  "x"}`},
	{`{"a\n": 1}`, `{"a\u000a": 1}`},
	{`{"a": {"b": 1}}`, `{"a": [{"b": 1}]}`},
	{`{"b": 1, "a": 2, "c": 3}`, `{"b": 1, "a": 2, "a": 3}`},
	{`{"a": 1, "b": 2, "c": 3}`, `{"a": 1, "b": 2, "A": 3}`},
	{`{"eight888a": 1, "eight888b": 2}`, `{"eight888b": 1, "eight888a": 2}`},
	{`{"eight888a": 1, "eight888b": 2}`, `{"eight888a": 1, "eight888\u0061": 2}`},
	{`{"": 1, "\u0000": 2}`, `{"\u0000": 1, "": 2}`},
	{`{"twenty_bytes_exactly": 1}`, `{"twenty_bytes_exactly":1}`},
	{`{"\ud800": 1}`, `{"\ud800": 1}`},
	{"{\"\xff\": 1}", `{"a": 1}`},
	{`{"a": "b\`, `"c"`},
	{`{"a": 1,`, `"b": 2}`},
	{`{"a": 1, "a": 2} x`, `1`},
	{`["` + strings.Repeat("x", 9000) + `"]`, `["x`},
}

func TestEarlierTextsLeaveNoTrace(t *testing.T) {
	for _, pair := range lookalikes {
		var d Doc
		for _, text := range []string{pair[0], pair[1], pair[0]} {
			checkParse(t, &d, text)
		}
		checkLines(t, new(Doc), pair[0]+"\n"+pair[1]+"\n"+pair[0])
	}
}

func TestObjectsOfManyKeys(t *testing.T) {
	g := newGenerator(4)
	var d Doc
	for _, size := range []int{31, 32, 33, 33, 1024, 1025} {
		var members []string
		for _, i := range g.Perm(size) {
			members = append(members, fmt.Sprintf(`"member_%d": %d`, i, i))
		}
		checkParse(t, &d, "{"+strings.Join(members, ", ")+"}")
	}
}

func TestLinesStopsWhenAsked(t *testing.T) {
	count := 0
	for _, err := range new(Doc).Lines([]byte("1\nx\n3\n")) {
		if count++; err != nil {
			break
		}
	}
	if count != 2 {
		t.Errorf("got %d lines, want 2", count)
	}
}

func TestReusedDocDoesNotAllocate(t *testing.T) {
	text := []byte(`{"z": [1.5e3, {"k\u00e9": null}], "a": "x\/y", "f": 0.30000000000000004}`)
	var d Doc
	var out []byte
	allocs := testing.AllocsPerRun(10, func() {
		if err := d.Parse(text); err != nil {
			t.Fatal(err)
		}
		out = Form{}.Append(out[:0], d.Root(), d.Root().Get("a"))
	})
	if allocs != 0 {
		t.Errorf("%v allocations for each parse, want none", allocs)
	}
}

// FuzzParse parses two texts with one Doc, so that the first can mislead it.
func FuzzParse(f *testing.F) {
	for _, pair := range lookalikes {
		f.Add(pair[0], pair[1])
	}
	for pair := range slices.Chunk(newGenerator(5).texts(40)[:40], 2) {
		f.Add(pair[0], pair[1])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		var d Doc
		checkParse(t, &d, first)
		checkParse(t, &d, second)
		if d.Root().Kind() == Absent || d.Flaws()&(InvalidUTF8|LoneSurrogate) != 0 {
			return
		}
		once := Form{}.Append(nil, d.Root())
		if err := d.Parse(once); err != nil || !bytes.Equal(Form{}.Append(nil, d.Root()), once) {
			t.Fatalf("the canonical form %q is not its own (%v)", once, err)
		}
	})
}

func FuzzLines(f *testing.F) {
	for _, pair := range lookalikes {
		f.Add(pair[0] + "\r\n\n" + pair[1])
	}
	f.Add(strings.Join(newGenerator(6).texts(8), "\n"))
	f.Fuzz(func(t *testing.T, text string) { checkLines(t, new(Doc), text) })
}
