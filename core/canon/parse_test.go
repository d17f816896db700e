package canon

import (
	"errors"
	"strings"
	"testing"
)

func TestSyntaxErrors(t *testing.T) {
	for text, offset := range map[string]int{
		`01`: 1, `-a`: 1, `+1`: 0, `.5`: 0, `1.e3`: 2, `1e+x`: 3, `-NaN`: 1, `nan`: 1, `True`: 0, `1 2`: 2,
		`[1,]`: 3, `[,1]`: 1, `[1 2]`: 3, `[1}`: 2, `{"a": 1,}`: 8, `{"a" 1}`: 5, `{a: 1}`: 1, `{"a": 1]`: 7, `{}}`: 2,
		`"\x"`: 2, `"\u12g4"`: 5, `"\ud800\u12g4"`: 11, "\"a\nb\"": 2, "\"\x00\"": 1, `'a'`: 0,
		"[1\x00": 2, "{}\x00": 2, "\ufeff{}": 0, "\f1": 0, "\u00a01": 0,
	} {
		_, err := Parse([]byte(text))
		if got, ok := errors.AsType[*SyntaxError](err); !ok || *got != (SyntaxError{Offset: offset}) {
			t.Errorf("%q: got %#v, want a fault at offset %d", text, err, offset)
		}
	}
}

func TestSyntaxErrorWords(t *testing.T) {
	for text, want := range map[string]string{`[1,]`: "at byte 4", `[1,`: "ends before"} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", text, err, want)
		}
	}
}

func TestEveryPrefixIsUnfinished(t *testing.T) {
	g := newGenerator(7)
	texts := []string{`{"a\n": [true, false, null, NaN, -Infinity, -0.5e+10], "é\ud83d\ude00\u0000\\" : {"": ""}}`}
	for range 60 {
		texts = append(texts, "["+g.value(2)+"]")
	}
	var d Doc
	for _, text := range texts {
		for size := range len(text) {
			err := d.Parse([]byte(text[:size]))
			if got, ok := errors.AsType[*SyntaxError](err); !ok || *got != (SyntaxError{Offset: size, Unfinished: true}) {
				t.Fatalf("%q: got %#v, want unfinished", text[:size], err)
			}
		}
	}
}

func TestDepthLimit(t *testing.T) {
	nest := func(open, end string, depth int) string {
		return strings.Repeat(open, depth) + "0" + strings.Repeat(end, depth)
	}
	for name, c := range map[string]struct {
		text string
		want error
	}{
		"512 arrays":           {nest("[", "]", 512), nil},
		"513 arrays":           {nest("[", "]", 513), ErrTooDeep},
		"512 objects":          {nest(`{"a": `, "}", 512), nil},
		"513 objects":          {nest(`{"a": `, "}", 513), ErrTooDeep},
		"513 mixed":            {"[" + nest(`{"a": [`, "]}", 256) + "]", ErrTooDeep},
		"never closed":         {strings.Repeat("[", 513), ErrTooDeep},
		"after a syntax error": {"[x" + strings.Repeat("[", 512), ErrTooDeep},
		"inside a string":      {`"\"` + strings.Repeat("[", 600) + `"`, nil},
		"wide":                 {"[" + strings.Repeat("[], ", 600) + "0]", nil},
	} {
		d, err := Parse([]byte(c.text))
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		} else if err == nil && string(Form{ASCII: true}.Append(nil, d.Root())) != c.text {
			t.Errorf("%s: not written back as it was", name)
		}
	}
}

func TestFlaws(t *testing.T) {
	for _, c := range []struct {
		text    string
		flaws   Flaws
		refusal string
	}{
		{`{"a": {"a": [49.00, 1E2, 0.1, "\ud83d\ude00"]}, "A": 1}`, 0, ""},
		{"\"\xc3\"", InvalidUTF8, "UTF-8"},
		{"{\"\xed\xa0\x80\": 1}", InvalidUTF8, "UTF-8"},
		{`{"a": 1, "\u0061": 1}`, DuplicateKey, `duplicate key "a"`},
		{`[{"x": {"b": 1, "a": 1, "b": 2, "a": 2}}]`, DuplicateKey, `duplicate key "b"`},
		{`"\udc00"`, LoneSurrogate, "lone surrogate"},
		{`{"\ud800\u0041": 1}`, LoneSurrogate, "lone surrogate"},
		{`NaN`, NonFinite, "NaN"},
		{`[-Infinity]`, NonFinite, "NaN"},
		{`[1.5, 1e309, 1e310]`, NonFinite | InexactNumber | LossyNumber, "1e309"},
		{`1e-400`, InexactNumber | LossyNumber, "1e-400"},
		{`1000000000000000063.0`, InexactNumber | LossyNumber, "1000000000000000063.0"},
		{`0.10000000000000001`, InexactNumber, ""},
		{`0.100000000000000000000000`, 0, ""},
	} {
		d := mustParse(t, c.text)
		if d.Flaws() != c.flaws || d.Root().Flaws() != c.flaws {
			t.Errorf("%q: flaws %06b, want %06b", c.text, d.Flaws(), c.flaws)
		}
		if err := d.Refuse(^Flaws(0)); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: refused with %v, want %q", c.text, err, c.refusal)
		}
		if err := d.Refuse(^c.flaws); err != nil {
			t.Errorf("%q: refused for a flaw that it lacks: %v", c.text, err)
		}
	}
}

func TestFailedParseHasNoFlaws(t *testing.T) {
	var d Doc
	if err := d.Parse([]byte(`[{"a": 1, "a": 2}, `)); err == nil {
		t.Fatal("no error")
	}
	if key, err := d.RepeatedKey(), d.Refuse(^Flaws(0)); key != "" || err != nil {
		t.Errorf("repeated key %q, refusal %v", key, err)
	}
}

func TestParseCopiesItsText(t *testing.T) {
	text := []byte(`"abc"`)
	d, err := Parse(text)
	clear(text)
	if err != nil || d.Root().Text() != "abc" {
		t.Errorf("got %q, %v", d.Root().Text(), err)
	}
}
