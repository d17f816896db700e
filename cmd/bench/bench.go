package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A bench is what cases are set up on. Its methods for that return no error:
// the first is kept, and stops the case before anything is measured.
type bench struct {
	options
	ctx     context.Context
	scratch string // removed at the end, even if the workloads are kept
	err     error
}

func newBench(ctx context.Context, opts options) (b *bench, err error) {
	b = &bench{options: opts, ctx: ctx}
	if b.binary, err = exec.LookPath(opts.binary); err != nil {
		return nil, fmt.Errorf(`%w; run "make build", or give -bin`, err)
	}
	if b.dir != "" {
		if err := os.MkdirAll(b.dir, 0o777); err != nil {
			return nil, err
		}
	}
	if b.scratch, err = os.MkdirTemp(b.dir, "arcaeon-bench-"); err != nil {
		return nil, err
	}
	if b.dir == "" {
		b.dir = b.scratch
	}
	return b, nil
}

func (b *bench) close() { _ = os.RemoveAll(b.scratch) }

// keep notes an error of setting up.
func (b *bench) keep(err error) {
	if b.err == nil {
		b.err = err
	}
}

// temp returns the path of a scratch file.
func (b *bench) temp(name string) string { return filepath.Join(b.scratch, name) }

// fromScratch returns s, set to remove path before each run.
func fromScratch(path string, s sampler) sampler {
	return func() (float64, error) {
		if err := os.RemoveAll(path); err != nil {
			return 0, err
		}
		return s()
	}
}

// appending returns s, set to check that each run adds to w, and to take that
// back. So all runs do the same work, and a workload can be reused.
func appending(w workload, s sampler) sampler {
	return func() (float64, error) {
		file, err := os.OpenFile(w.path, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		figure, err := s()
		if info, statErr := file.Stat(); err == nil && (statErr != nil || info.Size() <= w.size) {
			err = errors.Join(fmt.Errorf("nothing was appended to %s", w.path), statErr)
		}
		return figure, errors.Join(err, file.Truncate(w.size), file.Sync())
	}
}
