package cohort

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

// A stage is a private folder that holds what an archive will, laid out as its
// reader will find it. Verifying there is verifying the archive.
type stage struct {
	folder  string
	origins map[string]string // by folded name; a ledger that is absent has one too
	names   []string          // of the copies
	ledgers []string          // the names among them of ledgers
	wanted  []string          // the paths of the ledgers that were looked for
	notes   []string
	doc     canon.Doc
}

// fill copies a cohort. Each file is taken before those that it refers to, so
// that an issuer at work can leave no receipt or pin ahead of its ledger.
func (s *stage) fill(c *Cohort) error {
	seen := map[string]bool{"": true}
	for _, path := range c.paths {
		if _, err := s.add(path, plainCopy); err != nil {
			return err
		}
		if _, err := s.add(exhibitOf(path), plainCopy); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		book := c.options.Ledger
		if book == "" {
			book = s.ledgerOf(path)
		}
		if !seen[book] {
			seen[book], s.wanted = true, append(s.wanted, book)
		}
	}
	for _, book := range s.wanted {
		if err := s.addLedger(book, book == c.options.Ledger); err != nil {
			return err
		}
	}
	return nil
}

// ledgerOf returns the ledger of the receipt that was copied from path.
func (s *stage) ledgerOf(path string) string {
	text, err := durable.ReadText(s.copyOf(path), receipt.MaxSize)
	if err != nil || s.doc.Parse(text) != nil {
		return "" // its verdict will say why
	}
	return receipt.LedgerOf(path, s.doc.Root())
}

// addLedger copies a ledger and its pins. named is true if the user chose it.
func (s *stage) addLedger(path string, named bool) error {
	foreign := !named && !mayBeLedger(path)
	if foreign {
		s.notes = append(s.notes, fmt.Sprintf("a receipt names %s as its ledger, but that is none and was left out", path))
	}
	if _, err := os.Stat(path); foreign || errors.Is(err, fs.ErrNotExist) {
		// Its receipts must not be held against another ledger of that name.
		_, err := s.claim(path)
		return err
	}
	if _, err := s.add(path+receipt.PinSuffix, snapshotCopy); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	added, err := s.add(path, snapshotCopy)
	if added {
		s.ledgers = append(s.ledgers, filepath.Base(path))
	}
	return err
}

// claim reserves a file's base name, and reports whether it was free. Names that
// a Windows or macOS disk would take for one are one.
func (s *stage) claim(path string) (free bool, err error) {
	name := filepath.Base(path)
	key := strings.ToLower(norm.NFC.String(name))
	other, taken := s.origins[key]
	if taken && (filepath.Base(other) != name || !durable.SamePath(other, path)) {
		return false, refuse("%s and %s would have one name in the archive; archive them apart", other, path)
	}
	s.origins[key] = path
	return !taken, nil
}

// add copies a file, unless it has been.
func (s *stage) add(path string, fill func(dst *os.File, path string) error) (added bool, err error) {
	if info, err := os.Stat(path); err != nil {
		return false, err
	} else if !info.Mode().IsRegular() {
		return false, &fs.PathError{Op: "read", Path: path, Err: disk.ErrNotRegular}
	}
	if strings.Contains(filepath.Base(path), `\`) {
		return false, refuse("%s has a backslash in its name, which would unzip as a folder; rename it", path)
	}
	if free, err := s.claim(path); !free {
		return false, err
	}
	dst, err := os.OpenFile(s.copyOf(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false, err
	}
	s.names = append(s.names, filepath.Base(path))
	return true, errors.Join(fill(dst, path), dst.Close())
}

func (s *stage) copyOf(path string) string { return filepath.Join(s.folder, filepath.Base(path)) }

func plainCopy(dst *os.File, path string) error {
	src, err := os.Open(path)
	if err != nil {
		return err
	}
	defer src.Close()
	_, err = io.Copy(dst, src)
	return err
}

// snapshotCopy copies a file that is appended to, as it stands between two appends.
func snapshotCopy(dst *os.File, path string) error {
	snapshot, err := disk.Snap(path)
	if err != nil {
		return err
	}
	defer snapshot.Close()
	return snapshot.CopyTo(dst)
}

// mayBeLedger keeps a receipt from drawing any file beside it into the archive,
// by naming that as its ledger.
func mayBeLedger(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	file, err := os.Open(path)
	if err != nil {
		return true // copying it will report that
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(lines.Decode(file), 1<<20))
	return strings.EqualFold(filepath.Ext(path), ".jsonl") || bytes.Contains(start, []byte(`"chain"`))
}
