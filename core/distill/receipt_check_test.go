package distill_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func checked(t testing.TB, receipt any, input, query string) distill.Check {
	t.Helper()
	text, _ := json.Marshal(receipt)
	original, err := distill.NewOriginal([]byte(input), query)
	if err != nil {
		t.Fatal(err)
	}
	return distill.CheckReceipt(text, "receipt", original)
}

func someText(r *rand.Rand) string {
	pieces := []string{"disk ", "full", ". ", "\n", "\r\n", "ERROR ", "é", "日本。", `"`, ",", "  ", "\x01"}
	pieces = pieces[:1+r.IntN(len(pieces))]
	var text strings.Builder
	for range r.IntN(1 << r.IntN(9)) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func someValue(r *rand.Rand, depth int) any {
	list, object := []any{}, map[string]any{}
	if kind := r.IntN(4); depth == 0 || kind == 0 {
		return []any{someText(r), r.Int64(), nil}[r.IntN(3)]
	}
	for i := range r.IntN(4 << (2 * r.IntN(2))) {
		list = append(list, someValue(r, depth-1))
		object[fmt.Sprint("k", i)] = list[i]
	}
	return []any{list, object}[r.IntN(2)]
}

func someInput(r *rand.Rand) string {
	value, _ := json.Marshal(someValue(r, 3))
	quoted, _ := json.Marshal(string(value))
	table := "id,name\n"
	for i := range r.IntN(60) {
		table += fmt.Sprintf("%d,%s\n", i, strings.Repeat("x", r.IntN(1<<r.IntN(8))))
	}
	return []string{string(value), string(value), string(quoted), table, someText(r)}[r.IntN(5)]
}

func TestTrueReceiptsPassAndForgedOnesDoNot(t *testing.T) {
	r, needQuery := rand.New(rand.NewPCG(8, 1)), 0
	for range 500 {
		input := someInput(r)
		opts := distill.Options{
			Budget: 1 + r.IntN(1<<r.IntN(10)), Fill: r.IntN(2) == 0, Query: []string{"", "full"}[r.IntN(2)],
			Hint: []distill.Strategy{"", "", distill.Text, distill.Tabular, distill.JSON}[r.IntN(5)],
		}
		result, err := distill.Distill([]byte(input), opts)
		if err != nil {
			continue
		}
		got := checked(t, result, input, "")
		if got.Verdict == verdict.CouldNotLook {
			got, needQuery = checked(t, result, input, opts.Query), needQuery+1
		}
		if got.Verdict != verdict.Verified {
			t.Fatalf("%+v of %.300q: %+v %+v\n%.300s", opts, input, got, got.Gap, result.Content)
		}
		for i, forge := range []func(*distill.Receipt){
			func(f *distill.Receipt) { f.Full.Bytes++ },
			func(f *distill.Receipt) { f.Distilled.Digest = canon.DigestBytes([]byte("other")) },
			func(f *distill.Receipt) { f.Drops, f.Truncated = f.Drops[1:], len(f.Drops) > 1 },
			func(f *distill.Receipt) { f.Drops = append(f.Drops, f.Drops[0]) },
			func(f *distill.Receipt) { f.Drops[0].Count++ },
			func(f *distill.Receipt) { f.Drops[0].Digest = canon.DigestBytes([]byte("other")) },
		} {
			forged := *result.Receipt
			if forged.Drops = slices.Clone(forged.Drops); i >= 2 && !forged.Truncated {
				break
			}
			if forge(&forged); checked(t, forged, input, opts.Query).Verdict == verdict.Verified {
				t.Fatalf("forgery %d passed for %+v of %.300q", i, opts, input)
			}
		}
	}
	if needQuery > 5 {
		t.Errorf("%d receipts could not be checked without their query", needQuery)
	}
}

func TestReceiptsThatCannotBeSettledAreNotCalledFalse(t *testing.T) {
	input := strings.Repeat("All is well.\n", 20) + "The disk is full.\n" + strings.Repeat("All is fine.\n", 20)
	result, err := distill.Distill([]byte(input), distill.Options{Budget: 20, Query: "disk"})
	if err != nil {
		t.Fatal(err)
	}
	python := *result.Receipt
	python.SentencesKept = nil
	for _, c := range []struct {
		receipt      any
		input, query string
		want         verdict.Verdict
	}{
		{result, "\ufeff" + input, "", verdict.Verified},
		{python, input, "disk", verdict.Verified},
		{python, input, "", verdict.CouldNotLook},
		{result, strings.ReplaceAll(input, "\n", "\r\n"), "", verdict.CouldNotLook},
		{result, input + ".", "", verdict.Altered},
	} {
		if got := checked(t, c.receipt, c.input, c.query); got.Verdict != c.want {
			t.Errorf("%.20q with the query %q: got %+v, want %v", c.input, c.query, got, c.want)
		}
	}
}

func FuzzCheckReceipt(f *testing.F) {
	r := rand.New(rand.NewPCG(8, 2))
	for range 40 {
		input := someInput(r)
		if result, err := distill.Distill([]byte(input), distill.Options{Budget: 30, Fill: r.IntN(2) == 0}); err == nil && len(input) < 3000 {
			receipt, _ := json.Marshal(result.Receipt)
			f.Add(receipt, []byte(input))
		}
	}
	f.Fuzz(func(t *testing.T, receipt, input []byte) {
		if distill.CheckReceipt(receipt, "", nil).Verdict == verdict.Verified {
			t.Error("a receipt passed without its original")
		}
		if original, err := distill.NewOriginal(input, ""); err == nil {
			if got := distill.CheckReceipt(receipt, "", original); (got.Verdict == verdict.CouldNotLook) != (got.Gap != nil) {
				t.Errorf("got %+v", got)
			}
		}
	})
}
