package main

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
)

func TestEachRowCanBeProved(t *testing.T) {
	r := newRig(t, "all")
	r.log(11)
	r.write("l", "\n"+r.read("l"))
	r.want(sdk.Verified, signIt)
	r.log(2)
	for i, row := range strings.Split(r.read("l"), "\n")[1:12] {
		r.want(sdk.Verified, fmt.Sprintf("prove l --line %d -o proof", i+2))
		id := strings.Split(row, `"`)[3]
		r.want(sdk.Verified, "check proof --policy policy --ledger l", id, fmt.Sprintf(`"index": %d,`, i), `"uncovered_rows": 2`)
	}
	r.want(sdk.CouldNotLook, "prove l --line 13 -o proof", "this is row 12")
}

func TestChangedEvidenceShowsNoRow(t *testing.T) {
	r := newRig(t, "2")
	r.log(5)
	r.want(sdk.Verified, signIt)
	r.want(sdk.Verified, "prove l --line 2 -o proof")
	honest := r.read("proof")
	for old, changed := range map[string]string{"index 1": "index 0", "\n5\n": "\n6\n", "extra ": "extra AAAA"} {
		r.write("proof", strings.Replace(honest, old, changed, 1))
		if out := r.want(sdk.Broken, "check proof --policy policy"); strings.Contains(out, `"row"`) {
			t.Errorf("it shows a row: %s", out)
		}
	}

	r.write("proof", strings.Replace(honest, "index 1", "index 3", 1))
	r.want(sdk.Broken, "check proof --policy policy", "is not row 4 of")

	// A witness's time is signed, and a spare witness does not excuse a forgery.
	at := strings.Index(honest, "example.com/w0 ") + len("example.com/w0 ") + 8
	r.write("proof", honest[:at]+"B"+honest[at+1:])
	r.want(sdk.Broken, "check proof --policy policy", "witness w0")
}

func TestFilesAsOtherSystemsSaveThem(t *testing.T) {
	r := newRig(t, "all")
	r.log(3)
	r.want(sdk.Verified, signIt)
	r.want(sdk.Verified, "prove l --line 2 -o proof")
	commands := []string{"prove l --line 2 -o again", "check proof --policy policy", checkIt, "checkpoint l --key key"}
	var want []string
	for _, command := range commands {
		want = append(want, r.want(sdk.Verified, command))
	}
	clean := map[string]string{}
	for _, name := range []string{"l", "key", "policy", "proof", "again", "l.checkpoint"} {
		clean[name] = r.read(name)
	}
	for _, save := range []func(string) string{
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		func(s string) string { return strings.TrimSuffix(s, "\n") },
		func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", " \t\n") + "\n\r\n" },
		func(s string) string {
			text, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+s)))
			return string(text)
		},
	} {
		for name, text := range clean {
			r.write(name, save(text))
		}
		r.write("l", strings.TrimPrefix(r.read("l"), "\n")) // which would move its lines
		for i, command := range commands {
			r.want(sdk.Verified, command, want[i])
		}
		if r.read("again") != clean["proof"] {
			t.Errorf("the proof differs:\n%s", r.read("again"))
		}
	}
}

func TestAnyRowIsPrintedSafely(t *testing.T) {
	r := newRig(t, "all")
	deepest := `{"a": ` + strings.Repeat("[", 511) + strings.Repeat("]", 511) + "}"
	rows := []struct{ text, shown string }{
		{"{\"a\": \"\\u001b[2J\u009b\u202e\x7f\"}", `"\u001b[2J\u009b\u202e\u007f"`},
		{`{"a": 12345678901234567891, "b": 1.0}`, "12345678901234567891,\n  \"b\": 1.0"},
		{`{"a": NaN}`, `"row": "{\"a\": NaN}"`},
		{`{"a": "\ud800"}`, `"row": "`},
		{deepest, `"row": "`},
		{`{"a": "` + strings.Repeat("x", 2<<20) + `"}`, `xxx"`},
	}
	text := ""
	for _, row := range rows {
		text += row.text + "\n"
	}
	r.write("l", text)
	adopter := ledger.NewWriter("l")
	adopter.Adopt = true
	_, err := adopter.AppendJSON([]byte(`{"n": 1}`))
	r.must(err)
	r.want(sdk.Verified, signIt)
	for i, row := range rows {
		r.want(sdk.Verified, fmt.Sprintf("prove l --line %d -o proof", i+1))
		out := r.want(sdk.Verified, "check proof --policy policy", row.shown)
		if strings.ContainsFunc(out, func(c rune) bool { return c != '\n' && (c < ' ' || c > '~') }) {
			t.Errorf("row %d is printed raw", i+1)
		}
	}
}
