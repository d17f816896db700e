package cohort

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

type verdictCounts struct {
	Receipts     int `json:"receipts"`
	OK           int `json:"ok"`
	Failed       int `json:"FAIL"`
	Undetermined int `json:"undetermined"`
}

type listedReceipt struct {
	File    string `json:"file"`
	ID      string `json:"receipt_id"`
	Trainee string `json:"trainee"`
	Verdict string `json:"verdict"`
	Ledger  string `json:"ledger"`
	Anchor  string `json:"anchor"`
	Reason  string `json:"reason"`
}

func manifest(r *Report, files []*member) ([]byte, error) {
	receipts := make([]listedReceipt, len(r.Rows))
	for i, row := range r.Rows {
		receipts[i] = listedReceipt{filesFolder + row.File, row.ID, row.Trainee, row.Verdict, row.Ledger, row.Anchor, row.Reason}
	}
	h := r.Header
	return jsonForm.Line(struct {
		Version      string          `json:"archive_version"`
		GeneratedAt  string          `json:"generated_at"`
		Issuer       string          `json:"issuer"`
		Cohort       string          `json:"cohort"`
		Source       string          `json:"source"`
		Proves       string          `json:"scope_proves"`
		DoesNotProve string          `json:"scope_does_not_prove"`
		Counts       verdictCounts   `json:"verdict_counts"`
		Passes       string          `json:"verification_passes"`
		Receipts     []listedReceipt `json:"receipts"`
		Algorithm    string          `json:"digest_algorithm"`
		Covers       string          `json:"manifest_covers"`
		Files        []*member       `json:"files"`
	}{
		"arcaeon-receipt-archive/1", h.GeneratedAt, h.Issuer, h.Cohort, h.Source, h.Proves, h.DoesNotProve,
		verdictCounts{len(r.Rows), r.Counts.Verified, r.Counts.Broken, r.Counts.CouldNotLook}, h.Passes, receipts,
		"sha256", "every file of the archive but this one; it is not signed, so it shows damage, not forgery", files,
	})
}

const readmeText = `Receipt archive

%s

  roster_report.csv  a row for each receipt, with its verdict
  MANIFEST.json      the verdicts again, and the SHA-256 of every other file
  cohort/            the receipts, their exhibits, their ledgers and pins

To check it yourself, unzip it and run this in the folder of this file:

  %s

An exhibit (*.exhibit.txt) is a convenience, and no verdict covers it. To read
what a receipt states, run: arcaeon receipt exhibit FILE

This archive discloses whole ledgers, since a chain cannot be checked in part.
Their rows may be of other people, cohorts or work. The ledgers are: %s

The verdicts are those of the files in here. A ledger that came from the same
hands as its receipts could have been rewritten with them; compare its chain
with a pin that you hold or that a witness does.

So that the same files always give the same archive, "generated_at" is the time
of the newest receipt, not that of packing.
`

func readme(c *Cohort, a *Archive) []byte {
	return fmt.Appendf(nil, readmeText, a.Report.Counts.Summary("receipt"), verifyCommand(c, a.Report.Rows),
		quote.Printable(cmp.Or(strings.Join(a.Ledgers, ", "), "(none found)")))
}

// verifyCommand returns the command that gives an unzipped archive's verdicts again.
func verifyCommand(c *Cohort, rows []Row) string {
	words := []string{"arcaeon receipt verify --batch", "cohort"}
	unusual := func(row Row) bool { return !strings.HasSuffix(row.File, receipt.FileSuffix) }
	if slices.ContainsFunc(rows, unusual) { // the folder alone may not stand for all
		words = words[:1]
		for _, row := range rows {
			words = append(words, quote.Shell(filesFolder+row.File))
		}
	}
	if c.options.Ledger != "" {
		words = append(words, "--ledger", quote.Shell(filesFolder+filepath.Base(c.options.Ledger)))
	}
	if c.options.OTS {
		words = append(words, "--ots")
	}
	if header := c.options.BlockHeader; len(header) > 0 {
		words = append(words, fmt.Sprintf("--block-header %x", header))
	}
	return quote.Printable(strings.Join(words, " "))
}
