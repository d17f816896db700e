package canon

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Doc {
	t.Helper()
	d, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return d
}

func TestCanonicalForm(t *testing.T) {
	zeros := strings.Repeat("0", 1000)
	for rule, cases := range map[string][][2]string{
		"layout": {
			{`{"a":1,"b":[1,2]}`, `{"a": 1, "b": [1, 2]}`},
			{" {\n\t\"a\" : [ ] ,\r\n \"b\":  { } } ", `{"a": [], "b": {}}`},
			{`[true ,false, null ]`, `[true, false, null]`},
			{`{"a": {"b" : 1}}`, `{"a": {"b": 1}}`},
			{`[[{"b":1}]]`, `[[{"b": 1}]]`},
		},
		"keys": {
			{`{"b": 1, "a": 2, "B": 3, "": 4}`, `{"": 4, "B": 3, "a": 2, "b": 1}`},
			{`[{"x": {"b": 1, "a": 2}}]`, `[{"x": {"a": 2, "b": 1}}]`},
			{`{"\u0062": 1, "a": 2}`, `{"a": 2, "b": 1}`},
			{`{"#": 1, "\"": 2}`, `{"\"": 2, "#": 1}`},
			{`{"a!": 1, "a\u0000": 2, "a": 3}`, `{"a": 3, "a\u0000": 2, "a!": 1}`},
			{`{"longer_key_2": 1, "longer_key_10": 2}`, `{"longer_key_10": 2, "longer_key_2": 1}`},
			{`{"😀": 1, "\uff5e": 2}`, `{"～": 2, "😀": 1}`}, // UTF-16 has them the other way round
		},
		"strings": {
			{`"\"\\\b\f\n\r\t"`, `"\"\\\b\f\n\r\t"`},
			{`"\u0022\u005C\u0008\u000c\u000A\u000d\u0009"`, `"\"\\\b\f\n\r\t"`},
			{`"\u0000\u001F\u000B"`, `"\u0000\u001f\u000b"`},
			{`"\/\u003c\u007f\u00e9\u2028"`, "\"/<\x7fé\u2028\""},
			{`"\uD83D\ude00"`, `"😀"`},
			{`"\ud800"`, "\"\xed\xa0\x80\""},
			{`"\ude00\ud83d"`, "\"\xed\xb8\x80\xed\xa0\xbd\""},
			{`"\\u0041"`, `"\\u0041"`},
		},
		"integers": {
			{`-0`, `0`},
			{`[-0, -1, 10]`, `[0, -1, 10]`},
			{`9007199254740993`, `9007199254740993`},
			{`-1` + zeros, `-1` + zeros},
		},
		"floats": {
			{`[1.0, 1.00, 1e0, 1E2, 49.50]`, `[1.0, 1.0, 1.0, 100.0, 49.5]`},
			{`[-0.0, -0e5, 0.000]`, `[-0.0, -0.0, 0.0]`},
			{`[0.0001, 0.00009999, 2.5e-7]`, `[0.0001, 9.999e-05, 2.5e-07]`},
			{`[9999999999999998.0, 10000000000000000.0, 1e15]`, `[9999999999999998.0, 1e+16, 1000000000000000.0]`},
			{`[0.10000000000000001, 0.30000000000000004]`, `[0.1, 0.30000000000000004]`},
			{`[9007199254740993.0, 1e23, 1e100]`, `[9007199254740992.0, 1e+23, 1e+100]`},
			{`[4.9e-324, 1.7976931348623157e308]`, `[5e-324, 1.7976931348623157e+308]`},
			{`[1e-400, -1e-400, 1e400, -1e400]`, `[0.0, -0.0, Infinity, -Infinity]`},
			{`[1e99999999999999999999, 0e99999999999999999999]`, `[Infinity, 0.0]`},
			{`1` + zeros + `e-1000`, `1.0`},
			{`0.` + zeros + `1e1001`, `1.0`},
			{`9007199254740993.` + zeros + `1`, `9007199254740994.0`}, // the last digit breaks a tie
		},
		"non-finite": {
			{`[NaN,Infinity,-Infinity]`, `[NaN, Infinity, -Infinity]`},
		},
	} {
		t.Run(rule, func(t *testing.T) {
			for _, c := range cases {
				if got := (Form{}).Append(nil, mustParse(t, c[0]).Root()); string(got) != c[1] {
					t.Errorf("%.80s: got %.80s, want %.80s", c[0], got, c[1])
				}
				checkParse(t, new(Doc), c[0])
			}
		})
	}
}

