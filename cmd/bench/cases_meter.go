package main

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/meter"
)

const meterClients = 32

// plainExport is the least that a Python program does for the same rows.
const plainExport = `import csv, json, sqlite3, sys
used = dict(sqlite3.connect(sys.argv[2]).execute("SELECT key_hash, used FROM usage WHERE month = ?", sys.argv[3:]))
out = csv.writer(sys.stdout)
for h, k in sorted(json.load(open(sys.argv[1]))["keys"].items()):
    out.writerow([h[:12], h, k["label"], k["plan"], used.get(h, 0), k["monthly_cap"], k["revoked"], sys.argv[3]])`

func meterCases() []benchCase {
	few := func(*bench) int { return meterClients }
	many := func(b *bench) int { return max(int(b.megabytes*500), meterClients) } // 100,000 at the usual -size
	return []benchCase{
		middlewareCase("meter middleware, 32 clients", false, inProcess, atLeast(5)),
		middlewareCase("meter middleware, 32 clients, with a ledger", true, inProcess, atLeast(5)),
		middlewareCase("meter middleware, 32 clients over loopback", false, overLoopback, atLeast(5)),
		checkCase("meter check, 32 keys", few, brief), checkCase("meter check, 100,000 keys", many, usual),
		exportCase("meter export, 32 keys", few), exportCase("meter export, 100,000 keys", many),
		usageCase("meter usage, 32 keys", few, brief), usageCase("meter usage, 100,000 keys", many, usual),
		addCase("meter keys add, 32 keys", few), addCase("meter keys add, 100,000 keys", many),
	}
}

func meterSecret(n int) string { return fmt.Sprintf("am_%032d", n) }

func secretHash(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

func thisMonth() string { return time.Now().UTC().Format("2006-01") }

// meterFiles writes a keys file, and a database in which each key has been used.
func (b *bench) meterFiles(keys int) meter.Config {
	folder, err := os.MkdirTemp(b.scratch, "meter")
	b.keep(err)
	c := meter.Config{Keys: filepath.Join(folder, "keys.json"), DB: filepath.Join(folder, "usage.sqlite3")}
	entries := map[string]any{}
	for n := range keys {
		entries[secretHash(meterSecret(n))] = map[string]any{
			"plan": "pro", "created": "2026-01-01T00:00:00Z", "revoked": false, "monthly_cap": 1 << 30, "label": fmt.Sprint("customer ", n),
		}
	}
	text, err := json.MarshalIndent(map[string]any{"version": 1, "keys": entries}, "", "  ")
	b.keep(errors.Join(err, os.WriteFile(c.Keys, text, 0o600)))
	b.keep(withDB(c.DB, func(db *sql.DB) error {
		_, err := db.Exec(`CREATE TABLE usage (key_hash TEXT NOT NULL, month TEXT NOT NULL, used INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (key_hash, month));
			INSERT INTO usage SELECT key, ?, 1 FROM json_each(?, '$.keys')`, thisMonth(), string(text))
		return err
	}))
	return c
}

// withDB opens a database as durably as the meter does.
func withDB(path string, use func(*sql.DB) error) error {
	db, err := sql.Open("sqlite", path+"?_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(ON)")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	return use(db)
}

func checkCase(work string, keys func(*bench) int, pace pace) benchCase {
	return benchCase{work: work, baseline: "log a row", unit: seconds, pace: pace, setUp: func(b *bench) (_, _ sampler) {
		c := b.meterFiles(keys(b))
		check := b.arcaeon(prints(member("ok", true)), "meter", "check", "--keys", c.Keys, "--db", c.DB)
		check.stdin = c.Keys + ".secret"
		b.keep(os.WriteFile(check.stdin, []byte(meterSecret(1)), 0o600))
		return b.time(check), b.time(b.arcaeon(printsChain, "log", c.Keys+"l", `{"used": 1}`))
	}}
}

func usageCase(work string, keys func(*bench) int, pace pace) benchCase {
	return benchCase{work: work, baseline: "an empty program", unit: seconds, pace: pace, setUp: func(b *bench) (_, _ sampler) {
		c := b.meterFiles(keys(b))
		return b.time(b.arcaeon(prints("used=1 "), "meter", "usage", secretHash(meterSecret(1)), "--keys", c.Keys, "--db", c.DB)), b.emptyProgram()
	}}
}

func addCase(work string, keys func(*bench) int) benchCase {
	const rewrite = `import json, sys; keys = json.load(open(sys.argv[1])); json.dump(keys, open(sys.argv[1] + ".new", "w"), indent=2); print("done")`
	return benchCase{work: work, baseline: "python3 json, load and dump", unit: seconds, setUp: func(b *bench) (_, _ sampler) {
		c := b.meterFiles(keys(b))
		return b.time(b.arcaeon(prints("secret: am_"), "meter", "keys", "add", "--keys", c.Keys)),
			b.time(command{args: []string{"python3", "-c", rewrite, c.Keys}, check: prints("done")})
	}}
}

func exportCase(work string, keys func(*bench) int) benchCase {
	return benchCase{work: work, baseline: "python3 json, sqlite3, csv", unit: seconds, setUp: func(b *bench) (_, _ sampler) {
		c := b.meterFiles(keys(b))
		return b.time(b.arcaeon(printsLines(keys(b)+1), "meter", "export", "--fmt", "csv", "--keys", c.Keys, "--db", c.DB)),
			b.time(command{args: []string{"python3", "-c", plainExport, c.Keys, c.DB, thisMonth()}, check: printsLines(keys(b))})
	}}
}

// A route connects clients to a handler.
type route func(http.Handler) (url string, send func(*http.Request) (status int, err error), done func())

func inProcess(h http.Handler) (string, func(*http.Request) (int, error), func()) {
	return "/", func(r *http.Request) (int, error) {
		w := httptest.NewRecorder()
		h.ServeHTTP(w, r)
		return w.Code, nil
	}, func() {}
}

func overLoopback(h http.Handler) (string, func(*http.Request) (int, error), func()) {
	server := httptest.NewServer(h)
	transport := &http.Transport{MaxIdleConnsPerHost: meterClients}
	return server.URL, func(r *http.Request) (int, error) {
		response, err := transport.RoundTrip(r)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}, server.Close
}

// middlewareCase gives each client its own key, which is the most work for a group.
func middlewareCase(work string, logged bool, via route, goal goal) benchCase {
	setUp := func(b *bench) (ours, baseline sampler) {
		c, each := b.meterFiles(meterClients), max(int(b.megabytes), 5)
		if logged {
			c.Ledger = ledger.NewWriter(c.Keys + "l")
		}
		ours = func() (float64, error) {
			m := meter.New(c)
			defer m.Close()
			return grantRate(c, via, m.Middleware(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})), each)
		}
		return ours, func() (rate float64, err error) {
			err = withDB(c.DB, func(db *sql.DB) (err error) {
				rate, err = grantRate(c, via, transactionEach(db), each/5)
				return err
			})
			return rate, err
		}
	}
	return benchCase{work: work, baseline: "a transaction a request", unit: callsPerSecond, goal: goal, setUp: setUp}
}

