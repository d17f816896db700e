package baseline

import (
	"bytes"
	_ "embed" // for the starter set
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// MaxProbeBytes is the most that the files of one set may hold together.
const MaxProbeBytes = 64 << 20

// Starter is a small probe file to begin with. Its answers are model-labelled.
//
//go:embed starter.jsonl
var Starter string

// An InputError reports probes or a registration that cannot be used. It names
// the file, and the line if there is one.
type InputError struct {
	Path string
	Line int
	Err  error
}

func (e *InputError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s, line %d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *InputError) Unwrap() error { return e.Err }

// A fileError is an error of the system, in words that name the fix.
type fileError struct {
	cause  error
	detail string
}

func (e fileError) Error() string { return e.detail }
func (e fileError) Unwrap() error { return e.cause }

func unreadable(path string, err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = fileError{failed.Err, verdict.FileGap("", path, err).Detail}
	}
	return &InputError{Path: path, Err: err}
}

// LoadProbes reads a JSON Lines file, or the *.jsonl files of a folder but for
// those in except, such as a ledger kept there. The error is an [*InputError].
func LoadProbes(path string, except ...string) (*Set, error) {
	files, err := probeFiles(path, except)
	if err != nil {
		return nil, unreadable(path, err)
	}
	reader, room := probeReader{seen: map[string]place{}}, MaxProbeBytes
	for _, file := range files {
		text, err := durable.ReadText(file, MaxProbeBytes)
		if err != nil {
			return nil, unreadable(file, err)
		}
		if room -= len(text); room < 0 {
			return nil, unreadable(path, fmt.Errorf("its probes are larger than %d MiB; split the set", MaxProbeBytes>>20))
		}
		if err := reader.read(file, text); err != nil {
			return nil, err
		}
	}
	set, err := NewSet(reader.probes)
	if err != nil {
		return nil, unreadable(path, fmt.Errorf("%w; give a JSON Lines file, or a folder of *.jsonl files", err))
	}
	set.Path = path
	return set, nil
}

func probeFiles(path string, except []string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		name, file := entry.Name(), filepath.Join(path, entry.Name())
		// macOS leaves a "._" file of attributes beside each one that it copies.
		if strings.EqualFold(filepath.Ext(name), ".jsonl") && !entry.IsDir() && !strings.HasPrefix(name, "._") &&
			!slices.ContainsFunc(except, func(other string) bool { return durable.SamePath(file, other) }) {
			files = append(files, file)
		}
	}
	return files, err
}

type place struct {
	file string
	line int
}

type probeReader struct {
	doc    canon.Doc
	probes []Probe
	seen   map[string]place
}

func (r *probeReader) read(file string, text []byte) error {
	at := place{file: file}
	for line := range strings.Lines(unixLines(string(text))) {
		at.line++
		if err := r.add(bytes.TrimFunc([]byte(line), pytext.IsSpace), at); err != nil {
			return &InputError{at.file, at.line, err}
		}
	}
	return nil
}

func (r *probeReader) add(line []byte, at place) error {
	if len(line) == 0 {
		return nil
	}
	if err := r.doc.Parse(line); err != nil {
		return fmt.Errorf("%w; write each probe as one JSON object on one line", err)
	}
	if err := r.doc.Refuse(canon.DuplicateKey); err != nil {
		return err
	}
	p, err := ParseProbe(r.doc.Root())
	if err != nil {
		return err
	}
	if first, repeated := r.seen[p.ID]; repeated {
		return fmt.Errorf("the id %q is already used in %s, line %d; give each probe its own", p.ID, first.file, first.line)
	}
	r.probes, r.seen[p.ID] = append(r.probes, p), at
	return nil
}

func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}