func TestFormOptions(t *testing.T) {
	root := mustParse(t, "{\"é\": [1, {}], \"a\": \"😀~\x7f\"}").Root()
	for form, want := range map[Form]string{
		{}:                "{\"a\": \"😀~\x7f\", \"é\": [1, {}]}",
		{Compact: true}:   "{\"a\":\"😀~\x7f\",\"é\":[1,{}]}",
		{KeepOrder: true}: "{\"é\": [1, {}], \"a\": \"😀~\x7f\"}",
		{ASCII: true}:     `{"a": "\ud83d\ude00~\u007f", "\u00e9": [1, {}]}`,
		{Indent: 2}:       "{\n  \"a\": \"😀~\x7f\",\n  \"é\": [\n    1,\n    {}\n  ]\n}",
	} {
		if got := form.Append(nil, root); string(got) != want {
			t.Errorf("%+v: got %q, want %q", form, got, want)
		}
	}
}

func TestAppendOmitsMembers(t *testing.T) {
	root := mustParse(t, `{"c": 3, "a": {"c": 1}, "b": 2}`).Root()
	for keys, want := range map[string]string{
		"a":     `{"b": 2, "c": 3}`,
		"c":     `{"a": {"c": 1}, "b": 2}`,
		"b z":   `{"a": {"c": 1}, "c": 3}`,
		"a b c": `{}`,
	} {
		var omit []Value
		for key := range strings.FieldsSeq(keys) {
			omit = append(omit, root.Get(key))
		}
		for spare := range 80 {
			if got := (Form{}).Append(make([]byte, 0, spare), root, omit...); string(got) != want {
				t.Fatalf("without %s, into %d spare bytes: got %s, want %s", keys, spare, got, want)
			}
		}
	}
}

func TestAppendString(t *testing.T) {
	for s, want := range map[string]string{
		"":             `""`,
		"a\"\\/\n\x01": `"a\"\\/\n\u0001"`,
		"é\x7f\xff":    "\"é\x7f\xff\"",
	} {
		got := AppendString([]byte("x"), s)
		if string(got) != "x"+want || mustParse(t, want).Root().Text() != s {
			t.Errorf("%q: got %q, want %q after the x", s, got, want)
		}
	}
}

func TestDigest(t *testing.T) {
	want := fmt.Sprintf("sha256:json-c14n:v1:%x", sha256.Sum256([]byte(`{"a":[1.0,"é"],"b":1}`)))
	for text, same := range map[string]bool{
		`{"a":[1.0,"é"],"b":1}`:                 true,
		`{ "b": 1, "\u0061": [1e0, "\u00E9"] }`: true,
		`{"a":[1,"é"],"b":1}`:                   false,
	} {
		if got, err := Digest([]byte(text)); err != nil || (got == want) != same {
			t.Errorf("%s: got %s, %v; should equal %s: %v", text, got, err, want, same)
		}
	}
	for _, text := range []string{``, `{`, `NaN`, `[-Infinity]`, `1e999`, `"\ud800"`, "\"\xff\"", `{"a": 1, "a": 1}`} {
		if got, err := Digest([]byte(text)); err == nil {
			t.Errorf("%q: got %s, want an error", text, got)
		}
	}
}

func TestDigestBytes(t *testing.T) {
	const want = "sha256:raw-bytes:v1:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if got := DigestBytes([]byte("abc")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
