package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// ErrReplaced reports that a ledger being followed lost lines that had been
// read, or that its path now names another file.
var ErrReplaced = errors.New("the ledger was cut or replaced while being read")

const pollInterval = 100 * time.Millisecond

// Follow verifies the ledger at path and then each line that is appended to
// it, giving them to opts.Each, until ctx is done or something fails. It calls
// caughtUp whenever it has reached the end. A last line is held back until its
// LF is there, or ctx is done.
//
// Lines are read once, so Follow gives no verdict: an edit to a line that it
// has passed takes [VerifyFile] to find.
func Follow(ctx context.Context, path string, opts Options, caughtUp func() error) error {
	f := follower{v: newVerifier(opts), path: path}
	for {
		if err := f.advance(false); err != nil {
			return err
		}
		if err := caughtUp(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return cmp.Or(f.advance(true), ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

type follower struct {
	v      *verifier
	path   string
	file   fs.FileInfo
	offset int64
}

func (f *follower) advance(last bool) error {
	s, err := disk.Snap(f.path)
	if f.file != nil && errors.Is(err, fs.ErrNotExist) {
		return ErrReplaced
	} else if err != nil {
		return err
	}
	defer s.Close()
	if f.file != nil && (!os.SameFile(f.file, s.Info) || s.Whole < f.offset) {
		return ErrReplaced
	}
	if f.file = s.Info; s.Whole == f.offset && !last {
		return nil
	}
	if f.offset == 0 {
		if f.offset, err = lines.Start(s); err != nil {
			return err
		}
	}
	unread := s.Lines(f.offset)
	if last {
		unread = s.From(f.offset)
	}
	if err := f.v.feed(unread); err != nil {
		return err
	}
	if f.offset = s.Whole; f.v.tooLong {
		return errLineTooLong
	}
	return nil
}

var errLineTooLong = errors.New("a line is " + lines.ErrTooLong.Error())
