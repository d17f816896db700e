package once

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/internal/sqlite"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The states that only the index has: a first attempt and a retry that are held.
// There, Intent means that nobody holds the key, and Never that it has no row.
const (
	claiming State = "claiming"
	retrying State = "retrying"
)

// The Python release shares once_state, so what we add has a table of its own.
// A row of once_holder counts only while its pid and time are those of the lease.
const schema = `
CREATE TABLE IF NOT EXISTS once_state (
	key TEXT PRIMARY KEY, state TEXT NOT NULL,
	intent_ts TEXT, executed_ts TEXT, outcome_digest TEXT, intent_chain TEXT, executed_chain TEXT,
	generation INTEGER NOT NULL DEFAULT 0, holder_pid INTEGER, holder_host TEXT, holder_ts TEXT);
CREATE TABLE IF NOT EXISTS once_holder (
	key TEXT PRIMARY KEY, pid INTEGER, ts TEXT, boot TEXT, namespace TEXT, started TEXT)`

// IndexPath returns the path of the ledger's index.
func (g Guard) IndexPath() string { return g.Ledger + ".idx.sqlite3" }

// hasIndex is false only if the index is known to be absent.
func (g Guard) hasIndex() bool {
	_, err := os.Stat(g.IndexPath())
	return !errors.Is(err, fs.ErrNotExist)
}

// A connection keeps the index open while a command runs. That blocks nobody, and
// saves making, syncing and removing SQLite's log a second time.
type connection struct{ db *sqlite.DB }

func (c *connection) open(path string) (err error) {
	if c.db != nil && c.db.Moved() {
		c.close()
	}
	if c.db == nil {
		c.db, err = sqlite.Open(path, migrate)
	}
	return err
}

func (c *connection) close() {
	if c.db != nil {
		c.db.Close()
		c.db = nil
	}
}

// update runs change in one transaction, and creates the index if need be.
//
// change may read the ledger. So that this cannot deadlock, nothing opens the
// index while it holds the ledger's lock.
func (g Guard) update(change func(index) error) error {
	link := g.link
	if link == nil {
		link = new(connection)
		defer link.close()
	}
	err := link.open(g.IndexPath())
	if err == nil {
		err = link.db.Update(func(tx *sql.Tx) error { return change(index{tx}) })
	}
	_, refused := errors.AsType[*Refusal](err)
	_, gap := errors.AsType[*verdict.GapError](err)
	switch {
	case err == nil || refused || gap:
		return err
	case sqlite.Damaged(err):
		return fmt.Errorf(`%w: %s: %w; "arcaeon once rebuild-index" makes a new one`, ErrIndexUnavailable, g.IndexPath(), err)
	}
	if sqlite.Denied(err) {
		err = fmt.Errorf("%w; check its permissions, and those of its folder", err)
	}
	return fmt.Errorf("%w: %s: %w", ErrIndexUnavailable, g.IndexPath(), err)
}

// migrate creates the tables, and adds the lease to an index from before leases.
func migrate(tx *sql.Tx) error {
	if _, err := tx.Exec("SELECT holder_pid, holder_host, holder_ts FROM once_state, once_holder LIMIT 0"); err == nil {
		return nil
	}
	if _, err := tx.Exec(schema); err != nil {
		return err
	}
	for _, column := range [][2]string{{"holder_pid", "INTEGER"}, {"holder_host", "TEXT"}, {"holder_ts", "TEXT"}} {
		var found int
		err := tx.QueryRow("SELECT count(*) FROM pragma_table_info('once_state') WHERE name = ?", column[0]).Scan(&found)
		if err == nil && found == 0 {
			_, err = tx.Exec("ALTER TABLE once_state ADD COLUMN " + column[0] + " " + column[1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An index is the index within a transaction.
type index struct{ tx *sql.Tx }

// An entry is a key's row in the index.
type entry struct {
	key        string
	state      State
	generation int64
	lease
}

func (e entry) held() bool { return e.state != Never && e.state != Intent && e.state != Executed }

// each visits the entries that meet an SQL condition.
func (x index) each(visit func(entry), condition string, args ...any) error {
	rows, err := x.tx.Query(`SELECT s.key, state, generation,
		iif(typeof(holder_pid) = 'integer', holder_pid, 0), ifnull(holder_host, ''), ifnull(holder_ts, ''),
		ifnull(boot, ''), ifnull(namespace, ''), ifnull(started, '')
		FROM once_state s LEFT JOIN once_holder h ON h.key = s.key AND pid = holder_pid AND ts = holder_ts
		WHERE `+condition, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var e entry
		if err := rows.Scan(&e.key, &e.state, &e.generation, &e.pid, &e.host, &e.taken, &e.boot, &e.namespace, &e.started); err != nil {
			return err
		}
		visit(e)
	}
	return rows.Err()
}

func (x index) get(key string) (entry, error) {
	found := entry{key: key, state: Never}
	err := x.each(func(e entry) { found = e }, "s.key = ?", key)
	return found, err
}

const insertRow = `INSERT OR REPLACE INTO once_state (key, state, generation, holder_pid, holder_host, holder_ts,
	intent_ts, executed_ts, outcome_digest, intent_chain, executed_chain) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

// values returns the arguments of insertRow: e, and copies of what r has.
func (e entry) values(r *Receipt) []any {
	values := []any{e.key, string(e.state), e.generation, nil, nil, nil, nil, nil, nil, nil, nil}
	if e.held() {
		values[3], values[4], values[5] = e.pid, e.host, e.taken
	}
	for i, copied := range []JSON{r.IntentTS, r.ExecutedTS, r.OutcomeDigest, r.IntentChain, r.ExecutedChain} {
		if copied != nil {
			values[6+i] = copied.String()
		}
	}
	return values
}

// put stores e, with its lease if it is held. An entry in state Never is removed.
func (x index) put(e entry, r *Receipt) (err error) {
	if e.state == Never {
		_, err = x.tx.Exec("DELETE FROM once_state WHERE key = ?", e.key)
	} else {
		_, err = x.tx.Exec(insertRow, e.values(r)...)
	}
	switch {
	case err != nil:
	case e.held():
		_, err = x.tx.Exec("INSERT OR REPLACE INTO once_holder VALUES (?, ?, ?, ?, ?, ?)", e.key, e.pid, e.taken, e.boot, e.namespace, e.started)
	default:
		_, err = x.tx.Exec("DELETE FROM once_holder WHERE key = ?", e.key)
	}
	return err
}

// free ends e's lease. A key whose intent never reached the ledger is forgotten.
func (x index) free(e entry, r *Receipt) error {
	return x.put(entry{key: e.key, state: r.State, generation: e.generation + 1}, r)
}
