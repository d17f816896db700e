package sqlite

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

func counter(tx *sql.Tx) error {
	_, err := tx.Exec("CREATE TABLE IF NOT EXISTS t AS SELECT 0 AS n")
	return err
}

func open(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(path, counter)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(db.Close)
	return db
}

func (db *DB) want(t *testing.T, query, want string) {
	t.Helper()
	var got string
	if err := db.pool.QueryRow(query).Scan(&got); err != nil || got != want {
		t.Errorf("%s: got %q and %v, want %q", query, got, err, want)
	}
}

func TestAwkwardPathsAreFilesOfThatName(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a b#c%41&d=é+.db", "new/folder/x.db", filepath.Join(t.TempDir(), "absolute.db")}
	if runtime.GOOS != "windows" {
		names = append(names, "what?mode=memory", ":memory:", "file:x", "\xff\n", "/"+filepath.Join(t.TempDir(), "slashes"))
	}
	for _, name := range names {
		db := open(t, name)
		db.want(t, "PRAGMA journal_mode", "wal")
		db.want(t, "PRAGMA synchronous", "2")
		db.want(t, "PRAGMA busy_timeout", "15000")
		for _, suffix := range []string{"", "-wal", "-shm", ".init.lock"} {
			if info, err := os.Stat(name + suffix); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%q: got %v and %v", name+suffix, info, err)
			}
		}
	}
}

func TestUpdatesExcludeEachOtherAndUndoFailures(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "db"), errors.New("no")
	var racers sync.WaitGroup
	for i := range 8 {
		racers.Go(func() {
			db, err := Open(path, counter)
			if err != nil {
				t.Error(err)
				return
			}
			defer db.Close()
			want := []error{nil, failure}[i%2]
			err = db.Update(func(tx *sql.Tx) error {
				var n int
				read := tx.QueryRow("SELECT n FROM t").Scan(&n)
				_, written := tx.Exec("UPDATE t SET n = ?", n+1)
				return errors.Join(read, written, want)
			})
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
	racers.Wait()
	open(t, path).want(t, "SELECT n FROM t", "4")
}

func TestDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	if err := os.WriteFile(path, []byte("this is no database"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(path, counter); !Damaged(err) {
		t.Errorf("got %v", err)
	}
	if _, err := Open(t.TempDir(), counter); err == nil || Damaged(err) {
		t.Errorf("a folder: got %v", err)
	}
	if err := Remove(path); err != nil {
		t.Fatal(err)
	}
	open(t, path).want(t, "SELECT n FROM t", "0")
}
