// Package sqlite opens the SQLite files that lie beside a ledger, so that all of
// them are private, durable, and safe to share with other processes.
package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// SQLite's primary result codes.
const (
	codeCorrupt = 11
	codeNotADB  = 26
)

// A DB is one connection to a database file.
type DB struct{ pool *sql.DB }

// Open opens the database at path, and first creates it with mode 0600, and its
// folders, if it is absent. It switches to WAL mode where that is possible, and
// runs setUp in a transaction. All this happens under the lock path + ".init.lock",
// as SQLite does not wait for another process that is changing the mode.
func Open(path string, setUp func(*sql.Tx) error) (*DB, error) {
	if !supported {
		return nil, fmt.Errorf("SQLite on this system: %w", errors.ErrUnsupported)
	}
	folder, _ := filepath.Split(path)
	if err := disk.MakeFolder(folder + "."); err != nil {
		return nil, err
	}
	unlock, err := disk.LockOnly(path + ".init")
	if err != nil {
		return nil, err
	}
	defer unlock()
	name, err := prepare(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	// Any other mode is as safe, and a file that is unusable fails the transaction.
	_, _ = pool.Exec("PRAGMA journal_mode = WAL")
	db := &DB{pool}
	if err := db.Update(setUp); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// prepare creates the file if it is absent, and returns the driver's name for it.
// It never opens an existing file: closing that would drop the POSIX locks of
// every connection that this process has to it.
func prepare(path string) (name string, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = disk.Create(path, nil) // SQLite gives its side files the same mode
	} else if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: disk.ErrNotRegular}
	}
	if err != nil {
		return "", err
	}
	// A URI, since the driver cuts a plain path at "?". With its slashes escaped
	// too, no path can be taken for a host, and "./" rules out ":memory:".
	if strings.HasPrefix(path, ":") {
		path = "./" + path
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", disk.LockWait.Milliseconds()),
		"synchronous(FULL)", "fullfsync(ON)", "trusted_schema(OFF)",
	}}
	return "file:" + url.PathEscape(path) + "?" + options.Encode(), nil
}

// Update runs change in a BEGIN IMMEDIATE transaction, for which it waits up to
// 15 s. When it returns nil the change is on disk. An error from change undoes
// it, and is returned as it is.
func (db *DB) Update(change func(*sql.Tx) error) error {
	tx, err := db.pool.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // what is not committed is undone by closing, too
		return err
	}
	return tx.Commit()
}

// Close closes the connection. Failing to cannot lose what was committed.
func (db *DB) Close() { _ = db.pool.Close() }

// Damaged reports whether err says that a file is not a sound database.
func Damaged(err error) bool {
	failure, ok := errors.AsType[interface {
		error
		Code() int
	}](err)
	return ok && (failure.Code()&0xff == codeCorrupt || failure.Code()&0xff == codeNotADB)
}

// Remove deletes a database. Its side files go first, lest a new one adopt them.
func Remove(path string) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
