package reconcile

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func TestStreamedJSONHasTheUsualLayout(t *testing.T) {
	for _, count := range []int{0, 1, 3000} {
		r := new(Report)
		r.addGap("x", "é\n \"findings\": [", "missing", "absent")
		for i := range count {
			r.add(Finding{At: int64(i), Side: Side(i % int(Both)), IndexSide: Agent, cause: cause(i % len(reasons)), other: 7})
		}
		r.conclude()
		var text strings.Builder
		if err := r.WriteJSON(&text); err != nil {
			t.Fatal(err)
		}
		doc, err := canon.Parse([]byte(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		if want := (canon.Form{KeepOrder: true, ASCII: true, Indent: 1}).Append(nil, doc.Root()); text.String() != string(want)+"\n" {
			t.Errorf("%d findings: got\n%.2000s", count, &text)
		}
		var read struct{ Findings []struct{ Reason string } }
		marshalled, _ := json.Marshal(r)
		if err := json.Unmarshal(marshalled, &read); err != nil || len(read.Findings) != count {
			t.Fatalf("%d of %d findings: %v", len(read.Findings), count, err)
		}
		for i, f := range read.Findings {
			if f.Reason != r.Findings[i].Reason() {
				t.Fatalf("finding %d: %q", i, f.Reason)
			}
		}
	}
}
