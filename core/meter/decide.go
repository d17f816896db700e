package meter

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
)

// decide settles requests in order. An error is that of them all.
func (m *Meter) decide(requests []*request) error {
	if m.closed {
		return ErrClosed
	}
	month := m.config.thisMonth()
	keys, unreadable := m.rosterFor(requests)
	var valid []*request
	for _, r := range requests {
		if r.err, r.Month = r.abandoned(), month; r.err == nil && r.hash != "" {
			if m.identify(r, keys, unreadable); r.Reason == "" {
				valid = append(valid, r)
			}
		}
	}
	if slices.ContainsFunc(valid, func(r *request) bool { return !r.peek }) {
		return m.count(keys, valid, requests)
	}
	if len(valid) > 0 {
		if err := m.look(keys, valid); err != nil {
			return m.config.dbGap(err)
		}
	}
	return m.record(requests)
}

// rosterFor skims the keys file for a meter's first request, which is the only one
// that a command makes. A meter that is asked again keeps all the entries.
func (m *Meter) rosterFor(requests []*request) (*roster, error) {
	first := !m.asked && len(requests) == 1
	if m.asked = true; first {
		if r := skimRoster(m.config.Keys, requests[0].hash); r != nil {
			return r, nil
		}
	}
	return m.keys.current(m.config.Keys)
}

// identify finds r's cap, or a reason to deny it that needs no database.
func (m *Meter) identify(r *request, keys *roster, unreadable error) {
	if r.KeyID = idOf(r.hash); unreadable != nil {
		r.Reason, r.Cause = KeysUnreadable, unreadable
		return
	}
	switch key := keys.key(r.hash); {
	case key.Malformed:
		r.Reason = UnknownKey
	case key.Revoked:
		r.Reason = Revoked
	case key.capUnder(m.config.Plans) == Unconfigured:
		r.Reason = NoCapConfigured
	default:
		r.Plan, r.Cap = key.Plan, key.capUnder(m.config.Plans)
	}
}

// count weighs the valid requests in one transaction. The rows of all go to the
// ledger before it commits, so that no use is counted without its row.
func (m *Meter) count(keys *roster, valid, all []*request) (err error) {
	if m.db != nil && m.db.Moved() {
		m.dropDB() // what went to it would be lost
	}
	if m.db == nil {
		if m.db, err = m.config.openToCount(keys); err != nil {
			return m.config.dbGap(err)
		}
	}
	var (
		recorded  bool
		recordErr error
	)
	err = m.db.Update(func(tx *sql.Tx) error {
		tallies, err := m.weigh(tx, valid)
		if err == nil {
			err = store(tx, valid[0].Month, tallies)
		}
		if err != nil {
			return err
		}
		recordErr = m.record(all)
		recorded = recordErr == nil
		return recordErr
	})
	switch {
	case err == nil || recordErr != nil:
		return err
	case recorded:
		return errors.Join(m.config.dbGap(err), m.void(valid))
	}
	return m.config.dbGap(err)
}

// look weighs requests that are all peeks.
func (m *Meter) look(keys *roster, peeks []*request) (err error) {
	db := m.db
	if db == nil || db.Moved() {
		db, err = m.config.openToRead(keys)
		if errors.Is(err, errNoTable) && m.config.DB == "" {
			err = nil // another process is making it
		}
		if db == nil {
			for _, r := range peeks {
				r.weigh(new(tally))
			}
			return err
		}
		defer db.Close()
	}
	return db.View(func(tx *sql.Tx) error {
		_, err := m.weigh(tx, peeks)
		return err
	})
}

// A tally is one key's count during a transaction.
type tally struct {
	used, added int64
	err         error // the stored count is unusable, which concerns this key alone
}

// weigh reads each key's count once, and holds the requests against it.
func (m *Meter) weigh(tx *sql.Tx, requests []*request) (map[string]*tally, error) {
	read, err := tx.Prepare(selectUsed)
	if err != nil {
		return nil, err
	}
	defer read.Close()
	tallies := map[string]*tally{}
	for _, r := range requests {
		t := tallies[r.hash]
		if t == nil {
			var stored any = int64(0)
			if err := read.QueryRow(r.hash, r.Month).Scan(&stored); err != nil && !errors.Is(err, sql.ErrNoRows) {
				return nil, err
			}
			t = new(tally)
			if t.used, err = usedOf(r.hash, stored); err != nil {
				t.err = m.config.dbGap(err)
			}
			tallies[r.hash] = t
		}
		r.weigh(t)
	}
	return tallies, nil
}

func (r *request) weigh(t *tally) {
	switch {
	case t.err != nil:
		r.err = t.err
	case r.Cap != Unlimited && r.cost > int64(r.Cap)-t.used:
		r.Reason = OverCap
	case r.cost > math.MaxInt64-t.used:
		r.err = InputError("that cost would take the count past 2^63-1; give a smaller one")
	default:
		if r.OK = true; !r.peek {
			t.used, t.added = t.used+r.cost, t.added+r.cost
		}
	}
	r.Used = t.used
}

func store(tx *sql.Tx, month string, tallies map[string]*tally) error {
	add, err := tx.Prepare(addUsed)
	if err != nil {
		return err
	}
	defer add.Close()
	for hash, t := range tallies {
		if t.added == 0 {
			continue
		}
		if _, err := add.Exec(hash, month, t.added); err != nil {
			return err
		}
	}
	return nil
}

// record appends the rows of the grants and denials.
func (m *Meter) record(requests []*request) error {
	if m.config.Ledger == nil {
		return nil
	}
	rows := make([][]byte, 0, len(requests))
	for _, r := range requests {
		if r.counted() {
			rows = append(rows, r.row("meter.grant", ""))
		} else if r.err == nil && !r.OK {
			rows = append(rows, r.row("meter.deny", r.Reason))
		}
	}
	if err := m.config.log(rows); err != nil {
		return fmt.Errorf("nothing was counted, as the ledger took no row: %w", err)
	}
	return nil
}

// void cancels the rows of grants whose commit failed.
func (m *Meter) void(requests []*request) error {
	var rows [][]byte
	for _, r := range requests {
		if r.counted() {
			rows = append(rows, r.row("meter.void", "commit_failed"))
		}
	}
	if err := m.config.log(rows); err != nil {
		return fmt.Errorf("the ledger keeps the rows of %d grants that were not made: %w", len(rows), err)
	}
	return nil
}
