package distill

import (
	"encoding/json"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// rowKind is the "kind" of a ledger row that is a sealed [Receipt].
const rowKind = "distill_receipt"

// defaultDistiller is who a sealed receipt names, unless told otherwise.
const defaultDistiller = "arcaeon-distill"

// Seal appends r to a ledger, and returns the row's chain once it is on disk.
// An empty distiller stands for "arcaeon-distill".
func (r *Receipt) Seal(w *ledger.Writer, distiller string) (chain string, err error) {
	if distiller == "" {
		distiller = defaultDistiller
	}
	row, err := json.Marshal(struct {
		*Receipt
		Kind      string `json:"kind"`
		Distiller string `json:"distiller"`
	}{r, rowKind, distiller})
	if err != nil {
		return "", err
	}
	return w.AppendJSON(row)
}

// A LedgerCheck is the result of checking sealed receipts.
type LedgerCheck struct {
	// Check has the worst verdict of the ledger's chain and of Receipts.
	Check
	verdict.Counts
	Receipts []RowCheck `json:"receipts"`
}

// A RowCheck is the check of one sealed receipt.
type RowCheck struct {
	Row int64 `json:"row"` // from 1
	Check
}

// CheckLedger verifies the ledger at path, and checks the receipt in one row
// against the original. Row 0 stands for every receipt that names the original,
// and then the verdict is MISSING if there are only others. With a nil original
// it stands for every receipt.
//
// isLedger is false, and nothing was checked, if the file has no chained row.
func CheckLedger(path string, row int64, original *Original) (c *LedgerCheck, isLedger bool) {
	c = &LedgerCheck{Receipts: []RowCheck{}}
	others := 0
	report := ledger.VerifyFile(path, ledger.Options{
		Select: func(row canon.Value) bool { return row.Get("kind").Text() == rowKind },
		Each: func(line *ledger.Line) error {
			if !line.Selected || row != 0 && line.Row != row {
				return nil
			}
			sealed := line.Value()
			if row == 0 && original != nil && !original.named(sealed.Get("full").Get("digest").Text()) {
				others++
				return nil
			}
			check := checkValue(sealed, fmt.Sprintf("%s, row %d", path, line.Row), original)
			c.Receipts = append(c.Receipts, RowCheck{line.Row, check})
			c.Add(check.Verdict)
			return nil
		},
	})
	if report.Err != nil || report.Chained == 0 {
		return nil, false
	}
	c.Check = c.conclude(report, path, row, others)
	return c, true
}

func (c *LedgerCheck) conclude(report *ledger.Report, path string, row int64, others int) Check {
	if report.Verdict == verdict.Broken {
		notes := []string{fmt.Sprintf("the ledger is broken: %v", report.FirstBreak)}
		if report.Rows == 1 {
			notes = append(notes, "a row that was copied out of a ledger does not verify alone; give the whole ledger")
		}
		return falseReceipt(verdict.Broken, ScopeLedger, notes...)
	}
	var worst *Check
	for i := range c.Receipts {
		if check := &c.Receipts[i].Check; worst == nil && check.Verdict.ExitCode() == c.Worst().ExitCode() {
			worst = check
		}
	}
	switch {
	case worst != nil && worst.Verdict.ExitCode() == verdict.ExitFinding:
		return *worst
	case report.Verdict != verdict.Verified:
		return Check{Scope: ScopeLedger, Notes: report.Notes, Gap: report.Gap}
	case worst != nil:
		return *worst
	case others > 0:
		return falseReceipt(verdict.Missing, ScopeLedger,
			fmt.Sprintf("the ledger has %d receipt(s), and none is of this original: it was changed, or never sealed here", others))
	case row != 0:
		return unchecked(ScopeLedger, path, verdict.ReasonNameNotFound, fmt.Sprintf("row %d is absent, or is no distill receipt", row))
	}
	return unchecked(ScopeLedger, path, verdict.ReasonEmpty, "the ledger holds no distill receipt")
}
