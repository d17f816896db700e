package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A workload is a file of rows, in the page cache.
type workload struct {
	path string
	size int64
	rows int
}

// Write counts what it is given.
func (w *workload) Write(p []byte) (int, error) {
	w.size += int64(len(p))
	w.rows += bytes.Count(p, []byte{'\n'})
	return len(p), nil
}

// survey counts the lines at path, which also warms the cache.
func survey(path string) (workload, error) {
	w := workload{path: path}
	err := copyFile(&w, path)
	return w, err
}

func copyFile(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}

// workload returns the named file, which create makes if it is not there yet.
func (b *bench) workload(name string, create func(path string) error) workload {
	path := filepath.Join(b.dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && b.err == nil {
		// Only a finished file gets the name that a later run looks for.
		unfinished := b.temp("unfinished")
		if b.keep(create(unfinished)); b.err == nil {
			b.keep(os.Rename(unfinished, path))
		}
	}
	w, err := survey(path)
	b.keep(err)
	return w
}

// size is that of a ledger, in bytes.
func (b *bench) size() float64 { return b.megabytes * 1e6 }

// smallSize makes a ledger of about twenty tool calls.
const smallSize = 10_000

func (b *bench) ledger(s shape, size float64) workload {
	return b.workload(fmt.Sprintf("%s-%.0f.jsonl", s.name, size), func(path string) error {
		w := ledger.NewWriter(path)
		var batch [][]byte
		waiting := 0
		for row := range s.rows(size) {
			if batch, waiting = append(batch, row), waiting+len(row); waiting < 4<<20 {
				continue
			}
			if _, err := w.AppendAll(batch); err != nil || b.ctx.Err() != nil {
				return errors.Join(err, b.ctx.Err())
			}
			batch, waiting = batch[:0], 0
		}
		_, err := w.AppendAll(batch)
		return err
	})
}

// input returns rows without chains, for "log --stream".
func (b *bench) input(s shape, size float64) workload {
	return b.lines(fmt.Sprintf("%s-%.0f.rows", s.name, size), func(out io.Writer) error {
		for row := range s.rows(size) {
			fmt.Fprintf(out, "%s\n", row)
		}
		return nil
	})
}

// rewritten returns a copy of from in which each line went through change.
func (b *bench) rewritten(name string, from workload, change func(*ledger.Line) []byte) workload {
	return b.lines(name+"-"+filepath.Base(from.path), func(out io.Writer) error {
		return ledger.VerifyFile(from.path, ledger.Options{Each: func(l *ledger.Line) error {
			fmt.Fprintf(out, "%s\n", change(l))
			return nil
		}}).Err
	})
}

// lines returns the workload that fill writes. Errors of out need no checking.
func (b *bench) lines(name string, fill func(out io.Writer) error) workload {
	return b.workload(name, func(path string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(file, 1<<20)
		// Synced, so that no write-back competes with a measurement.
		return errors.Join(fill(out), out.Flush(), file.Sync(), file.Close())
	})
}

// compactASCII spells a row as other tools do, so that none of it is canonical.
func compactASCII(l *ledger.Line) []byte {
	return canon.Form{Compact: true, ASCII: true, KeepOrder: true}.Append(nil, l.Value())
}

// backdated changes a row's value, and so breaks its line.
func backdated(l *ledger.Line) []byte {
	return bytes.Replace(l.Text, []byte(`"ts": "2`), []byte(`"ts": "1`), 1)
}

// folder returns a folder of copies of w, and their paths.
func (b *bench) folder(w workload, copies int) (dir string, paths []string) {
	dir = b.temp("folder")
	content, err := os.ReadFile(w.path)
	b.keep(errors.Join(err, os.MkdirAll(dir, 0o777)))
	for i := range copies {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%d.jsonl", i)))
		b.keep(os.WriteFile(paths[i], content, 0o600))
	}
	return dir, paths
}
