package ledger

import (
	"encoding/binary"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		row    string
		fields []Field
		want   string // empty for a refusal
	}{
		{`{}`, nil, `{}`},
		{`{"z": 1.0,"a":[1]}`, []Field{StringField("a.b", "\"\n"), StringField("e", "")}, `{"z": 1.0, "a": [1], "a.b": "\"\n", "e": ""}`},
		{`{"\u0061": 1, "b": 2}`, []Field{{"a", []byte("null")}}, `{"a": null, "b": 2}`},
		{`{}`, []Field{{"a", []byte("1")}, {`"`, []byte("2")}, {"a", []byte("3")}}, `{"a": 3, "\"": 2}`},
		{`[]`, nil, ""},
		{`{"a": 1, "a": 2}`, nil, ""},
		{`{}`, []Field{{"a", nil}}, ""},
		{`{}`, []Field{{"a", []byte(`1, "b": 2`)}}, ""},
	} {
		if got, err := Merge([]byte(c.row), c.fields...); string(got) != c.want || isError[*RowError](err) != (c.want == "") {
			t.Errorf("%s with %q: got %s, %v, want %s", c.row, c.fields, got, err, c.want)
		}
	}
}

func TestReadRow(t *testing.T) {
	const row = "{\r\n \"é\": 1\r\n}\r\n"
	for _, input := range []string{row, "\ufeff" + row, asUTF16(row, binary.LittleEndian)} {
		if got, err := ReadRow(strings.NewReader(input)); err != nil || string(got) != row {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}
