package meter

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/quote"
)

// A Row is one key's use in a month.
type Row struct {
	KeyID   string  `json:"key_id"`
	KeyHash string  `json:"key_hash"`
	Label   *string `json:"label"`
	Plan    string  `json:"plan"`
	Used    int64   `json:"used"`
	Cap     Cap     `json:"monthly_cap"` // the one that applies, so never PlanDefault
	Revoked bool    `json:"revoked"`
	Month   string  `json:"month"`
}

// A Report is the use of keys in a month.
type Report struct {
	Rows []Row // by hash
	// Uninvoiced describes each count that no row holds. With any, Rows is not the whole bill.
	Uninvoiced []string
	Warnings   []string
}

// Export reports on every key, revoked and unused ones too. month is YYYY-MM, or
// empty for this one. It creates no file. If the keys file or a named database is
// missing, or either is unreadable, the error is a *verdict.GapError.
func (c Config) Export(month string) (*Report, error) {
	return c.report(month, func(r *roster) (selection, error) { return selection{keys: r.keys()}, nil })
}

// Usage is [Config.Export] for the one key that has ident as its secret, or as
// the start of its hash.
func (c Config) Usage(ident, month string) (*Report, error) {
	return c.report(month, func(r *roster) (selection, error) {
		key, err := r.find(ident)
		return selection{[]Key{key}, " AND key_hash IN (?, ?)", []any{key.Hash, legacyPrefix + key.ID}}, err
	})
}

// A selection is keys, and the condition on the counts that concern them.
type selection struct {
	keys  []Key
	where string
	args  []any
}

func (c Config) report(month string, choose func(*roster) (selection, error)) (*Report, error) {
	if month == "" {
		month = c.thisMonth()
	} else if _, err := time.Parse(monthLayout, month); err != nil {
		return nil, InputError("the month must be YYYY-MM, such as " + c.thisMonth())
	}
	r, err := needRoster(c.Keys)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(r)
	if err != nil {
		return nil, err
	}
	db, err := c.openToRead(r)
	report := &Report{Rows: make([]Row, 0, len(chosen.keys))}
	var counts []count
	if db != nil {
		defer db.Close()
		err = db.View(func(tx *sql.Tx) (err error) {
			counts, err = queryCounts(tx, "SELECT key_hash, month, used FROM usage WHERE month = ?"+chosen.where,
				append([]any{month}, chosen.args...)...)
			return err
		})
	} else {
		report.Warnings = append(report.Warnings, "every count is given as 0, as there is no "+c.dbPath()+"; name the database if it is elsewhere")
	}
	if err != nil {
		return nil, c.dbGap(err)
	}
	report.fill(chosen.keys, counts, c.Plans, month)
	return report, nil
}

func (r *Report) fill(keys []Key, counts []count, plans map[string]Cap, month string) {
	unclaimed := make(map[string]int64, len(counts))
	for _, c := range counts {
		unclaimed[c.key] = c.used
	}
	for _, k := range keys {
		if k.Malformed {
			r.Warnings = append(r.Warnings, "the entry of "+k.ID+" is malformed, and has no row; repair or remove it")
			continue
		}
		r.Rows = append(r.Rows, Row{k.ID, k.Hash, orNull(k.Label), k.Plan, unclaimed[k.Hash], k.capUnder(plans), k.Revoked, month})
		delete(unclaimed, k.Hash)
	}
	for _, c := range counts {
		if unclaimed[c.key] == 0 {
			continue
		}
		whose := idOf(c.key) + ", which is no key in the keys file; restore its entry"
		if id, old := strings.CutPrefix(c.key, legacyPrefix); old {
			whose = "the ID " + idOf(id) + ", which did not name exactly one key when the old table was migrated; bill it by hand"
		}
		r.Uninvoiced = append(r.Uninvoiced, fmt.Sprintf("a count of %d in %s is not invoiced: it belongs to %s", c.used, month, whose))
	}
}

// JSON returns the rows as an array, in ASCII.
func (r *Report) JSON() ([]byte, error) {
	return canon.Form{KeepOrder: true, ASCII: true, Indent: 2}.Line(r.Rows)
}

// CSV returns the rows under a header. No cell can act as a formula, or as a
// command to a terminal. An unlimited cap is an empty cell.
func (r *Report) CSV() []byte {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	write := func(cells ...string) { _ = out.Write(cells) } // a buffer cannot fail
	write("key_id", "key_hash", "label", "plan", "used", "monthly_cap", "revoked", "month")
	for _, row := range r.Rows {
		label, monthly, revoked := "", "", "False"
		if row.Label != nil {
			label = *row.Label
		}
		if row.Cap != Unlimited {
			monthly = row.Cap.String()
		}
		if row.Revoked {
			revoked = "True"
		}
		write(quote.Cell(row.KeyID), quote.Cell(row.KeyHash), quote.Cell(label), quote.Cell(row.Plan),
			strconv.FormatInt(row.Used, 10), monthly, revoked, row.Month)
	}
	out.Flush()
	return text.Bytes()
}
