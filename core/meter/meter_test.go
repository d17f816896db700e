package meter

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/sqlite"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A rig is a meter with a ledger, in a fixed month, whose one secret is "s".
type rig struct {
	*Meter
	t      *testing.T
	ledger string
}

func newRig(t *testing.T, entry string) rig {
	t.Helper()
	folder := t.TempDir()
	r := rig{t: t, ledger: filepath.Join(folder, "l.jsonl")}
	r.Meter = New(Config{
		Keys: filepath.Join(folder, "keys.json"), Ledger: ledger.NewWriter(r.ledger), Plans: map[string]Cap{"team": 1},
		Now: func() time.Time { return time.Date(2026, 4, 1, 0, 30, 0, 0, time.FixedZone("", 3600)) },
	})
	t.Cleanup(r.Close)
	r.setEntry(entry)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r rig) setEntry(entry string) {
	must(r.t, os.WriteFile(r.config.Keys, fmt.Appendf(nil, `{"keys": {%q: %s}}`, hashOf("s"), entry), 0o600))
}

func (r rig) check(secret string, cost int64) Decision {
	r.t.Helper()
	d, err := r.Check(r.t.Context(), secret, cost)
	must(r.t, err)
	return d
}

func (r rig) used() int64 {
	r.t.Helper()
	report, err := r.config.Usage(hashOf("s"), "2026-03")
	must(r.t, err)
	return report.Rows[0].Used
}

func (r rig) rows() string {
	text, _ := os.ReadFile(r.ledger)
	return string(text)
}

func (r rig) sql(statements string) {
	r.t.Helper()
	db, err := sqlite.Open(r.config.dbPath(), func(tx *sql.Tx) error {
		_, err := tx.Exec(statements)
		return err
	})
	must(r.t, err)
	db.Close()
}

func TestReasonsAndTheirRows(t *testing.T) {
	id := fmt.Sprintf(`"key_id": %q, `, idOf(hashOf("s")))
	known := id + fmt.Sprintf(`"key_hash": %q, `, hashOf("s"))
	const month = `"month": "2026-03", `
	for _, c := range []struct {
		secret, entry string
		reason        Reason
		members       string
	}{
		{"", `{`, MissingKey, month},
		{"\xff", `{`, MalformedKey, month},
		{"s", `{`, KeysUnreadable, id + month},
		{"s", `{"monthly_cap": NaN}`, KeysUnreadable, id + month},
		{"s", `[]`, UnknownKey, known + month},
		{"s", `{"revoked": "no"}`, Revoked, known + month},
		{"s", `{"revoked": [0], "monthly_cap": 5}`, Revoked, known + month},
		{"s", `{}`, NoCapConfigured, known + month},
		{"s", `{"plan": "team", "monthly_cap": "5"}`, NoCapConfigured, known + month},
		{"s", `{"monthly_cap": 5.0}`, NoCapConfigured, known + month},
		{"s", `{"monthly_cap": true}`, NoCapConfigured, known + month},
		{"s", `{"monthly_cap": -1}`, NoCapConfigured, known + month},
		{"s", `{"plan": "team"}`, OverCap, known + month + `"used": 0, "cap": 1, `},
		{"s", `{"revoked": 0.0, "monthly_cap": 2}`, "", known + `"plan": "default", ` + month + `"used": 2, "cap": 2, "cost": 2, `},
		{"s", `{"revoked": [ ], "monthly_cap": null}`, "", known + `"plan": "default", ` + month + `"used": 2, "cost": 2, `},
	} {
		r := newRig(t, c.entry)
		event := fmt.Sprintf(`{"event": "meter.deny", "reason": %q, `, c.reason)
		if c.reason == "" {
			event = `{"event": "meter.grant", `
		}
		if d := r.check(c.secret, 2); d.Reason != c.reason || d.OK != (c.reason == "") || !strings.HasPrefix(r.rows(), event+c.members+`"ts"`) {
			t.Errorf("%s: got %+v and %s", c.entry, d, r.rows())
		}
	}
}

