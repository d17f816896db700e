package vet

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A source is one file, and what is known of it so far.
type source struct {
	path   string // as reports name it
	onDisk string // below the target's root, if it has one
	size   int64

	raw      []byte
	hash     string // of raw; "" if the file was not read
	text     []byte // UTF-8, without a byte-order mark
	file     *tree.File
	surveyed *flow.File        // file, if it has a body
	treeHash string            // of file, for a script
	findings []finding.Finding // of the checks that need no other file
	unread   []Unread
	crashed  bool // one of those checks did

	starts []int // of its lines, once one is asked for
}

// fail marks the whole file as unread.
func (s *source) fail(why Cause, reason string) {
	s.unread = append(s.unread, Unread{File: s.path, Cause: why, Reason: reason})
}

func (s *source) parsed() bool { return s.file != nil && s.file.Body != nil }

// load reads and hashes a file, unless that was tried, and reports whether it is read.
func (t *target) load(s *source) bool {
	if s.hash != "" || len(s.unread) > 0 {
		return s.hash != ""
	}
	raw, err := t.read(s)
	switch {
	case err != nil:
		s.fail(CauseAccess, "it cannot be read: "+cause(err))
	case len(raw) > maxFileSize:
		s.fail(CauseSize, tooLarge())
	default:
		s.raw, s.hash, s.text = raw, sum(raw), decode(raw)
	}
	return s.hash != ""
}

func (t *target) read(s *source) ([]byte, error) {
	open := os.Open
	if t.root != nil {
		open = t.root.Open
	}
	file, err := open(s.onDisk)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffer := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, maxFileSize+1))
	return buffer.Bytes(), err
}

var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// decode returns raw itself unless its text differs.
func decode(raw []byte) []byte {
	text := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(text)
	text.Reset()
	text.Grow(len(raw) + bytes.MinRead)
	_, _ = text.ReadFrom(lines.Decode(bytes.NewReader(raw))) // memory cannot fail
	if bytes.Equal(text.Bytes(), raw) {
		return raw
	}
	return bytes.Clone(text.Bytes())
}

func sum(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:])
}

// digest returns the target's source_sha256, given the hash of each file.
func (t *target) digest(hash func(*source) string) string {
	var entries []string
	for _, s := range t.sources {
		switch {
		case s.hash == "":
		case t.root == nil:
			return hash(s)
		default:
			entries = append(entries, s.path+":"+hash(s))
		}
	}
	if t.root == nil {
		return ""
	}
	slices.Sort(entries)
	return sum([]byte(strings.Join(entries, "\n")))
}

// line returns a line of the text, from 1. Like the parsers, it ends one at LF, CRLF or CR.
func (s *source) line(n int) string {
	if s.starts == nil {
		s.starts = []int{0}
		for i, c := range s.text {
			if c == '\n' || c == '\r' && !bytes.HasPrefix(s.text[i:], []byte("\r\n")) {
				s.starts = append(s.starts, i+1)
			}
		}
		s.starts = append(s.starts, len(s.text))
	}
	if n < 1 || n >= len(s.starts) {
		return ""
	}
	return string(bytes.TrimSpace(s.text[s.starts[n-1]:s.starts[n]]))
}
