package seam

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

// Head verifies the tape strictly, syncs it, and returns its head. It fails
// unless every row is of this side and namespace.
func (t TapeConfig) Head() (pin.Pin, error) {
	report := ledger.VerifyFile(t.Path, ledger.Options{
		Strict: true, Durable: true,
		Select: func(row canon.Value) (foreign bool) {
			return !t.owns(row) || row.Get("tape").Text() == TapeFormat && row.Get("evt").Text() != TapeEvent
		},
		Each: func(line *ledger.Line) error {
			if line.Selected {
				return fmt.Errorf("line %d is not a row of this tape", line.Number)
			}
			return nil
		},
	})
	return pin.Head(report, t.Namespace, nil)
}
