package seam

import (
	"errors"
	"sync"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// syncDelay is how long a written row may wait for another's sync.
const syncDelay = 25 * time.Millisecond

// A journal writes rows to a ledger in the order in which they were added.
// Adding never waits for the disk, so a slow one does not hold up answers.
type journal struct {
	w    *ledger.HeldWriter // used only under writing
	warn func(error)
	// amend may change a group's first row, given the rows lost just before it.
	amend func(row []byte, missed int64) []byte

	mu      sync.Mutex
	pending *group

	writing       sync.Mutex
	written, lost int64
	missed        int64       // lost since the last write that worked
	timer         *time.Timer // set while rows are unsynced
}

// A group is rows that are written together.
type group struct {
	rows    []entry
	durable bool // someone waits for it to be synced
	done    bool
	err     error
}

type entry struct {
	row []byte
	// instead, if set, gives what to write if the ledger refuses row.
	instead func(error) []byte
}

// add queues a row. Unless durable, it is written at once in the background.
// Otherwise the caller must flush the group that is returned.
func (j *journal) add(e entry, durable bool) *group {
	j.mu.Lock()
	defer j.mu.Unlock()
	g := j.pending
	if g == nil {
		g = new(group)
		if j.pending = g; !durable {
			go func() { _ = j.flush(g) }() // a failure is counted and told
		}
	}
	g.rows, g.durable = append(g.rows, e), g.durable || durable
	return g
}

// flush returns once g has been written, or has failed to be.
func (j *journal) flush(g *group) error {
	j.writing.Lock()
	defer j.writing.Unlock()
	if g.done {
		return g.err
	}
	j.mu.Lock()
	j.pending = nil
	j.mu.Unlock()

	if j.missed > 0 && j.amend != nil {
		g.rows[0].row = j.amend(g.rows[0].row, j.missed)
	}
	count := int64(len(g.rows))
	if g.err, g.done = j.write(g), true; g.err != nil {
		if j.missed == 0 {
			j.warn(g.err)
		}
		j.lost, j.missed = j.lost+count, j.missed+count
	} else {
		j.written, j.missed = j.written+count, 0
	}
	g.rows = nil
	return g.err
}

func (j *journal) write(g *group) (err error) {
	rows := make([][]byte, len(g.rows))
	for i, e := range g.rows {
		rows[i] = e.row
	}
	for {
		if g.durable {
			err = j.w.Append(rows)
		} else if err = j.w.Post(rows); err == nil && j.timer == nil {
			j.timer = time.AfterFunc(syncDelay, j.sync)
		}
		refused, ok := errors.AsType[*ledger.RowError](err)
		if !ok {
			return err
		}
		i := max(refused.Line-1, 0)
		if g.rows[i].instead == nil {
			return err
		}
		rows[i], g.rows[i].instead = g.rows[i].instead(refused.Err), nil
	}
}

func (j *journal) sync() {
	j.writing.Lock()
	defer j.writing.Unlock()
	if j.timer != nil {
		j.timer.Stop()
		j.timer = nil
	}
	if err := j.w.Sync(); err != nil {
		j.warn(err)
	}
}

// close lets go of the file, once all is synced.
func (j *journal) close() {
	j.writing.Lock()
	defer j.writing.Unlock()
	if err := j.w.Close(); err != nil {
		j.warn(err)
	}
}

// drain writes and syncs all that was added, and returns the totals.
func (j *journal) drain() (written, lost int64) {
	j.mu.Lock()
	g := j.pending
	j.mu.Unlock()
	if g != nil {
		_ = j.flush(g)
	}
	j.sync()
	j.writing.Lock()
	defer j.writing.Unlock()
	return j.written, j.lost
}
