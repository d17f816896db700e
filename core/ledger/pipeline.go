package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

const (
	// maxWorkers is about where one core reading can no longer feed the rest.
	maxWorkers = 8
	// maxInFlight stops reading ahead when rows are huge.
	maxInFlight = 8 << 20
	// maxKept is the largest chunk whose buffers are kept for reuse.
	maxKept = 8 << 20
)

// Reuse matters when many small ledgers are verified.
var (
	chunkPool   = sync.Pool{New: func() any { return new(chunk) }}
	checkerPool = sync.Pool{New: func() any { return new(checker) }}
)

// A pipeline checks a stream's chunks in parallel and tallies them in order.
//
// Each worker reads a chunk, checks it while it is still in that core's cache,
// and tallies whatever is ready. There is no reading or tallying goroutine: on
// few cores it would wait for a turn while the workers starve.
type pipeline struct {
	v       *verifier
	workers int
	wg      sync.WaitGroup

	reading sync.Mutex
	source  lines.Reader
	guess   []byte // the chain that the last chunk seems to end with
	started bool   // the other workers

	mu       sync.Mutex
	room     sync.Cond
	queue    []*chunk // read but not tallied, oldest first
	inFlight int      // bytes in queue
	tallying bool
	stopped  error // why no more is tallied
}

// workerPanic carries a panic to the goroutine that can recover from it.
type workerPanic struct{ value any }

func (p workerPanic) Error() string { return fmt.Sprint(p.value) }

// feed verifies the next part of a ledger. Only the last part may end without LF.
func (v *verifier) feed(r io.Reader) error { return v.feedBlocks(lines.Reader{From: r}) }

// feedBlocks makes a chunk of each block of source.
func (v *verifier) feedBlocks(source lines.Reader) error {
	p := &pipeline{v: v, workers: min(runtime.GOMAXPROCS(0), maxWorkers), source: source, guess: bytes.Clone(v.prev)}
	p.room.L = &p.mu
	p.work()
	p.wg.Wait()
	if failure, ok := errors.AsType[workerPanic](p.stopped); ok {
		panic(failure.value)
	}
	if p.stopped != nil {
		return p.stopped
	}
	switch _, err := p.source.Next(nil); {
	case errors.Is(err, lines.ErrTooLong):
		v.tooLong = true
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

func (p *pipeline) work() {
	defer func() {
		if value := recover(); value != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.stopped = workerPanic{value}
			p.room.Broadcast()
		}
	}()
	k := checkerPool.Get().(*checker)
	for c := p.read(); c != nil; c = p.read() {
		k.checkChunk(c, &p.v.opts)
		if len(c.text) > maxKept {
			*k = checker{}
		}
		for c = p.nextToTally(c, nil); c != nil; {
			c = p.nextToTally(c, p.v.tallyChunk(c))
		}
	}
	checkerPool.Put(k)
}

// read returns the next chunk, or nil when there is no more to do.
func (p *pipeline) read() *chunk {
	p.reading.Lock()
	defer p.reading.Unlock()
	if !p.waitForRoom() {
		return nil
	}
	c := chunkPool.Get().(*chunk)
	text, err := p.source.Next(c.text)
	if err != nil {
		chunkPool.Put(c)
		return nil
	}
	c.text, c.assumed, c.checked = text, append(c.assumed[:0], p.guess...), false
	if end := bytes.LastIndexByte(text[max(len(text)-8, 0):], '"') + max(len(text)-8, 0); end >= chainSize {
		p.guess = append(p.guess[:0], text[end-chainSize:end]...)
	}

	p.mu.Lock()
	p.queue = append(p.queue, c)
	p.inFlight += cap(text)
	p.mu.Unlock()
	if !p.started && !p.source.Done() {
		p.started = true
		for range p.workers - 1 {
			p.wg.Go(p.work)
		}
	}
	return c
}

func (p *pipeline) waitForRoom() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.stopped == nil && (len(p.queue) >= p.workers+2 || len(p.queue) > 1 && p.inFlight > maxInFlight) {
		p.room.Wait()
	}
	return p.stopped == nil
}

// nextToTally takes back a chunk that was just checked or, if that had been
// done before, just tallied with the given result. It returns the chunk that
// this worker is to tally now, if any.
func (p *pipeline) nextToTally(c *chunk, result error) *chunk {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.checked {
		p.queue, p.tallying = append(p.queue[:0], p.queue[1:]...), false
		p.inFlight -= cap(c.text)
		if p.stopped == nil {
			p.stopped = result
		}
		if cap(c.text) <= maxKept {
			chunkPool.Put(c)
		}
		p.room.Broadcast()
	} else {
		c.checked = true
	}
	if p.tallying || p.stopped != nil || len(p.queue) == 0 || !p.queue[0].checked {
		return nil
	}
	p.tallying = true
	return p.queue[0]
}
