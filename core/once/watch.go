package once

import (
	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A watch follows one key through a ledger that is growing.
type watch struct {
	ledger *ledger.Guarded
	seen   Receipt
}

func (g Guard) watch(key string) *watch {
	w := &watch{seen: Receipt{Key: key, State: Never, LedgerPath: g.Ledger}}
	w.ledger = g.writer().Guarded(w.seen.follow())
	return w
}

// read catches up. An absent ledger is an empty one.
func (w *watch) read() (*Receipt, error) {
	report := w.ledger.Read()
	if report.Err != nil {
		return nil, report.AsError()
	}
	return w.seen.with(report), nil
}

// append writes row unless check, which runs under the ledger's lock, fails.
func (w *watch) append(row []byte, check func(*Receipt) error) (r *Receipt, err error) {
	written, err := w.ledger.Append(func(report *ledger.Report) ([][]byte, error) {
		r = w.seen.with(report)
		return [][]byte{row}, check(r)
	})
	if err != nil {
		return nil, err
	}
	doc, err := canon.Parse(written[0].Text)
	if err != nil {
		return nil, err
	}
	r.apply(doc.Root())
	return r, nil
}
