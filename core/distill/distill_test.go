package distill

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func randomText(r *rand.Rand) string {
	words := []string{"a", "disk ", "é", "日本語。", ". ", "\n", "\r\n", ",", "\"", "\\", "😀", "error ", "\x01", "   "}
	row, out := r.IntN(3) == 0, ""
	for i := range r.IntN(1 << r.IntN(9)) {
		if row {
			out += fmt.Sprintf("%d,%s,x\n", i, strings.Repeat("é", r.IntN(1<<r.IntN(8))))
		} else {
			out += words[r.IntN(len(words))]
		}
	}
	return out
}

func randomJSON(r *rand.Rand, depth int) string {
	kind := r.IntN(2 + 2*min(depth, 1))
	switch kind {
	case 0:
		return []string{"1e3", "null", `"\ud83d\ude00\/"`, strings.Repeat("7", 70)}[r.IntN(4)]
	case 1:
		text, _ := json.Marshal(randomText(r))
		return string(text)
	}
	items := make([]string, r.IntN(1<<r.IntN(6)))
	for i := range items {
		if items[i] = randomJSON(r, depth-1); kind == 3 {
			items[i] = fmt.Sprintf(`"k.%d" : %s`, r.IntN(40), items[i])
		}
	}
	return "[{"[kind-2:kind-1] + strings.Join(items, ", ") + "]}"[kind-2:kind-1]
}

func TestTheBudgetHoldsAndEveryCutIsOnTheReceipt(t *testing.T) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 1))
		input := randomText(r)
		if seed%2 == 0 {
			input = randomJSON(r, 3)
		}
		opts := Options{Budget: 1 + r.IntN(1<<r.IntN(11)), Fill: r.IntN(2) == 0, Query: []string{"", "disk 日本"}[r.IntN(2)]}
		got, err := Distill([]byte(input), opts)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		content := string(got.Content)
		if content[0] == '"' && json.Unmarshal(got.Content, &content) != nil || len([]rune(content)) > 4*opts.Budget {
			t.Fatalf("seed %d: budget %d, content %s", seed, opts.Budget, got.Content)
		}
		if full, bad, err := Recount([]byte(input), got.Receipt); !full || bad != nil || err != nil {
			t.Fatalf("seed %d: recount gives %v, %v, %v", seed, full, bad, err)
		}
		// Neither a byte order mark nor the size of the window makes a difference.
		again, err := distill([]byte("\ufeff"+input), opts, 2+r.IntN(60))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if again.Receipt.CreatedAt = got.Receipt.CreatedAt; !reflect.DeepEqual(got, again) {
			t.Fatalf("seed %d: %+v, then %+v", seed, got.Receipt, again.Receipt)
		}
	}
}

func TestFillKeepsErrorsAndHits(t *testing.T) {
	for _, row := range []string{"Step %d is %s. ", "INFO %d %s\n", "%d,%s\n", `{"id":%d,"error":null,"s":"%s"},`} {
		input := ""
		for i := range 900 {
			input += fmt.Sprintf(row, i, map[int]string{300: "FAILED", 600: "Größe"}[i]+" then")
		}
		if row[0] == '{' {
			input = "[" + input + "{}]"
		}
		got, err := Distill([]byte(input), Options{Budget: 200, Fill: true, Query: "größe"})
		if err != nil || got.TokensAfter < 170 || !strings.Contains(string(got.Content), "FAILED") || !strings.Contains(string(got.Content), "Größe") {
			t.Errorf("%q: %+v, %v", row, got, err)
		}
	}
}

func TestFillKeepsAnErrorThatSpansLines(t *testing.T) {
	for _, pair := range [][2]any{{map[string]int{}, map[string]int{"code": 507}}, {[]int{}, []int{507}}} {
		rows := make([]map[string]any, 400)
		for i := range rows {
			rows[i] = map[string]any{"errors": pair[0], "id": i}
		}
		rows[200]["errors"] = pair[1]
		input, _ := json.MarshalIndent(rows, "", "  ")
		got, err := Distill(input, Options{Budget: 60, Fill: true})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(string(got.Content), `"id":200`) {
			t.Errorf("the row with %v is lost: %s", pair[1], got.Content)
		}
	}
}

func TestFillDoesNotRepeatItsWorkAtEachLevel(t *testing.T) {
	allocations := func(depth int) float64 {
		input := []byte(strings.Repeat("[", depth) + strings.Repeat("1,", 40000) + "1" + strings.Repeat(",1]", depth))
		return testing.AllocsPerRun(1, func() {
			if got, err := Distill(input, Options{Budget: 2000, Fill: true}); err != nil || got.TokensAfter < 1900 {
				t.Fatalf("depth %d: %+v, %v", depth, got, err)
			}
		})
	}
	if shallow, deep := allocations(2), allocations(100); deep > 3*shallow {
		t.Errorf("%v allocations at depth 2, and %v at depth 100", shallow, deep)
	}
}