// transactionEach counts on one open connection, with no keys file and no ledger.
func transactionEach(db *sql.DB) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hash := secretHash(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if _, err := db.Exec(`UPDATE usage SET used = used + 1 WHERE key_hash = ? AND month = ? AND used < ?`, hash, thisMonth(), 1<<30); err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
}

// grantRate has every client send requests in turn, and checks that all were counted.
func grantRate(c meter.Config, via route, h http.Handler, each int) (float64, error) {
	url, send, done := via(h)
	defer done()
	before, err := usedInAll(c)
	errs := make([]error, meterClients)
	var wg sync.WaitGroup
	start := time.Now()
	for client := range meterClients {
		wg.Go(func() {
			r, err := http.NewRequest(http.MethodGet, url, nil)
			for n := 0; n < each && err == nil; n++ {
				r.Header.Set("Authorization", "Bearer "+meterSecret(client))
				var status int
				if status, err = send(r); err == nil && status != http.StatusOK {
					err = fmt.Errorf("status %d", status)
				}
			}
			errs[client] = err
		})
	}
	wg.Wait()
	elapsed := time.Since(start)
	after, readErr := usedInAll(c)
	if err = errors.Join(err, readErr, errors.Join(errs...)); err == nil && after-before != int64(each*meterClients) {
		err = fmt.Errorf("%d uses were counted, want %d", after-before, each*meterClients)
	}
	return float64(each*meterClients) / elapsed.Seconds(), err
}

func usedInAll(c meter.Config) (used int64, err error) {
	report, err := c.Export("")
	if err != nil {
		return 0, err
	}
	for _, row := range report.Rows {
		used += row.Used
	}
	return used, nil
}
