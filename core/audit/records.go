package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A source gives a reader of the same bytes at each call.
type source func() io.Reader

// A reading is what was learnt from a ledger's bytes.
type reading struct {
	report *ledger.Report
	sha256 string

	plainSHA256 string
	unreadable  int64 // lines that are neither blank nor rows
}

// read verifies and hashes a ledger at once.
func read(content source, name string, opts ledger.Options) (*reading, error) {
	var (
		c       reading
		hashing sync.WaitGroup
		err     error
	)
	hashing.Go(func() { c.sha256, err = hashBytes(content()) })
	c.report = ledger.Verify(content(), name, opts)
	hashing.Wait()
	c.plainSHA256 = c.sha256
	return &c, errors.Join(c.report.Err, err)
}

func hashBytes(r io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.CopyBuffer(sum, struct{ io.Reader }{r}, make([]byte, 256<<10))
	return hex.EncodeToString(sum.Sum(nil)), err
}

// hashLines hashes a ledger's trimmed, non-blank lines, each followed by ending.
// That leaves out all that saving it on another system can change. The hash is
// empty if a line is too long to read.
func hashLines(r io.Reader, ending string) (hash string, count int64, err error) {
	var (
		sum         = sha256.New()
		from        = lines.Reader{From: lines.Decode(r)}
		block, text []byte
	)
	for {
		switch block, err = from.Next(block); {
		case errors.Is(err, io.EOF):
			return hex.EncodeToString(sum.Sum(nil)), count, nil
		case errors.Is(err, lines.ErrTooLong):
			return "", count, nil
		case err != nil:
			return "", 0, err
		}
		text = text[:0]
		_, _ = lines.Each(block, 0, func(_ int64, line []byte) error {
			text = append(append(text, line...), ending...)
			count++
			return nil
		})
		sum.Write(text)
	}
}
