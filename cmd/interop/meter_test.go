//go:build interop && linux

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// A metered folder has a keys file with one key.
type metered struct{ keys, db, id, secret string }

func newMetered(t *testing.T, monthly string) metered {
	t.Helper()
	dir := tempDir(t)
	m := metered{keys: filepath.Join(dir, "keys.json"), db: filepath.Join(dir, "keys_usage.sqlite3")}
	added := strings.Fields(m.meter(t, "keys", "add", "--cap", monthly, "--label", "café 🙂").succeeded(t))
	m.id, m.secret = added[1], added[3]
	return m
}

func (m metered) meter(t *testing.T, args ...string) result {
	t.Helper()
	return run(command(t, binary, append([]string{"meter", "--keys", m.keys}, args...)...), m.secret)
}

func (m metered) sql(t *testing.T, script, query string) string {
	t.Helper()
	return strings.TrimSpace(run(python(t, "meter.py", "sql", m.db, script, query), "").succeeded(t))
}

func TestMeterSharesItsCapWithPython(t *testing.T) {
	t.Parallel()
	m := newMetered(t, "50")
	m.meter(t, "check").succeeded(t)
	var (
		granted atomic.Int64
		wg      sync.WaitGroup
	)
	for range 4 { // neither side alone can reach the cap
		peer := python(t, "meter.py", "use", m.keys, m.db, m.secret, "10")
		wg.Go(func() {
			r := run(peer, "")
			n, err := strconv.ParseInt(strings.TrimSpace(r.stdout), 10, 64)
			if granted.Add(n); err != nil {
				t.Error(r)
			}
		})
		wg.Go(func() {
			for range 10 {
				if r := m.meter(t, "check"); r.code == 0 {
					granted.Add(1)
				} else if r.code != 1 {
					t.Error(r)
				}
			}
		})
	}
	wg.Wait()
	wantSays(t, m.meter(t, "usage", m.id), 0, "used=50  cap=50  remaining=0")
	if used := m.sql(t, "", "SELECT used FROM usage"); used != "50" || granted.Load() != 49 {
		t.Errorf("Python reads %s after %d more grants", used, granted.Load())
	}
}

func TestMeterSharesItsKeysLockWithPython(t *testing.T) {
	t.Parallel()
	m := newMetered(t, "1")
	peer := python(t, "meter.py", append([]string{"add", m.keys}, strings.Split("abcdefghijklmnopqrst", "")...)...)
	done := make(chan result, 1)
	go func() { done <- run(peer, "") }()
	for range 20 {
		m.meter(t, "keys", "add").succeeded(t)
	}
	(<-done).succeeded(t)
	if listed := m.meter(t, "keys", "list").succeeded(t); strings.Count(listed, "plan=") != 41 {
		t.Errorf("a key was lost:\n%s", listed)
	}
	m.secret = "t"
	wantSays(t, m.meter(t, "check"), 0, `"cap": 5`)
}

func TestMeterMigratesPythonsOldTable(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"check", "export"} {
		m := newMetered(t, "9")
		twins := strings.Replace(read(t, m.keys), `"keys": {`, `"keys": {"aaaaaaaaaaaa1": {}, "aaaaaaaaaaaa2": {},`, 1)
		m.sql(t, fmt.Sprintf(`CREATE TABLE usage_pre_0_1_2 (x);
			CREATE TABLE usage (key_id TEXT NOT NULL, month TEXT NOT NULL, used INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (key_id, month));
			INSERT INTO usage VALUES ('%s', '2025-01', 7), ('aaaaaaaaaaaa', '2025-01', 2), ('bbbbbbbbbbbb', '2025-02', 1)`, m.id), "SELECT 1")

		must(t, os.WriteFile(m.keys, []byte("{"), 0o600))
		wantSays(t, m.meter(t, first), 3, "no keys file")
		m.sql(t, "", "SELECT key_id FROM usage")

		must(t, os.WriteFile(m.keys, []byte(twins), 0o600))
		if first == "export" {
			m.meter(t, first).succeeded(t)
		} else {
			m.meter(t, first, "--ledger", m.keys+"l").succeeded(t)
			if rows := read(t, m.keys+"l"); !strings.Contains(rows, `"rows": 3, "resolved": 1, "unattributable": 2, "archive_table": "usage_pre_0_1_2_2"`) {
				t.Errorf("the ledger has %s", rows)
			}
		}
		got := m.sql(t, "", `SELECT key_hash, used FROM usage WHERE month < '2025-03' UNION SELECT 'kept', sum(used) FROM usage_pre_0_1_2_2 ORDER BY 2`)
		if !regexp.MustCompile(`^legacy_truncated_keyspace:b{12} 1\nlegacy_truncated_keyspace:a{12} 2\n` + m.id + `\w{52} 7\nkept 10$`).MatchString(got) {
			t.Errorf("Python reads:\n%s", got)
		}
		wantSays(t, m.meter(t, "usage", m.id, "--month", "2025-01"), 0, "used=7")
		wantSays(t, m.meter(t, "usage", "aaaaaaaaaaaa1", "--month", "2025-01"), 3, "a count of 2 in 2025-01 is not invoiced")
		wantSays(t, m.meter(t, "export", "--month", "2025-02"), 3, "bbbbbbbbbbbb")
	}
}