func TestRacingMetersGrantExactlyTheCap(t *testing.T) {
	r := newRig(t, `{"monthly_cap": 300}`)
	other := New(r.config)
	defer other.Close()
	var (
		granted, grants atomic.Int64
		wg              sync.WaitGroup
	)
	for client := range 32 {
		wg.Go(func() {
			rng, m := rand.New(rand.NewPCG(1, uint64(client))), []*Meter{r.Meter, other}[client%2]
			for n := range 20 {
				cost := 1 + rng.Int64N(int64(max(1, 5-n)))
				_, peekErr := m.Peek(t.Context(), "s", cost)
				d, err := m.Check(t.Context(), "s", cost)
				if err = errors.Join(err, peekErr); err != nil {
					t.Error(err)
				} else if d.OK {
					granted.Add(cost)
					grants.Add(1)
				}
			}
		})
	}
	wg.Wait()
	logged := int64(strings.Count(r.rows(), "meter.grant"))
	if v := ledger.VerifyFile(r.ledger, ledger.Options{}).Verdict; granted.Load() != 300 || r.used() != 300 || logged != grants.Load() || v != verdict.Verified {
		t.Errorf("granted %d, counted %d, logged %d of %d, %v", granted.Load(), r.used(), logged, grants.Load(), v)
	}
}

func TestThoseWhoWaitShareATurn(t *testing.T) {
	r := newRig(t, `{"monthly_cap": 5}`)
	turns, clock := 0, r.config.Now
	r.config.Now = func() time.Time { turns++; return clock() }
	r.turn.Lock()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() { _, _ = r.Check(t.Context(), "s", 1) })
	}
	for waiting := 0; waiting < 8; runtime.Gosched() {
		if r.mu.Lock(); r.waiting != nil {
			waiting = len(r.waiting.requests)
		}
		r.mu.Unlock()
	}
	r.turn.Unlock()
	wg.Wait()
	if turns != 1 || r.used() != 5 || strings.Count(r.rows(), "over_cap") != 3 {
		t.Errorf("%d turns counted %d, and logged %s", turns, r.used(), r.rows())
	}
}

func TestFailuresCountNothing(t *testing.T) {
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		fault func(rig)
		ctx   context.Context
		cost  int64
		voids int
	}{
		"the ledger": {func(r rig) { must(t, errors.Join(os.Remove(r.ledger), os.Mkdir(r.ledger, 0o700))) }, t.Context(), 1, 0},
		"the commit": {func(r rig) {
			// A deferred constraint fails no statement but COMMIT.
			r.sql(`CREATE TABLE a (n PRIMARY KEY); CREATE TABLE b (n REFERENCES a DEFERRABLE INITIALLY DEFERRED);
				CREATE TRIGGER t AFTER UPDATE ON usage BEGIN INSERT INTO b VALUES (1); END`)
			must(t, r.db.View(func(tx *sql.Tx) error {
				_, err := tx.Exec("COMMIT; PRAGMA foreign_keys = ON; BEGIN")
				return err
			}))
		}, t.Context(), 1, 1},
		"a client that left": {func(rig) {}, gone, 1, 0},
		"a refund":           {func(rig) {}, t.Context(), -1, 0},
		"an overflow":        {func(rig) {}, t.Context(), math.MaxInt64, 0},
		"a closed meter":     {func(r rig) { r.Close() }, t.Context(), 1, 0},
	} {
		r := newRig(t, `{"monthly_cap": null}`)
		r.check("s", 1)
		c.fault(r)
		if d, err := r.Check(c.ctx, "s", c.cost); err == nil || d.OK || r.used() != 1 || strings.Count(r.rows(), `"meter.void", "reason": "commit_failed"`) != c.voids {
			t.Errorf("%s: got %+v, %v, a count of %d and %s", name, d, err, r.used(), r.rows())
		}
	}
}

func TestALiveMeterFollowsItsFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no ctime, and an open database cannot be removed")
	}
	r, old := newRig(t, `{"revoked": 0, "monthly_cap": 9}`), time.Now().Add(-time.Hour)
	must(t, os.Chtimes(r.config.Keys, old, old))
	r.check("s", 5)
	must(t, sqlite.Remove(r.config.dbPath()))
	if r.check("s", 2); r.used() != 2 {
		t.Errorf("the new database has %d", r.used())
	}
	for changeTime(r.config.Keys) == r.keys.changed {
		r.setEntry(`{"revoked": 1, "monthly_cap": 9}`)
		must(t, os.Chtimes(r.config.Keys, old, old))
	}
	if d := r.check("s", 1); d.Reason != Revoked {
		t.Errorf("after a change of the same size and mtime, got %+v", d)
	}
}

