package ledger

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// VerifyFile checks the ledger at path as it stands between two appends, so a
// ledger in use raises no false alarm. It creates no file and works on
// read-only media. A file that cannot be read gives COULD NOT LOOK.
func VerifyFile(path string, opts Options) *Report {
	v, err := readFile(path, opts)
	if err != nil && !opts.Durable { // a pipe has no snapshot
		if pipe, err := disk.OpenPipe(path); err != nil {
			return unreadable(path, err)
		} else if pipe != nil {
			defer pipe.Close()
			return Verify(pipe, path, opts)
		}
	}
	if err != nil {
		return unreadable(path, err)
	}
	return v.report(path)
}

// readFile tallies a file. Without the lock, a writer may have taken back a
// failed write under the reader. So if the file changed meanwhile, a break
// counts only when the next reading finds the same.
func readFile(path string, opts Options) (*verifier, error) {
	const tries = 4
	var last Break
	for try := 1; ; try++ {
		v := newVerifier(opts)
		raced, err := v.feedFile(path)
		if !raced || opts.Each != nil || try == tries {
			return v, err
		}
		if err == nil {
			r := v.report(path)
			if r.Breaks == 0 || *r.FirstBreak == last {
				return v, nil
			}
			last = *r.FirstBreak
		}
	}
}

func (v *verifier) feedFile(path string) (raced bool, err error) {
	s, err := disk.Snap(path)
	if err != nil {
		return false, err
	}
	defer s.Close()
	if v.opts.Durable {
		if s.LockErr != nil && !errors.Is(s.LockErr, fs.ErrNotExist) {
			return false, fmt.Errorf("without its lock, a row could be vouched for that a writer then takes back: %w", s.LockErr)
		}
		if err := s.Sync(); err != nil {
			return false, err
		}
	}
	err = v.feed(lines.Decode(s.All()))
	doubted := err != nil || v.intact < v.lines || v.breaks > 0
	return doubted && s.LockErr != nil && s.Changed(), err
}
