package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// A Guarded appends rows that depend on what the ledger holds, with no other
// append between the look and the write. However often it is used, it reads each
// line once, and holds the lock only for those that arrive meanwhile. It is for
// one goroutine.
//
// A torn tail is left out of its reports, since the next append recovers it.
type Guarded struct {
	w *Writer
	v *verifier

	file         fs.FileInfo // nil until there is one
	offset       int64       // of what has been read
	unterminated bool        // the last line read lacks its LF
	failed       error       // after which the count of lines is not known
}

// A Written is a row that is on disk.
type Written struct {
	Row   int64 // counted from 1
	Chain string
	Text  []byte // as it is stored, without its LF
}

// Guarded returns a Guarded for w's ledger. opts.Select and opts.Each see each
// line once, the rows that it wrote itself at its next use.
func (w *Writer) Guarded(opts Options) *Guarded {
	return &Guarded{w: &Writer{Adopt: w.Adopt, Warn: w.Warn, path: w.path}, v: newVerifier(opts)}
}

// Read reports on the ledger as it stands, and creates nothing. An absent ledger
// is an empty one.
func (g *Guarded) Read() *Report {
	if err := g.look(); err != nil {
		return unreadable(g.w.path, err)
	}
	return g.v.report(g.w.path)
}

// Append calls decide with a report on the whole ledger, under its lock, and
// appends the rows that it returns. An error from decide is returned as it is,
// and then nothing is written, though an absent ledger has been created. Other
// errors are those of a [Writer].
func (g *Guarded) Append(decide func(*Report) (rows [][]byte, err error)) ([]Written, error) {
	if err := g.look(); err != nil {
		return nil, notALedger(g.w.path, err)
	}
	var (
		b      *batch
		before int64
	)
	recovered, err := g.w.writeLocked(func(file *disk.Locked) ([]*batch, error) {
		if err := g.catchUp(file, file.Info); err != nil {
			return nil, notALedger(g.w.path, err)
		}
		r := g.v.report(g.w.path)
		before = r.Rows
		rows, err := decide(r)
		if err != nil || len(rows) == 0 {
			return nil, err
		}
		b, err = batchOf(rows)
		return []*batch{b}, err
	})
	if b != nil {
		defer b.release()
	}
	if err != nil || b == nil {
		return nil, err
	}
	written, text, start := make([]Written, len(b.ends)), bytes.Clone(b.lines), 0
	for i, end := range b.ends {
		written[i] = Written{before + int64(recovered+i) + 1, string(b.chain(i)), text[start : end.line-1 : end.line-1]}
		start = end.line
	}
	return written, nil
}

// look catches up without the lock.
func (g *Guarded) look() error {
	s, err := disk.Snap(g.w.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && g.file == nil:
		return nil
	case err != nil:
		return err
	}
	defer s.Close()
	return g.feed(s, s.Info, s.Whole, s.From(s.Whole))
}

// catchUp reads what is new in a file that cannot change.
func (g *Guarded) catchUp(file io.ReaderAt, info fs.FileInfo) error {
	last, err := lines.NewBackward(file, 0, info.Size()).Prev()
	if errors.Is(err, lines.ErrTooLong) {
		return errLineTooLong
	} else if err != nil {
		return err
	}
	return g.feed(file, info, info.Size()-int64(len(last)), bytes.NewReader(last))
}

// feed verifies the unread part of a file's whole lines, and then of rest, which
// is what follows them.
func (g *Guarded) feed(file io.ReaderAt, info fs.FileInfo, whole int64, rest io.Reader) (err error) {
	if g.failed != nil {
		return g.failed
	}
	defer func() { g.failed = err }()
	if g.file != nil && (!os.SameFile(g.file, info) || info.Size() < g.offset) {
		return ErrReplaced
	}
	if g.file = info; g.offset == 0 {
		if g.offset, err = lines.Start(file); err != nil {
			return err
		}
	}
	if g.unterminated && whole > g.offset { // the LF has come
		var next [1]byte
		if _, err := file.ReadAt(next[:], g.offset); err != nil || next[0] != '\n' {
			return cmp.Or(err, ErrReplaced)
		}
		g.offset, g.unterminated = g.offset+1, false
	}
	last, err := io.ReadAll(rest)
	if err != nil {
		return err
	}
	if whole < g.offset { // a byte-order mark, or a row that was read without its LF
		last, whole = last[min(g.offset-whole, int64(len(last))):], g.offset
	}
	keep := g.v.scratch().tornAt(last)
	g.unterminated = g.unterminated || keep > 0
	err = g.v.feed(io.MultiReader(io.NewSectionReader(file, g.offset, whole-g.offset), bytes.NewReader(last[:keep])))
	if g.offset = whole + int64(keep); g.v.tooLong {
		return cmp.Or(err, errLineTooLong)
	}
	return err
}
