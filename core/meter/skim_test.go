package meter

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever skim accepts, the whole parse must accept, with the same entry.
func FuzzSkim(f *testing.F) {
	for _, text := range []string{
		`{"version": 1, "keys": {"b": {}, "a": {"n": 1}, "c": {}, "\u0061": {"n": 2}, "d": {}}, "z": 1}`,
		`{"keys": {"a": {}, "b": {}, "c": {}}, "keys": {"d": {}, "e": {}, "f": {}}}`,
		`{"keys": {"b": {}, "c": {}}, "old": {"d": {}, "a": {}, "e": {}}}`,
		`{"old": {"d": {}, "a": {}, "e": {}}, "keys": {"b": {}, "c": {}}}`,
		`{"keys": {"b": {"x": {}, "a": {}, "y": {}}, "c": {"label": "},\"a\":{},"}}}`,
		`{"keys": {"a": {}, "b": {}, "c": {},}}`, `{"keys": {"a": {}, "b": {}, "c": {"n": NaN}}}`, `{"keys": {"a": {}, "b": {}, "c": {}`,
		`{"keys": {"a": {}, "b": {}, "c": {}}, "keys": null}`,
	} {
		for window := range uint8(len(text)) {
			f.Add([]byte(text), window)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte, window uint8) {
		entry, ok := skim(bytes.NewReader(text), "a", 2+int(window))
		if r, err := parseRoster(text); ok && (err != nil || !bytes.Equal(entry, r.entries["a"].Raw())) {
			t.Errorf("skimmed %q, which the whole parse does not give (%v)", entry, err)
		}
	})
}

// largeKeysFile has the secrets 0 to 1999, each with that cap, and then end.
func largeKeysFile(t *testing.T, end string) (path string) {
	var entries []string
	for n := range 2000 {
		entries = append(entries, fmt.Sprintf(`"%s": {"monthly_cap": %d}`, hashOf(fmt.Sprint(n)), n))
	}
	path = filepath.Join(t.TempDir(), "keys.json")
	if err := os.WriteFile(path, []byte(`{"version": 1, "keys": {`+strings.Join(entries, ",\n")+end), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMigrationAfterASkimSeesEveryKey(t *testing.T) {
	c := Config{Keys: largeKeysFile(t, "}}")}
	db, err := sql.Open("sqlite", c.dbPath())
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec("CREATE TABLE usage (key_id TEXT, month TEXT, used INTEGER); INSERT INTO usage VALUES (?, ?, 7)", idOf(hashOf("7")), c.thisMonth())
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	m := New(c)
	defer m.Close()
	if d, err := m.Check(t.Context(), "1000", 1); err != nil || !d.OK {
		t.Fatalf("got %+v, %v", d, err)
	}
	if d, err := m.Check(t.Context(), "7", 1); err != nil || d.Reason != OverCap {
		t.Errorf("the other key lost its count: %+v, %v", d, err)
	}
}

func TestFirstDecisionOnALargeKeysFile(t *testing.T) {
	for _, c := range []struct {
		secret, end string
		skimmed     bool
		want        Reason
	}{
		{"1000", "}}", true, ""},
		{"0", "}}", true, OverCap},
		{"other", "}}", true, UnknownKey},
		{"1000", `, "` + hashOf("1000") + `": {"revoked": true}}}`, true, Revoked},
		{"1000", "}", false, KeysUnreadable},
	} {
		path := largeKeysFile(t, c.end)
		if skimmed := skimRoster(path, hashOf(c.secret)) != nil; skimmed != c.skimmed {
			t.Errorf("%+v: skimmed is %v", c, skimmed)
		}
		m := New(Config{Keys: path})
		if d, err := m.Check(t.Context(), c.secret, 1); err != nil || d.Reason != c.want {
			t.Errorf("%+v: got %+v, %v", c, d, err)
		}
		if d, err := m.Check(t.Context(), "7", 1); err != nil || d.OK != c.skimmed {
			t.Errorf("%+v: another key then gets %+v, %v", c, d, err)
		}
		m.Close()
	}
}
