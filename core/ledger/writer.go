package ledger

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

var (
	// ErrLocked is wrapped by the error of a write that could not get the
	// ledger's lock within 15 seconds. Nothing was written.
	ErrLocked = disk.ErrLocked
	// ErrNotRegular is wrapped by the error for a path that names a folder, a
	// device or a pipe.
	ErrNotRegular = disk.ErrNotRegular
)

// A Writer appends rows to a ledger. It is safe for many goroutines, and for
// use beside other Writers and processes on the same file.
//
// A row is on disk when its chain is returned. Rows that are waiting at the
// same moment share one write and one sync, and none waits for company. The
// Writer adds "ts" to a row that has none, and replaces any "chain".
//
// An append that fails has written nothing, unless the disk also refused to
// undo the write. Its error is a [*RowError] for a bad row, a
// [*verdict.GapError] for a file that cannot be taken as a ledger, and
// otherwise what the system reported. The Writer stays usable.
//
// The file is open and locked only during a write, so there is nothing to
// close, and the ledger may be renamed at any time: the next row starts a new one.
type Writer struct {
	// Adopt lets the Writer start a chain in a file that holds only unchained
	// JSON objects. Without it, that is taken for the wrong file.
	Adopt bool
	// Warn, if set, is told of damage that was written past, and of a torn tail
	// that was recovered. It must not use the Writer.
	Warn func(message string)

	path string
	end  tail // as the last write left it; used only by the goroutine that writes

	unsynced disk.Unsynced

	mu      sync.Mutex
	waiting *group // the next to be written
	writing *group
}

// A group is batches that share a write.
type group struct {
	batches []*batch
	done    chan struct{}
	err     error
}

// NewWriter returns a Writer for the ledger at path. The first append creates
// the file, with mode 0600, and its folders. Set fields before that.
func NewWriter(path string) *Writer { return &Writer{path: path} }

// Append appends row, as encoding/json marshals it, and returns its chain.
func (w *Writer) Append(row any) (chain string, err error) {
	text, err := json.Marshal(row)
	if err != nil {
		return "", &RowError{Err: err}
	}
	return w.AppendJSON(text)
}

// AppendJSON appends the JSON object row and returns its chain. Keys keep their
// order, and integers all their digits.
func (w *Writer) AppendJSON(row []byte) (chain string, err error) {
	chains, err := w.AppendAll([][]byte{row})
	if err != nil {
		return "", err
	}
	return chains[0], nil
}

// AppendAll appends JSON objects next to each other, with one sync, and returns
// their chains. If one is refused, none is written.
func (w *Writer) AppendAll(rows [][]byte) (chains []string, err error) {
	b, err := batchOf(rows)
	defer b.release()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	if err := w.commit(b); err != nil {
		return nil, err
	}
	return b.appendChains(make([]string, 0, len(rows))), nil
}

// Post is [Writer.AppendAll] without the sync, for rows that nobody waits on.
// They survive this process at once, but a power cut only after the next append
// or [Writer.Sync], one of which must follow. So it returns no chains.
func (w *Writer) Post(rows [][]byte) error {
	b, err := batchOf(rows)
	defer b.release()
	if err != nil || len(rows) == 0 {
		return err
	}
	b.deferred = true
	return w.commit(b)
}

// Sync makes posted rows durable, even if the ledger was renamed since. If it
// fails, they stay: others may have chained on from them.
func (w *Writer) Sync() error { return w.unsynced.Sync() }

func batchOf(rows [][]byte) (*batch, error) {
	b := newBatch()
	for i, row := range rows {
		if err := b.add(row); err != nil {
			refused := &RowError{Err: err}
			if len(rows) > 1 {
				refused.Line = int64(i + 1)
			}
			return b, refused
		}
	}
	return b, nil
}

// commit returns when batches are durable. The first caller to join a group
// writes it, as soon as the group before is done.
func (w *Writer) commit(batches ...*batch) error {
	w.mu.Lock()
	if g := w.waiting; g != nil {
		g.batches = append(g.batches, batches...)
		w.mu.Unlock()
		<-g.done
		return g.err
	}
	g := &group{done: make(chan struct{}), err: errors.New("the write was interrupted by a panic")}
	g.batches = append(g.batches, batches...)
	before := w.writing
	w.waiting = g
	w.mu.Unlock()

	if before != nil {
		<-before.done
	}
	w.mu.Lock()
	w.waiting, w.writing = nil, g
	w.mu.Unlock()
	defer close(g.done)
	_, g.err = w.writeLocked(func(*disk.Locked) ([]*batch, error) { return g.batches, nil })
	g.batches = nil
	return g.err
}

// writeLocked takes the lock, asks for batches, and chains and appends them.
// recovered counts the rows for torn tails that it put before them.
func (w *Writer) writeLocked(prepare func(*disk.Locked) ([]*batch, error)) (recovered int, err error) {
	file, err := disk.Lock(w.path)
	if err != nil {
		return 0, err
	}
	var warnings []string
	defer func() {
		file.Close()
		w.warn(warnings) // not under the lock: it may block
	}()

	batches, err := prepare(file)
	if err != nil || len(batches) == 0 {
		return 0, err
	}
	end, owed := w.end, recovery{}
	w.end = tail{}
	if end.file == nil || !disk.Unchanged(end.file, file.Info) {
		if end, err = readTail(file, w.Adopt); err != nil {
			return 0, notALedger(w.path, err)
		}
		owed = unfinishedRecovery(file.Path, end.prev)
	}
	if len(end.torn) > 0 {
		if err := owed.cut(file, end.torn); err != nil {
			end.restoreTorn(file)
			return 0, err
		}
	}
	if len(owed.Fragments) > 0 {
		rows, err := owed.rows(file.Path)
		if err != nil {
			return 0, err
		}
		defer rows.release()
		batches = append([]*batch{rows}, batches...)
	}

	var parts [][]byte
	if end.unterminated {
		parts = append(parts, []byte("\n"))
	}
	prev, deferred := end.prev, true
	for _, b := range batches {
		prev = b.chainFrom(prev)
		parts, deferred = append(parts, b.lines), deferred && b.deferred
	}
	if err := w.unsynced.Append(file, deferred, parts...); err != nil {
		end.restoreTorn(file)
		return 0, err
	}

	warnings = append(owed.finish(file.Path, w.path), end.warnings(w.path)...)
	if info, err := file.Stat(); err == nil { // else the next write reads the tail
		w.end = tail{file: info, prev: append([]byte(nil), prev...)}
	}
	return len(owed.Fragments), nil
}

func (w *Writer) warn(messages []string) {
	for _, message := range messages {
		if w.Warn != nil {
			w.Warn(message)
		}
	}
}
