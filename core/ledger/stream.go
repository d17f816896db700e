package ledger

import (
	"errors"
	"io"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// maxWaiting bounds the bytes of rows that are read ahead of the disk.
const maxWaiting = 8 << 20

// Stream appends each non-blank line of r as a row, until r ends. It calls
// written with the chains of rows as soon as they are on disk, without waiting
// for more input, so r may be a pipe whose writer waits for each answer. The
// slice is reused.
//
// A bad line stops it with a [*RowError] that names the line; the rows before
// it are written and reported. After any other error a Read of r may still be
// pending.
func (w *Writer) Stream(r io.Reader, written func(chains []string) error) error {
	q := new(queue)
	q.changed.L = &q.mu
	defer q.close(nil)
	go q.fill(r)

	var chains []string
	for {
		batches, err := q.take()
		if len(batches) == 0 {
			if failure, ok := errors.AsType[workerPanic](err); ok {
				panic(failure.value)
			}
			return err
		}
		if err := w.commit(batches...); err != nil {
			return err
		}
		chains = chains[:0]
		for _, b := range batches {
			chains = b.appendChains(chains)
			b.release()
		}
		if err := written(chains); err != nil {
			return err
		}
	}
}

// A queue passes batches from the goroutine that parses to the one that writes,
// so that parsing goes on during a sync.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	batches []*batch
	size    int
	closed  bool
	err     error
}

func (q *queue) fill(r io.Reader) {
	var err error
	defer func() {
		if value := recover(); value != nil {
			err = workerPanic{value}
		}
		q.close(err)
	}()
	source := lines.Reader{From: lines.Decode(r), Eager: true}
	block := make([]byte, 0, lines.BlockSize)
	for number := int64(0); err == nil; {
		if block, err = source.Next(block); errors.Is(err, io.EOF) {
			err = nil
			return
		} else if errors.Is(err, lines.ErrTooLong) {
			err = &RowError{number + 1, errRowTooLong}
		}
		if err != nil {
			return
		}
		b := newBatch()
		number, err = lines.Each(block, number, func(number int64, line []byte) error {
			if err := b.add(line); err != nil {
				return &RowError{number, err}
			}
			return nil
		})
		if len(b.ends) > 0 && !q.put(b) {
			return
		}
	}
}

// put adds b, waits until there is room for more, and reports whether more is wanted.
func (q *queue) put(b *batch) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.batches = append(q.batches, b)
	q.size += cap(b.lines)
	q.changed.Broadcast()
	for q.size >= maxWaiting && !q.closed {
		q.changed.Wait()
	}
	return !q.closed
}

// take returns all that is waiting. With nothing left, it says why not.
func (q *queue) take() ([]*batch, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.batches) == 0 && !q.closed {
		q.changed.Wait()
	}
	batches := q.batches
	q.batches, q.size = nil, 0
	q.changed.Broadcast()
	return batches, q.err
}

func (q *queue) close(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed, q.err = true, err
	q.changed.Broadcast()
}