func TestABadCountIsNoZero(t *testing.T) {
	for _, stored := range []string{"-4", "'many'", "1.5"} {
		r := newRig(t, `{"monthly_cap": 9}`)
		r.check("s", 1)
		r.sql("UPDATE usage SET used = " + stored)
		_, checkErr := r.Check(t.Context(), "s", 1)
		if _, err := r.config.Export(""); err == nil || checkErr == nil {
			t.Errorf("%s: got %v and %v", stored, checkErr, err)
		}
	}
}

func TestMiddleware(t *testing.T) {
	r := newRig(t, `{"monthly_cap": 1}`)
	var warned int
	r.config.Warn = func(error) { warned++ }
	handler := r.Middleware(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "served at ", r.used()) }))
	want := func(method string, header http.Header, status int, body string) http.Header {
		t.Helper()
		request, w := httptest.NewRequest(method, "/", nil), httptest.NewRecorder()
		request.Header = header
		if handler.ServeHTTP(w, request); w.Code != status || !strings.Contains(w.Body.String(), body) || status != 200 && strings.Contains(w.Body.String(), "served") {
			t.Errorf("%s %v: got %d %s", method, header, w.Code, w.Body)
		}
		return w.Header()
	}
	good := http.Header{"Authorization": {"bearer  s"}}
	want("OPTIONS", nil, 200, "served at 0")
	want("GET", http.Header{"Authorization": {"Bearer s"}, "Upgrade": {"WebSocket"}}, 403, "websocket")
	want("GET", http.Header{"Authorization": {"Basic s"}}, 401, "missing_key")
	unknown := want("GET", http.Header{"Authorization": {"Bearer t"}}, 401, `"unknown_key","used":null,"cap":null`)
	want("POST", good, 200, "served at 1")
	over := want("GET", good, 429, `{"error":"metering_denied","reason":"over_cap","used":1,"cap":1,"month":"2026-03"}`)
	must(t, errors.Join(os.Remove(r.ledger), os.Mkdir(r.ledger, 0o700)))
	want("GET", good, 503, "meter_unavailable")
	must(t, os.Remove(r.ledger))
	r.setEntry("")
	want("GET", good, 503, "keys_unreadable")
	if unknown.Get("WWW-Authenticate") != "Bearer" || over.Get("X-Meter-Cap") != "1" || over.Get("X-Meter-Used") != "1" || warned != 2 {
		t.Errorf("got %v, %v and %d warnings", unknown, over, warned)
	}
}

func TestRacingWritersPassAStaleLock(t *testing.T) {
	path, old := filepath.Join(t.TempDir(), "keys.json"), time.Now().Add(-time.Minute)
	must(t, errors.Join(os.WriteFile(path+".lock", nil, 0o600), os.Chtimes(path+".lock", old, old)))
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			if _, _, err := AddKey(path, "", PlanDefault, ""); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	keys, err := ListKeys(path)
	if left, _ := filepath.Glob(path + "?*"); err != nil || len(keys) != 16 || keys[0].Cap != PlanDefault || len(left) > 0 {
		t.Errorf("got %v, %v, and the files %v", keys, err, left)
	}
}

// FuzzRoster shows that setting an entry leaves every other key as it was.
func FuzzRoster(f *testing.F) {
	f.Add(`{"x": [1.0], "keys": 1, "keys": {"a": 1, "b": {"label": "\ud800", "revoked": {}}, "a": {"monthly_cap": 99999999999999999999}}}`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		before, err := parseRoster([]byte(text))
		if err != nil {
			return
		}
		after, err := parseRoster(before.with("new", []byte(`{"plan": "p"}`)))
		if err != nil || after.key("new").Plan != "p" {
			t.Fatalf("the entry was not set: %v", err)
		}
		for hash := range before.entries {
			if hash != "new" && before.key(hash) != after.key(hash) {
				t.Errorf("%+v became %+v", before.key(hash), after.key(hash))
			}
		}
	})
}
