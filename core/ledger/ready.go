package ledger

import (
	"errors"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// Ready returns the error that an append would get from the file as it stands,
// for a caller whose row costs much to make. It leaves the ledger as it is, and
// an absent one is ready.
func (w *Writer) Ready() error {
	if _, err := os.Stat(w.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err := w.writeLocked(func(file *disk.Locked) ([]*batch, error) {
		if _, err := readTail(file, w.Adopt); err != nil {
			return nil, notALedger(w.path, err)
		}
		return nil, nil
	})
	return err
}
