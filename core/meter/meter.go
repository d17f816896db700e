// Package meter issues API keys, and holds each to a monthly cap.
//
// Keys are in a JSON file, which has only their hashes. Counts are in a SQLite
// file, which any number of processes may share: exactly the cap is granted among
// them. A use is on disk, and in the optional ledger, before it is granted.
// Months are those of UTC.
package meter

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/sqlite"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// ErrClosed is returned by a [Meter] that was closed.
var ErrClosed = errors.New("the meter is closed")

// A Config says where a meter's files are.
type Config struct {
	Keys   string         // the keys file
	DB     string         // the database; by default <stem of Keys>_usage.sqlite3, beside Keys
	Plans  map[string]Cap // the caps of keys that have none of their own, by plan
	Ledger *ledger.Writer // if set, it gets a row for each grant and denial
	// Warn, if set, is told why a request could not be decided. It must be safe
	// for concurrent use.
	Warn func(error)
	Now  func() time.Time // the clock that gives the month; by default the system's
}

func (c Config) dbPath() string { return cmp.Or(c.DB, DefaultDB(c.Keys)) }

// Owns reports whether path is the keys file, the database, or a file that comes
// and goes beside either. Rows that are written there would be lost.
func (c Config) Owns(path string) bool {
	db := c.dbPath()
	own := []string{c.Keys, c.Keys + ".lock", db, db + "-wal", db + "-shm", db + "-journal", db + ".init.lock"}
	return slices.ContainsFunc(own, func(file string) bool { return durable.SamePath(path, file) })
}

// DefaultDB returns the path of the database that goes with a keys file.
func DefaultDB(keys string) string {
	if ext := filepath.Ext(keys); ext != filepath.Base(keys) && ext != "." {
		keys = strings.TrimSuffix(keys, ext)
	}
	return keys + "_usage.sqlite3"
}

const monthLayout = "2006-01"

func (c Config) thisMonth() string {
	if c.Now == nil {
		c.Now = time.Now
	}
	return c.Now().UTC().Format(monthLayout)
}

func (c Config) log(rows [][]byte) error {
	if c.Ledger == nil {
		return nil
	}
	_, err := c.Ledger.AppendAll(rows)
	return err
}

func (c Config) warn(err error) {
	if c.Warn != nil {
		c.Warn(err)
	}
}

// A Meter decides on uses. It is safe for many goroutines. Those that ask at the
// same moment share one transaction and one ledger append, and none waits for
// company. A change to the keys file applies from the next decision.
type Meter struct {
	config Config

	mu      sync.Mutex
	waiting *group // those who have asked since the last turn began

	turn   sync.Mutex // held while a group is decided; it guards the rest
	keys   watch
	db     *sqlite.DB
	asked  bool
	closed bool
}

// A group is requests that are decided together, in order.
type group struct {
	requests []*request
	done     chan struct{}
}

// New returns a Meter. It opens no file before the first decision.
func New(config Config) *Meter { return &Meter{config: config} }

// Close waits for the decisions under way, and closes the database.
func (m *Meter) Close() {
	m.turn.Lock()
	defer m.turn.Unlock()
	m.closed = true
	m.dropDB()
}

// Check decides on a use of secret that costs 1 or more, and counts it if it is
// granted. A denial is no error. After an error the use must be refused: the
// database or the ledger failed, or ctx ended before its turn came.
func (m *Meter) Check(ctx context.Context, secret string, cost int64) (Decision, error) {
	return m.ask(&request{abandoned: ctx.Err, cost: cost}, secret)
}

// Peek is [Meter.Check] without counting or logging a grant, or creating a database.
func (m *Meter) Peek(ctx context.Context, secret string, cost int64) (Decision, error) {
	return m.ask(&request{abandoned: ctx.Err, cost: cost, peek: true}, secret)
}

func (m *Meter) ask(r *request, secret string) (Decision, error) {
	switch {
	case r.cost < 1:
		return Decision{}, InputError("a cost must be 1 or more")
	case secret == "":
		r.Reason = MissingKey
	case !utf8.ValidString(secret):
		r.Reason = MalformedKey
	default:
		r.hash = hashOf(secret)
	}
	g, first := m.join(r)
	if first {
		m.lead(g)
	}
	<-g.done
	if r.err != nil {
		return Decision{}, r.err
	}
	return r.Decision, nil
}

func (m *Meter) join(r *request) (g *group, first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if first = m.waiting == nil; first {
		m.waiting = &group{done: make(chan struct{})}
	}
	m.waiting.requests = append(m.waiting.requests, r)
	return m.waiting, first
}

// lead decides g as soon as the group before it is done.
func (m *Meter) lead(g *group) {
	m.turn.Lock()
	defer m.turn.Unlock()
	m.mu.Lock()
	m.waiting = nil
	m.mu.Unlock()

	err := errors.New("the decision was interrupted by a panic")
	defer func() {
		if err != nil {
			m.dropDB() // so that no transaction is left open
			for _, r := range g.requests {
				r.err = cmp.Or(r.err, err)
			}
		}
		close(g.done)
	}()
	err = m.decide(g.requests)
}

func (m *Meter) dropDB() {
	if m.db != nil {
		m.db.Close()
		m.db = nil
	}
}
