package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// RecoveryOp is the "op" of the row that records a torn tail's removal.
const RecoveryOp = "torn_tail_recovered"

const (
	recoverySuffix  = ".recovering"
	maxRecoveryNote = 1 << 20
)

// A recovery is the torn tails that the next write must put on the record.
//
// Cutting a tail and writing its row cannot be one step. So the recovery is noted
// beside the ledger before the cut, and if the writer dies, the next one finds
// the note and writes the rows.
type recovery struct {
	// After is the chain that the rows are to follow. Once the ledger ends in
	// another, they have been written.
	After     string     `json:"after"`
	Fragments []fragment `json:"fragments"`

	noted bool // there is a note to remove
}

type fragment struct {
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func (f fragment) savedAs(ledger string) string {
	return fmt.Sprintf("%s.torn-%.12s", ledger, f.SHA256)
}

// unfinishedRecovery returns what an earlier writer left undone in a ledger that
// ends in the chain prev. A note that cannot be used must not stop the record.
func unfinishedRecovery(ledger string, prev []byte) recovery {
	r := recovery{After: string(prev)}
	if info, err := os.Lstat(ledger + recoverySuffix); err != nil || !info.Mode().IsRegular() {
		return r
	}
	var note recovery
	if text, err := durable.ReadText(ledger+recoverySuffix, maxRecoveryNote); err != nil || json.Unmarshal(text, &note) != nil || len(note.Fragments) == 0 {
		return r
	}
	if r.noted = true; note.After == r.After {
		r.Fragments = note.Fragments
	}
	return r
}

// cut moves a torn tail to a file of its own. That and the note are durable
// before the cut, so a crash at any point loses nothing.
func (r *recovery) cut(file *disk.Locked, torn []byte) error {
	sum := sha256.Sum256(torn)
	f := fragment{len(torn), hex.EncodeToString(sum[:])}
	if err := disk.Save(f.savedAs(file.Path), torn); err != nil {
		return err
	}
	if !slices.Contains(r.Fragments, f) {
		r.Fragments = append(r.Fragments, f)
	}
	note, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := disk.Swap(file.Path+recoverySuffix, note); err != nil {
		return err
	}
	r.noted = true
	return file.Cut(file.Info.Size() - int64(len(torn)))
}

// rows returns the rows that record the fragments.
func (r *recovery) rows(ledger string) (*batch, error) {
	rows := make([][]byte, len(r.Fragments))
	for i, f := range r.Fragments {
		var err error
		if rows[i], err = json.Marshal(struct {
			Op string `json:"op"`
			fragment
			SavedAs string `json:"saved_as"`
		}{RecoveryOp, f, filepath.Base(f.savedAs(ledger))}); err != nil {
			return nil, err
		}
	}
	return batchOf(rows)
}

// finish is called when the rows are on disk, and returns what to warn of.
func (r *recovery) finish(ledger, name string) (warnings []string) {
	if r.noted {
		_ = os.Remove(ledger + recoverySuffix) // if it stays, it no longer applies
	}
	for _, f := range r.Fragments {
		warnings = append(warnings, fmt.Sprintf("%s ended in an unfinished row, as a crash leaves; its %d bytes are now in %s", name, f.Bytes, f.savedAs(ledger)))
	}
	return warnings
}
