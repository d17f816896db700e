package deal

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/durable"
)

// setAside copies each extract of an earlier pack that has a row which its tape
// no longer gives. It may be the last evidence of what the tape once said.
func (r *Report) setAside(folder string) error {
	for i, name := range []string{buyerFile, sellerFile} {
		t := r.tapes()[i]
		old, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if t.hasAll(old) {
			continue
		}
		sum := sha256.Sum256(old)
		path := filepath.Join(folder, fmt.Sprintf("%s.earlier-%x.jsonl", t.party, sum[:8]))
		if err := durable.Create(path, old); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		r.SetAside = append(r.SetAside, path)
	}
	return nil
}

// hasAll reports whether each line of text is one of the rows.
func (e *extract) hasAll(text []byte) bool {
	rows := map[string]bool{"": true}
	for _, r := range e.rows {
		rows[string(bytes.TrimSpace(r.text))] = true
	}
	for line := range bytes.Lines(text) {
		if !rows[string(bytes.TrimSpace(line))] {
			return false
		}
	}
	return true
}
