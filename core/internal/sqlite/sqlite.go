// Package sqlite opens the SQLite files that lie beside a ledger, so that all of
// them are private, durable, and safe to share with other processes.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// SQLite's primary result codes.
const (
	codeReadOnly   = 8
	codeCorrupt    = 11
	codeCannotOpen = 14
	codeNotADB     = 26
)

var errUnsupported = fmt.Errorf("SQLite on this system: %w", errors.ErrUnsupported)

// A DB is one connection to a database file.
type DB struct {
	pool *sql.DB
	path string
	file fs.FileInfo
}

// Open opens the database at path, and first creates it with mode 0600, and its
// folders, if it is absent. It switches to WAL mode where that is possible, and
// runs setUp in a transaction. All this happens under the lock path + ".init.lock",
// as SQLite does not wait for another process that is changing the mode.
func Open(path string, setUp func(*sql.Tx) error) (*DB, error) {
	if !supported {
		return nil, errUnsupported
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
	db, err := OpenExisting(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(path); err == nil || errors.Is(err, fs.ErrExist) {
			db, err = OpenExisting(path)
		}
	}
	if err != nil {
		return nil, err
	}
	// Any other mode is as safe, and a file that is unusable fails the transaction.
	_, _ = db.pool.Exec("PRAGMA journal_mode = WAL")
	if err := db.Update(setUp); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// create makes an empty database, whose mode SQLite gives to its side files too.
// Those of a deleted one may still be in use, and must not be adopted.
func create(path string) error {
	if err := removeWith(path, sideFiles...); err != nil {
		return err
	}
	return disk.Create(path, nil)
}

// OpenExisting opens a database as it is, and creates nothing. If it is absent,
// the error is [fs.ErrNotExist].
func OpenExisting(path string) (*DB, error) {
	if !supported {
		return nil, errUnsupported
	}
	// Only SQLite may open the file: closing it here would drop the POSIX locks
	// of every connection that this process has to it.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: disk.ErrNotRegular}
	}
	os.SameFile(info, info) // Windows finds out which file it is only when asked
	pool, err := sql.Open("sqlite", driverName(path))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	return &DB{pool, path, info}, nil
}

func driverName(path string) string {
	// A URI, since the driver cuts a plain path at "?". With its slashes escaped
	// too, no path can be taken for a host, and "./" rules out ":memory:".
	if strings.HasPrefix(path, ":") {
		path = "./" + path
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", disk.LockWait.Milliseconds()),
		"synchronous(FULL)", "fullfsync(ON)", "trusted_schema(OFF)",
	}}
	return "file:" + url.PathEscape(path) + "?" + options.Encode()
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

// View runs look on one state of the database, and does not wait for writers.
func (db *DB) View(look func(*sql.Tx) error) error {
	tx, err := db.pool.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // there is nothing to undo
	return look(tx)
}

// Moved reports whether the path has stopped leading to the file that is open.
func (db *DB) Moved() bool {
	info, err := os.Stat(db.path)
	return err != nil || !os.SameFile(info, db.file)
}

// Close closes the connection. Failing to cannot lose what was committed.
func (db *DB) Close() { _ = db.pool.Close() }

// Damaged reports whether err says that a file is not a sound database.
func Damaged(err error) bool { return hasCode(err, codeCorrupt, codeNotADB) }

// Denied reports whether err says that a file may not be opened or written.
func Denied(err error) bool {
	return hasCode(err, codeReadOnly, codeCannotOpen) || errors.Is(err, fs.ErrPermission)
}

func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[interface {
		error
		Code() int
	}](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}

// Remove deletes a database. Its side files go first, lest a new one adopt them.
func Remove(path string) error {
	if err := removeWith(path, sideFiles...); err != nil {
		return err
	}
	return removeWith(path, "")
}

var sideFiles = []string{"-wal", "-shm", "-journal"}

func removeWith(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
