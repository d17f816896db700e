package meter

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/sqlite"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const (
	createTable = `CREATE TABLE usage (key_hash TEXT NOT NULL, month TEXT NOT NULL,
		used INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (key_hash, month))`
	selectUsed = `SELECT used FROM usage WHERE key_hash = ? AND month = ?`
	addUsed    = `INSERT INTO usage (key_hash, month, used) VALUES (?, ?, ?)
		ON CONFLICT (key_hash, month) DO UPDATE SET used = used + excluded.used`

	// legacyPrefix and an ID hold the old counts that no one key could be given.
	legacyPrefix = "legacy_truncated_keyspace:"
)

var errNoTable = errors.New("it has no usage table; check the path")

// openToCount opens the database, and creates or migrates its table.
func (c Config) openToCount(r *roster) (*sqlite.DB, error) {
	if err := c.oneDB(); err != nil {
		return nil, err
	}
	return sqlite.Open(c.dbPath(), func(tx *sql.Tx) error { return c.setUp(tx, r) })
}

// openToRead creates nothing, but migrates an old table. It returns nil if the
// database is the default one, and has yet to be made.
func (c Config) openToRead(r *roster) (*sqlite.DB, error) {
	if err := c.oneDB(); err != nil {
		return nil, err
	}
	db, err := sqlite.OpenExisting(c.dbPath())
	if errors.Is(err, fs.ErrNotExist) && c.DB == "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var old bool
	err = db.View(func(tx *sql.Tx) (err error) {
		old, err = isOld(tx)
		return err
	})
	if old {
		err = db.Update(func(tx *sql.Tx) error { return c.setUp(tx, r) })
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// oneDB refuses the default database of a link to a keys file that has its own.
// Each of the two would grant the whole cap, and hold half the bill.
func (c Config) oneDB() error {
	if target, err := filepath.EvalSymlinks(c.Keys); err == nil && c.DB == "" {
		other := DefaultDB(target)
		if _, err := os.Stat(other); err == nil && !durable.SamePath(other, c.dbPath()) {
			return fmt.Errorf("%s is a link to a keys file whose uses are counted in %s; name the database to use", c.Keys, other)
		}
	}
	return nil
}

func (c Config) dbGap(err error) error {
	const readOnly, cannotOpen = 8, 14 // SQLite's result codes
	if failure, ok := errors.AsType[interface {
		error
		Code() int
	}](err); ok && (failure.Code()&0xff == readOnly || failure.Code()&0xff == cannotOpen) {
		err = fmt.Errorf("%w; check its permissions, and those of its folder", err)
	} else if sqlite.Damaged(err) {
		err = fmt.Errorf("%w; check the path, or restore the file from a backup", err)
	}
	return verdict.FileGap("the usage database", c.dbPath(), err).AsError()
}

// isOld reports whether the table is the one that went by ID.
func isOld(tx *sql.Tx) (bool, error) {
	var columns, ids, hashes int
	err := tx.QueryRow(`SELECT count(*), count(*) FILTER (WHERE name = 'key_id'), count(*) FILTER (WHERE name = 'key_hash')
		FROM pragma_table_info('usage')`).Scan(&columns, &ids, &hashes)
	if err == nil && columns == 0 {
		err = errNoTable
	}
	return ids > 0 && hashes == 0, err
}

func (c Config) setUp(tx *sql.Tx, r *roster) error {
	old, err := isOld(tx)
	if errors.Is(err, errNoTable) {
		_, err = tx.Exec(createTable)
	} else if old {
		err = c.migrate(tx, r)
	}
	return err
}

// migrate keeps the old table under another name, and gives each of its rows to
// the one key that has its ID.
func (c Config) migrate(tx *sql.Tx, r *roster) error {
	archive, err := archiveName(tx)
	if err == nil && r.partial {
		r, err = needRoster(c.Keys)
	}
	if err != nil {
		return err
	}
	if _, err := tx.Exec("ALTER TABLE usage RENAME TO " + archive + "; " + createTable); err != nil { //nolint:gosec // the name is ours
		return err
	}
	old, err := queryCounts(tx, "SELECT key_id, month, used FROM "+archive)
	if err != nil {
		return err
	}
	owners := make(map[string][]string, len(r.entries))
	for hash := range r.entries {
		owners[idOf(hash)] = append(owners[idOf(hash)], hash)
	}
	add, err := tx.Prepare(addUsed)
	if err != nil {
		return err
	}
	defer add.Close()
	resolved := 0
	for _, row := range old {
		owner := legacyPrefix + row.key
		if hashes := owners[row.key]; len(hashes) == 1 {
			owner = hashes[0]
			resolved++
		}
		if _, err := add.Exec(owner, row.month, row.used); err != nil {
			return err
		}
	}
	return c.log([][]byte{fmt.Appendf(nil, `{"event": "meter.migration", "from": "key_id_12hex", "to": "key_hash_sha256", `+
		`"rows": %d, "resolved": %d, "unattributable": %d, "archive_table": %q, "at": %q}`,
		len(old), resolved, len(old)-resolved, archive, timestamp(time.Now()))})
}

func archiveName(tx *sql.Tx) (string, error) {
	const stem = "usage_pre_0_1_2"
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s_%d", stem, n), n+1 {
		var taken bool
		err := tx.QueryRow(`SELECT count(*) > 0 FROM sqlite_master WHERE name = ? COLLATE NOCASE`, name).Scan(&taken)
		if err != nil || !taken {
			return name, err
		}
	}
}

// A count is a row of the table.
type count struct {
	key, month string
	used       int64
}

func queryCounts(tx *sql.Tx, query string, args ...any) (counts []count, err error) {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			c    count
			used any
		)
		if err := rows.Scan(&c.key, &c.month, &used); err != nil {
			return nil, err
		}
		if c.used, err = usedOf(c.key, used); err != nil {
			return nil, err
		}
		counts = append(counts, c)
	}
	return counts, rows.Err()
}

// usedOf checks a stored count: SQLite lets any column hold anything.
func usedOf(hash string, stored any) (int64, error) {
	if used, ok := stored.(int64); ok && used >= 0 {
		return used, nil
	}
	return 0, fmt.Errorf("the count of %s is not a whole number, 0 or more; repair that row", idOf(hash))
}
