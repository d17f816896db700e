package baseline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func answering(answers map[string]string) Run {
	return Run{Runner: Func("test", func(_ context.Context, p Probe) (string, error) {
		if answer, ok := answers[p.ID]; ok {
			return answer, nil
		}
		return "", errors.New("silent")
	})}
}

func TestItemsAreInIDOrderHoweverTheyFinish(t *testing.T) {
	second := make(chan struct{})
	run := Run{Jobs: 2, Runner: Func("test", func(_ context.Context, p Probe) (string, error) {
		if p.ID == "a" {
			<-second
		}
		return p.ID, nil
	}), Done: func(item Item) {
		if item.ID == "b" {
			close(second)
		}
	}}
	items := must(run.Items(t.Context(), must(NewSet([]Probe{ExactProbe("b", "", "b"), ExactProbe("a", "", "a")})), V2))
	if *items[0].Output != "a" || *items[1].Output != "b" {
		t.Errorf("got %+v", items)
	}
}

func TestKeptRegistrations(t *testing.T) {
	dir := t.TempDir()
	a := Archive{Dir: dir, Ledger: filepath.Join(dir, "l.jsonl")}
	set := must(NewSet([]Probe{probe(t, "a", number), probe(t, "b", unknown)}))
	run := answering(map[string]string{"a": "1234 <é>", "b": "unknown"})
	reg := must(run.Register(t.Context(), strings.Repeat("é", 300), set, V2))
	must(a.Keep(reg))
	earlier := reg.File
	if must(a.Keep(reg)); reg.File != strings.TrimSuffix(earlier, ".json")+"_2.json" {
		t.Errorf("%s came after %s", reg.File, earlier)
	}
	status := func(a Archive, change func(string) string) string {
		text := change(string(must(os.ReadFile(earlier))))
		if err := os.WriteFile(reg.File, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		r := must(a.Compare(t.Context(), Comparison{Run: run, Against: must(ReadRegistration(reg.File)), Probes: set}))
		if r.Valid && r.NFlips > 0 {
			return "flipped"
		}
		return r.ChainCheck.Status
	}
	// Another folder's run, recorded under the same path, raises no alarm.
	must(ledger.NewWriter(a.Ledger).Append(map[string]string{"kind": registrationKind, "registration_file": reg.File, "items_digest": "other"}))
	old := Archive{Dir: dir, Ledger: filepath.Join(dir, "old.jsonl")}
	must(ledger.NewWriter(old.Ledger).Append(map[string]string{"kind": registrationKind, "registration_file": reg.File}))
	for name, c := range map[string]struct {
		archive Archive
		change  func(string) string
		want    string
	}{
		"saved on Windows": {a, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }, verified},
		"written anew": {a, func(s string) string {
			return string(canon.Form{ASCII: true}.Append(nil, must(canon.Parse([]byte(s))).Root()))
		}, verified},
		"a look-alike key": {a, func(s string) string { return s[:len(s)-1] + `, "Items": [{"id": "a", "score": 0.0}]}` }, verified},
		"an edited answer": {a, func(s string) string { return strings.Replace(s, "1234 <", "1235 <", 1) }, "registration_tampered"},
		"an old row":       {old, strings.Clone, rowPredates},
	} {
		if got := status(c.archive, c.change); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAFailedCallNeitherCausesNorHidesADrop(t *testing.T) {
	set := must(NewSet([]Probe{ExactProbe("a", "", "y"), ExactProbe("b", "", "y"), ExactProbe("c", "", "y"), ExactProbe("d", "", "y")}))
	reg := must(answering(map[string]string{"a": "y", "b": "y", "c": "n", "d": "n"}).Register(t.Context(), "", set, V2))
	for exit, answers := range map[int]map[string]string{3: {"c": "n", "d": "n"}, 1: {"a": "y", "b": "n"}} {
		r := Diff(reg, must(answering(answers).Items(t.Context(), set, V2)), RunnerInfo{})
		if r.Limit(0); r.ExitCode() != exit || r.Scope != "bounded_after_unscored" {
			t.Errorf("%v: got exit %d and %s, want %d", answers, r.ExitCode(), r.Scope, exit)
		}
	}
}
