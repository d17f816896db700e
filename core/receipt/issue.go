package receipt

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// An Issuer makes receipts in one ledger, which other processes may share.
type Issuer struct {
	Ledger    string // its path; it is created if absent
	Namespace string // its name at the witness

	// Each row is pinned in Ledger + PinSuffix, unless NoWitness or Hosted is set.
	NoWitness bool
	Hosted    *hosted.Client
	// Calendars are the OpenTimestamps calendars to anchor at, if any.
	Calendars []string

	Force  bool     // replace files that exist
	Inputs []string // files that not even Force replaces

	Warn func(message string) // passed to [ledger.Writer]
}

// An Order asks for one receipt.
type Order struct {
	Body Body
	// Path and Exhibit are the files to write, if not empty. Folders are created.
	Path, Exhibit string
	// Folder, in place of Path, names the receipt after its row and its chain,
	// which no other receipt has.
	Folder string
	// Source, if not empty, is how errors refer to the order.
	Source string
}

func (o Order) pathFor(row ledger.Written) string {
	if o.Path != "" || o.Folder == "" {
		return o.Path
	}
	return filepath.Join(o.Folder, fmt.Sprintf("row-%06d-%.8s%s", row.Row, row.Chain, FileSuffix))
}

// fault returns err, if any, as a RequestError that names the order.
func (o Order) fault(err error) error {
	if err == nil {
		return nil
	}
	return requestErrorf("%s: %v", cmp.Or(o.Source, "the body"), err)
}

// A Receipt is one that was issued.
type Receipt struct {
	Digest string // of its body
	Row    int64
	Chain  string
	Path   string // of its file, or ""
	Text   []byte // the content of that
}

// Issued is what came of [Issuer.Issue].
type Issued struct {
	Receipts []Receipt // one for each order
	// Gaps say why a hosted pin or an anchor is lacking. The receipts say so
	// too, and are valid without it.
	Gaps []string
}

// Last returns the receipt with the highest row.
func (i *Issued) Last() Receipt { return i.Receipts[len(i.Receipts)-1] }

// Check returns the error that [Issuer.Issue] would for the orders' paths, the
// ledger or its pins. It writes nothing, and does not look at the bodies.
func (i Issuer) Check(orders []Order) error {
	_, err := i.open(orders)
	return err
}

// Issue makes a receipt for each order, with one reading of the ledger and one
// append. Rows, pins and files are on disk when it returns.
//
// Everything is checked first, so nothing is written if the error is a
// [RequestError], a [verdict.Refusal] (the ledger is broken, or does not extend
// its pins) or a [*verdict.GapError] (it cannot be fully checked, so a receipt
// could not be either). Any other error is a failure to write, which may leave
// rows without receipts. Those do no harm.
func (i Issuer) Issue(ctx context.Context, orders []Order) (*Issued, error) {
	if len(orders) == 0 {
		return nil, RequestError("there is nothing to issue")
	}
	now := time.Now().UTC().Format(ledger.TimeLayout)
	drafts, rows := make([]draft, len(orders)), make([][]byte, len(orders))
	err := parallel.Try(len(orders), func(doc *canon.Doc, n int) (err error) {
		body := orders[n].Body
		drafts[n], err = body.draft(doc, now)
		rows[n] = fmt.Appendf(nil, `{"evt":"receipt","kind":%s,"namespace":%s,"body_digest":"%s","checks":%d}`,
			canon.AppendString(nil, body.Kind), canon.AppendString(nil, i.Namespace), drafts[n].digest, len(body.Checks))
		return orders[n].fault(err)
	})
	if err != nil {
		return nil, err
	}
	book, err := i.open(orders)
	if err != nil {
		return nil, err
	}
	if err := makeFolders(orders); err != nil {
		return nil, err
	}

	issued := &Issued{Receipts: make([]Receipt, len(orders))}
	written, witnesses, err := book.record(ctx, rows, issued)
	if err != nil {
		return nil, err
	}
	anchors := i.anchor(ctx, drafts, issued)
	err = parallel.Try(len(orders), func(doc *canon.Doc, n int) error {
		row, d := written[n], drafts[n]
		text, err := blocks{
			Digest:  d.digest,
			Ledger:  ledgerBlock{filepath.Base(i.Ledger), i.Namespace, row.Row, row.Chain, chainAlgorithm},
			Witness: witnesses[n], Anchor: anchors[n], Signature: orders[n].Body.Signature.block(d.digest),
		}.after(doc, d.text)
		issued.Receipts[n] = Receipt{d.digest, row.Row, row.Chain, orders[n].pathFor(row), text}
		return err
	})
	if err == nil {
		err = i.save(orders, issued.Receipts)
	}
	if err != nil {
		return nil, fmt.Errorf("the ledger has the rows, but not every receipt was written; issue those again: %w", err)
	}
	return issued, nil
}

// A book is a ledger that was found fit to issue in.
type book struct {
	Issuer
	ledger *ledger.Guarded
	pins   *pin.Series // nil unless they are local
}

func (i Issuer) open(orders []Order) (*book, error) {
	switch {
	case i.Ledger == "":
		return nil, RequestError("a receipt needs a ledger")
	case blank(i.Namespace) || !utf8.ValidString(i.Namespace) || len(i.Namespace) > maxName:
		return nil, requestErrorf("the namespace must be UTF-8 text of 1 to %d bytes", maxName)
	case !utf8.ValidString(filepath.Base(i.Ledger)):
		return nil, RequestError("a receipt states its ledger's name, which must be UTF-8; rename the ledger")
	case i.NoWitness || i.Hosted == nil:
	case !i.Hosted.HasKey():
		return nil, RequestError(hosted.ErrNoKey)
	case !hosted.ValidNamespace(i.Namespace):
		return nil, RequestError(hosted.ErrNamespace)
	}
	if err := ots.CheckCalendars(i.Calendars...); err != nil {
		return nil, RequestError(err.Error())
	}
	if err := i.checkPaths(orders); err != nil {
		return nil, err
	}
	b, opts := &book{Issuer: i}, ledger.Options{}
	if !i.NoWitness && i.Hosted == nil {
		var err error
		if b.pins, err = pin.NewSeries(pin.Request{Ledger: i.Ledger, File: i.Ledger + PinSuffix, Namespace: i.Namespace}); err != nil {
			return nil, err
		}
		opts = b.pins.Keeping(opts)
	}
	writer := ledger.NewWriter(i.Ledger)
	writer.Warn = i.Warn
	b.ledger = writer.Guarded(opts)
	return b, b.check(b.ledger.Read())
}

// check refuses a ledger in which a new receipt would not verify.
func (b *book) check(r *ledger.Report) error {
	switch {
	case r.Verdict == verdict.Broken:
		return verdict.Refusal(fmt.Sprintf("%s is broken (%v), so nothing was issued; restore it, or use another ledger", b.Ledger, r.FirstBreak))
	case r.Gap != nil && r.Reason != verdict.ReasonEmpty:
		gap := *r.Gap
		gap.Detail += "; a receipt in it could not be verified, so none was issued"
		return gap.AsError()
	case b.pins != nil:
		return b.pins.Check(r)
	}
	return nil
}

// append appends rows, unless what others added meanwhile has spoilt the ledger.
func (b *book) append(rows [][]byte) ([]ledger.Written, error) {
	return b.ledger.Append(func(r *ledger.Report) ([][]byte, error) { return rows, b.check(r) })
}
