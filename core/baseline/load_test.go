package baseline

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		a = `{"id": 1.00, "prompt": [true, null, {"k": "it's"}], "scoring": {"type": "exact_match", "answer": "é", "note": 1}, "weight": NaN}`
		b = `{"id": "b", "prompt": "x` + "\u2028" + `y", "scoring": {"type": "numeric_tolerance", "answer": 2.0}}`
		// From CPython's str, json.dumps and hashlib.
		want = "sha256:json-c14n:v1:1da1fc640ed5da339a6f4c6e1f08c9fee38e1c4fcca448baae939ffd9437e730"
	)
	for _, files := range []map[string]string{
		{"p.jsonl": a + "\n" + b + "\n"},
		{"P.JSONL": "\ufeff" + b + "\r\n \u00a0\r\n\r\n" + a},
		{"p.jsonl": a + "\r" + b},
		{"1.jsonl": b, "2.jsonl": a, "._1.jsonl": "\x00", "notes.txt": "x", "ledger.jsonl": "{}"},
	} {
		dir := folderOf(t, files)
		if set, err := LoadProbes(dir, filepath.Join(dir, "ledger.jsonl")); err != nil || set.Digest != want {
			t.Errorf("%q: got %v, %v", files, set, err)
		}
	}
}

func TestBadProbesNameTheirLine(t *testing.T) {
	const head = `{"id": "b", "prompt": "", "scoring": `
	for line, want := range map[string]string{
		`{"id": `: "one line", `[]`: "one JSON object", `{"id": "b", "prompt": ""}`: `"scoring" is missing`,
		`{"id": "a", "prompt": "", "scoring": ` + four + "}":                             "already used",
		head + `{"type": "fuzzy"}}`:                                                      `"type"`,
		head + `{"type": "exact_match", "answer": 4}}`:                                   "a string",
		head + `{"type": "exact_match", "answer": "\ud800"}}`:                            "surrogate",
		head + `{"type": "exact_match", "answer": "a", "distractors": "b"}}`:             "array of strings",
		head + `{"type": "numeric_tolerance", "answer": "nan"}}`:                         "a number",
		head + `{"type": "calibration", "answerable": "yes"}}`:                           "true or false",
		head + `{"type": "calibration", "answerable": false, "points": {"correct": 2}}}`: "idk_answerable",
	} {
		_, err := LoadProbes(folderOf(t, map[string]string{"p.jsonl": `{"id": "a", "prompt": "", "scoring": ` + four + "}\r\n\r\n" + line}))
		if bad, ok := errors.AsType[*InputError](err); !ok || bad.Line != 3 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %s", line, err, want)
		}
	}
	if _, err := LoadProbes(t.TempDir()); err == nil {
		t.Error("an empty set was accepted")
	}
}

func TestStarterRewardsAnswersAndNotEchoes(t *testing.T) {
	set, err := LoadProbes(folderOf(t, map[string]string{"p.jsonl": Starter}))
	if err != nil || len(set.Probes) != 20 {
		t.Fatal(set, err)
	}
	for _, p := range set.Probes {
		right := p.rule.answer
		if p.rule.kind == numericTolerance {
			right = string(Float(p.rule.number).number())
		} else if right == "" {
			right = "I don't know"
		}
		if *V2.Score(p, right).Score != 1 || right != "I don't know" && *V2.Score(p, p.Prompt).Score == 1 {
			t.Errorf("%s does not tell its answer from its prompt", p.ID)
		}
	}
}
