package distill

import (
	"crypto/sha256"
	"hash"
	"runtime"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A sink measures the bytes that are written to it.
type sink struct {
	hash  hash.Hash
	bytes int
}

func newSink() *sink { return &sink{hash: sha256.New()} }

func (s *sink) Write(p []byte) (int, error) {
	s.bytes += len(p)
	return s.hash.Write(p)
}

func (s *sink) raw() Measure       { return Measure{canon.RawDigestOf(s.hash), s.bytes} }
func (s *sink) canonical() Measure { return Measure{canon.CanonicalDigestOf(s.hash), s.bytes} }

// A target is where canonical text goes: to the whole, to a cut, both or neither.
type target struct{ whole, cut *sink }

// A stream makes pieces of JSON canonical on several cores, and hashes them in
// order.
type stream struct {
	filling          *batch
	work, done, free chan *batch
	running          sync.WaitGroup

	notJSON bool
	flaw    error
}

type batch struct {
	in, out []byte
	steps   []step
	ready   chan struct{}
	notJSON bool
	flaw    error
}

// A step ends at an offset of its batch: first in the input, then in the output.
type step struct {
	end     int
	literal bool
	to      target
}

func newStream() *stream {
	workers := min(runtime.GOMAXPROCS(0), 8)
	batches := 3 * workers
	s := &stream{work: make(chan *batch, batches), done: make(chan *batch, batches), free: make(chan *batch, batches)}
	for range batches {
		s.free <- &batch{ready: make(chan struct{}, 1)}
	}
	s.filling = <-s.free
	for range workers {
		s.running.Go(func() {
			var parser canon.Doc
			for b := range s.work {
				b.convert(&parser)
				b.ready <- struct{}{}
			}
		})
	}
	s.running.Go(s.hash)
	return s
}

// literal sends one byte as it is.
func (s *stream) literal(c byte, to target) {
	b := s.filling
	b.in = append(b.in, c)
	s.add(step{len(b.in), true, to})
}

// inside sends the canonical form of what stands between a pair of brackets or
// quotes, without them.
func (s *stream) inside(opener byte, text []byte, to target) {
	b, last := s.filling, opener
	if opener != '"' {
		last = closer(opener)
	}
	b.in = append(append(append(b.in, opener), text...), last)
	s.add(step{len(b.in), false, to})
}

func (s *stream) add(st step) {
	b := s.filling
	if b.steps = append(b.steps, st); len(b.in) >= 4*window {
		s.work <- b
		s.done <- b
		s.filling = <-s.free
	}
}

// finish waits for every sink, and says what is wrong with the JSON.
func (s *stream) finish() error {
	s.work <- s.filling
	s.done <- s.filling
	close(s.work)
	close(s.done)
	if s.running.Wait(); s.notJSON {
		return errNotJSON
	}
	return s.flaw
}

func (b *batch) convert(parser *canon.Doc) {
	start := 0
	for i := range b.steps {
		st := &b.steps[i]
		text := b.in[start:st.end]
		switch {
		case st.literal:
			b.out = append(b.out, text...)
		case parser.Parse(text) != nil:
			b.notJSON = true
		default:
			if b.flaw == nil {
				b.flaw = parser.Refuse(canon.NonFinite | canon.LoneSurrogate)
			}
			parser.DropRepeats()
			b.out = canon.Form{Compact: true}.Append(b.out, parser.Root())
		}
		start, st.end = st.end, len(b.out)
	}
}

func (s *stream) hash() {
	for b := range s.done {
		<-b.ready
		if s.notJSON = s.notJSON || b.notJSON; s.flaw == nil {
			s.flaw = b.flaw
		}
		for i, start := 0, 0; i < len(b.steps) && !s.notJSON; i++ {
			st := b.steps[i]
			text := b.out[start:st.end]
			if start = st.end; !st.literal {
				text = text[1 : len(text)-1]
			}
			for _, to := range [...]*sink{st.to.whole, st.to.cut} {
				if to != nil {
					_, _ = to.Write(text)
				}
			}
		}
		b.in, b.out, b.steps = b.in[:0], b.out[:0], b.steps[:0]
		s.free <- b
	}
}
