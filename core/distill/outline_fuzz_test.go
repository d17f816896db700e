package distill

import (
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Wherever a document is split, it must be judged and hashed as in one piece.
func FuzzSplitJSON(f *testing.F) {
	for _, seed := range []string{
		`{"b":[1,2.50,{"c":"x,]\"y"}], "a":{}, "\u0062":[[],[ ]]}`, `[{"a":1},{"a":2},{"a":3},{},{"b":null},{}]`,
		`["\ud83d\ude00é\\","\ud83d"]`, `[1,,2]`, `[1,2,]`, `[[1},{2]]`, `{"a":1,"b"}`, `{"a":1 2,"a":3}`, `["a" "b"]`, `[NaN]`, `"[1,2]"`,
	} {
		f.Add(seed, uint8(1), uint8(3), false)
		f.Add(seed, uint8(6), uint8(12), true)
	}
	f.Fuzz(func(t *testing.T, input string, window, budget uint8, fill bool) {
		text, err := admit([]byte(input))
		if err != nil {
			return
		}
		opts := Options{Budget: 1 + int(budget), Fill: fill}
		want, wantErr := Distill([]byte(input), opts)
		got, err := distill([]byte(input), opts, 2+int(window))
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("split gives %v, and whole %v", err, wantErr)
		}
		if err != nil {
			return
		}
		if got.Receipt.CreatedAt = want.Receipt.CreatedAt; !reflect.DeepEqual(got, want) {
			t.Fatalf("split gives %s %+v, and whole %s %+v", got.Content, got.Receipt, want.Content, want.Receipt)
		}
		var doc canon.Doc
		full := text
		if json.Valid(text) && doc.Parse(text) == nil {
			doc.DropRepeats()
			if full = (canon.Form{Compact: true}).Append(nil, doc.Root()); full[0] == '"' {
				full = doc.Root().AppendText(nil)
			}
		}
		if got, want := got.Receipt.Full, measureText(full); got.Bytes != want.Bytes || got.Digest[len(got.Digest)-64:] != want.Digest[len(want.Digest)-64:] {
			t.Fatalf("the receipt has %v, and %q is %v", got, full, want)
		}
		content := string(got.Content)
		if !json.Valid(got.Content) || content[0] == '"' && json.Unmarshal(got.Content, &content) != nil || utf8.RuneCountInString(content) > 4*opts.Budget {
			t.Fatalf("budget %d, content %s", opts.Budget, got.Content)
		}
	})
}
