package canon

import (
	"math"
	"slices"
	"testing"
)

func TestAccessors(t *testing.T) {
	for _, c := range []struct {
		json    string
		kind    Kind
		text    string
		n       int64
		isInt   bool
		members int
		items   int
	}{
		{json: `null`, kind: Null},
		{json: `true`, kind: Bool},
		{json: `false`, kind: Bool},
		{json: `-0`, kind: Number, isInt: true},
		{json: `-9223372036854775808`, kind: Number, n: math.MinInt64, isInt: true},
		{json: `9223372036854775808`, kind: Number},
		{json: `1.0`, kind: Number},
		{json: `NaN`, kind: Number},
		{json: `"7"`, kind: String, text: "7"},
		{json: `"a\n\u00e9"`, kind: String, text: "a\né"},
		{json: `[1, [2, 3], {"k": 4}]`, kind: Array, items: 3},
		{json: `{"a": {"k": 1},"b":2}`, kind: Object, members: 2},
	} {
		// As the root, as a member and as an item, a value is stored differently.
		for _, v := range []Value{
			mustParse(t, c.json).Root(),
			mustParse(t, `{"v": `+c.json+`}`).Root().Get("v"),
			slices.Collect(mustParse(t, `[{}, `+c.json+`]`).Root().Items())[1],
		} {
			n, isInt := v.Int()
			if v.Kind() != c.kind || string(v.Raw()) != c.json || n != c.n || isInt != c.isInt {
				t.Errorf("%s: kind %d, raw %s, integer %d %v", c.json, v.Kind(), v.Raw(), n, isInt)
			}
			if v.Text() != c.text || string(v.AppendText([]byte("x"))) != "x"+c.text {
				t.Errorf("%s: text %q, appended %q", c.json, v.Text(), v.AppendText(nil))
			}
			if items := len(slices.Collect(v.Items())); v.Len() != c.members || items != c.items || v.Get("k").Kind() != Absent {
				t.Errorf("%s: %d members, %d items, k is %s", c.json, v.Len(), items, v.Get("k").Raw())
			}
		}
	}
}

func TestAbsentValue(t *testing.T) {
	v := new(Doc).Root().Get("a").Get("b")
	_, isInt := v.Int()
	if v.Kind() != Absent || v.Raw() != nil || v.Text() != "" || v.Len() != 0 || v.Flaws() != 0 || isInt {
		t.Errorf("an absent value has content: %+v", v)
	}
	for key := range v.Members() {
		t.Errorf("an absent value has the member %q", key)
	}
	if got := (Form{}).Append([]byte("x"), v); string(got) != "x" {
		t.Errorf("an absent value is written as %q", got[1:])
	}
}

func TestGet(t *testing.T) {
	root := mustParse(t, `{"": 0, "a": 1, "a\u0000": 2, "\u0062": 3, "c":4, "eight888": 5, "eight888+": 6, "d": 7, "d": 8, "\n": 9}`).Root()
	for key, want := range map[string]string{
		"": "0", "a": "1", "a\x00": "2", "b": "3", "c": "4", "eight888": "5", "eight888+": "6", "d": "8", "\n": "9",
		"\x00": "", "a\x00\x00": "", `\u0062`: "", "eight88": "", "eight888-": "", "\n\x00": "", "z": "",
	} {
		if got := root.Get(key).Raw(); string(got) != want {
			t.Errorf("Get(%q) is %q, want %q", key, got, want)
		}
	}
}

func TestIteratorsStopWhenAsked(t *testing.T) {
	var seen []string
	for key, member := range mustParse(t, `{"z": [1, 2], "a": [3]}`).Root().Members() {
		for item := range member.Items() {
			seen = append(seen, key, string(item.Raw()))
			break
		}
		break
	}
	if !slices.Equal(seen, []string{"z", "1"}) {
		t.Errorf("saw %q", seen)
	}
}
