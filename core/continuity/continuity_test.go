package continuity

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func take(manifest string, scheme IDScheme) *Snapshot {
	return must(Take(must(ParseManifest([]byte(manifest))), "", scheme))
}

func TestProbes(t *testing.T) {
	const manifest = `{"r": ["abc", {"id": 7, "value": {"b": 1.0, "a": "é"}}, "abc"], "it's": null, "none": []}`
	for scheme, want := range map[IDScheme][]string{
		ByIndex:   {`it's|field "it's"|null`, `r:0|item r[0]|abc`, `r:2|item r[2]|abc`},
		ByContent: {`it's|field "it's"|null`, `r:ba7816bf8f01|item 'r:ba7816bf8f01'|abc`, `r:ba7816bf8f01#2|item 'r:ba7816bf8f01#2'|abc`},
	} {
		want = slices.Sorted(slices.Values(append(want, `r:7|item 'r:7'|{"a": "é", "b": 1.0}`)))
		s := take(manifest, scheme)
		var got []string
		for _, p := range must(ParseSnapshot(must(json.Marshal(s)))).Probes {
			got = append(got, p.ID+"|"+strings.TrimSuffix(strings.TrimPrefix(p.Prompt, "Restate the declared manifest "), " exactly.")+"|"+declared(p))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", scheme, got, want)
		}
		covered := map[string]any{
			"schema": s.Schema, "manifest_digest": s.ManifestDigest, "probe_set_digest": s.ProbeSetDigest,
			"registration_items": s.reg.Items, "registration_aggregate": s.reg.Aggregate,
		}
		if scheme == ByContent {
			covered["id_scheme"] = scheme
		}
		if want := must(canon.Digest(must(json.Marshal(covered)))); s.Digest != want {
			t.Errorf("%s: the digest is %s, want %s", scheme, s.Digest, want)
		}
	}
}

func TestEditsAreRefused(t *testing.T) {
	s := take(`{"goal": "ship"}`, ByIndex)
	for from, to := range map[string]string{
		`"goal":"ship"`: `"goal":"sink"`, `"answer":"ship"`: `"answer":"sink"`, `"output":"ship"`: `"output":"sink"`,
		`"score":1.0`: `"score":0.0`, `"mean":1.0`: `"mean":1`, `"id_scheme":"index"`: `"id_scheme":"content"`,
		s.reg.ItemsDigest: s.Digest,
	} {
		_, err := ParseSnapshot([]byte(strings.Replace(string(must(json.Marshal(s))), from, to, 1)))
		if _, ok := errors.AsType[verdict.Refusal](err); !ok {
			t.Errorf("%s: got %v", to, err)
		}
	}
}

func TestVerdicts(t *testing.T) {
	s := take(`{"a:b": ["ship"], "blank": ""}`, ByIndex)
	failing := func(answer string) baseline.Runner {
		return baseline.Func("f", func(_ context.Context, p baseline.Probe) (string, error) {
			if p.ID == "blank" {
				return "", errors.New("offline")
			}
			return answer, nil
		})
	}
	for i, c := range []struct {
		runner        baseline.Runner
		strict, loose verdict.Verdict
		field         string
	}{
		{Answers{"a:b:0": " ship\n", "blank": ""}, verdict.Matched, verdict.Compared, ""},
		{Answers{"a:b:0": "do not ship", "blank": ""}, verdict.Altered, verdict.Compared, "a:b"},
		{Answers{"a:b:0": "ship", "blank": "x"}, verdict.Altered, verdict.Altered, "blank"},
		{Answers{"a:b:0": "ship"}, verdict.Altered, verdict.Altered, "blank"},
		{failing("ship"), verdict.CouldNotLook, verdict.CouldNotLook, ""},
		{failing("sink"), verdict.Altered, verdict.Altered, "a:b"},
	} {
		run := baseline.Run{Runner: c.runner}
		strict, loose := must(s.Verify(t.Context(), Check{Run: run})), must(s.Verify(t.Context(), Check{Run: run, Loose: true}))
		if strict.Verdict != c.strict || loose.Verdict != c.loose || loose.Faithful != nil || strict.Digest == loose.Digest ||
			c.field != "" && strict.Divergences[0].Field != c.field {
			t.Errorf("case %d: got %+v and %+v", i, strict, loose)
		}
	}
}

func TestUnknownScoringIsInvalid(t *testing.T) {
	text := strings.Replace(string(must(json.Marshal(take(`{"goal": "ship"}`, ByIndex)))), "scoring:v2", "scoring:v99", 1)
	v := must(must(ParseSnapshot([]byte(text))).Verify(t.Context(), Check{Run: baseline.Run{Runner: Answers{}}}))
	if v.Verdict != verdict.CouldNotLook || v.Valid || v.Comparison != nil || v.Gap == nil {
		t.Errorf("got %+v", v)
	}
}

func TestLedgerCatchesARewrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "l.jsonl")
	honest, forged := take(`{"goal": "ship"}`, ByIndex), take(`{"goal": "sink"}`, ByIndex)
	if err := honest.AppendTo(ledger.NewWriter(path), path); err != nil {
		t.Fatal(err)
	}
	if _, ok := errors.AsType[*verdict.GapError](forged.recordedIn(path)); !ok || honest.recordedIn(path) != nil {
		t.Error("want a pass for the recorded snapshot alone")
	}
	forged.LedgerChain = honest.LedgerChain
	if _, ok := errors.AsType[verdict.Refusal](forged.recordedIn(path)); !ok {
		t.Error("a snapshot that claims another's row is not refused")
	}
}
