package receipt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

// record appends rows and has each witnessed.
func (b *book) record(ctx context.Context, rows [][]byte, issued *Issued) (written []ledger.Written, witnesses []witnessBlock, err error) {
	write := func() ([]ledger.Written, error) {
		written, err = b.append(rows)
		return written, err
	}
	witnesses = make([]witnessBlock, len(rows))
	switch {
	case b.NoWitness:
		for n := range witnesses {
			witnesses[n].Status = statusSkipped
		}
		_, err = write()
	case b.pins != nil:
		var pins []pin.Pin
		pins, err = b.pins.Append(write)
		for n, p := range pins {
			witnesses[n] = witnessBlock{
				Kind: "local-file", Independence: "none: the pin file is in the issuer's own hands",
				Namespace: p.Namespace, Rows: p.Rows, Chain: p.Chain, Path: filepath.Base(b.Ledger) + PinSuffix, Pin: p, Status: "pinned",
			}
		}
	default:
		err = b.pinHosted(ctx, write, witnesses, issued)
	}
	return written, witnesses, err
}

// pinHosted calls write, and pins each of its rows at the hosted witness. After
// one failure it asks no more, since each request may take the whole timeout.
func (b *book) pinHosted(ctx context.Context, write func() ([]ledger.Written, error), witnesses []witnessBlock, issued *Issued) error {
	// The witness takes rows only in rising order, so issuers take turns.
	if err := disk.MakeFolder(filepath.Dir(b.Ledger)); err != nil {
		return err
	}
	unlock, err := durable.Lock(b.Ledger + PinSuffix)
	if err != nil {
		return err
	}
	defer unlock()
	written, err := write()
	if err != nil {
		return err
	}
	var failure error
	for n, row := range written {
		w := witnessBlock{
			Kind: "hosted", Independence: "kept by the service at url, out of the issuer's reach unless the issuer runs it",
			Namespace: b.Namespace, Rows: row.Row, Chain: row.Chain, URL: b.Hosted.URL(), Status: "pinned",
		}
		if failure == nil {
			if failure = w.send(ctx, b.Hosted); failure != nil {
				issued.Gaps = append(issued.Gaps, fmt.Sprintf("the hosted witness did not pin %d of %d rows: %v", len(written)-n, len(written), failure))
			}
		}
		if failure != nil {
			w.Status, w.Error = "pin_failed", fmt.Sprintf("%.200s", failure)
		}
		witnesses[n] = w
	}
	return nil
}

// send pins w's row, and keeps the witness's record of it.
func (w *witnessBlock) send(ctx context.Context, client *hosted.Client) error {
	reply, err := client.Pin(ctx, hosted.Head{Namespace: w.Namespace, Rows: w.Rows, Chain: w.Chain})
	if err != nil {
		return err
	}
	pinned := *w
	pinned.Pin, pinned.History = reply.Get("pin"), client.URL()+"/api/latest?ns="+w.Namespace
	_ = json.Unmarshal(reply.Get("history"), &pinned.History) // not every witness names one
	// A record that a verifier would object to must not spoil the receipt.
	block, err := canon.ValueOf(pinned)
	if err != nil || block.Flaws()&unfit != 0 || len(checkWitness(block, canon.Value{}).Problems) > 0 {
		return errors.New("the witness's record of the pin is malformed")
	}
	*w = pinned
	return nil
}
