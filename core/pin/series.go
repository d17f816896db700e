package pin

import (
	"io/fs"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Series pins each of the rows that its caller is about to append, with one
// write and no reading of the ledger of its own.
type Series struct {
	req     Request
	store   *File
	state   fs.FileInfo
	earlier []Pin
}

// NewSeries reads the pin file of req, and creates nothing. Call it before
// reading the ledger. Its errors are those of [Take].
func NewSeries(req Request) (*Series, error) {
	if req.Namespace == "" || !utf8.ValidString(req.Namespace) {
		return nil, ErrNamespace
	}
	store, state := req.readStore()
	if store.Gap != nil {
		return nil, store.Gap.AsError()
	}
	return &Series{req: req, store: store, state: state, earlier: store.in(req.Namespace)}, nil
}

// Keeping returns opts, set to keep what [Series.Check] needs.
func (s *Series) Keeping(opts ledger.Options) ledger.Options { return keeping(opts, s.earlier) }

// Check returns a [verdict.Refusal] unless the ledger extends the namespace's
// pins. r is the report on a ledger that verifies or has no rows.
func (s *Series) Check(r *ledger.Report) error {
	sound := *r
	sound.Conclude(verdict.Verified, nil)
	_, err := Head(&sound, s.req.Namespace, s.earlier)
	return err
}

// Append calls write, which appends rows and returns once they are on disk, and
// pins each of them. The pin file is locked throughout, so that the pins of
// several processes are in the order of their rows.
func (s *Series) Append(write func() ([]ledger.Written, error)) ([]Pin, error) {
	locked, err := disk.Lock(s.req.File)
	if err != nil {
		return nil, err
	}
	defer locked.Close()
	store := s.store.reread(locked, s.state)
	if store.Gap != nil {
		return nil, store.Gap.AsError()
	}
	rows, err := write()
	if err != nil {
		return nil, err
	}
	now := time.Now().UTC().Format(ledger.TimeLayout)
	pins := make([]Pin, len(rows))
	for i, row := range rows {
		pins[i] = Pin{Namespace: s.req.Namespace, Rows: row.Row, Chain: row.Chain, AsOf: now, ReceivedAt: &now}
	}
	return pins, store.appendAll(locked, pins)
}

// SelfDigest returns what the "self" of a pin's record must be.
func SelfDigest(record canon.Value) string {
	self, _ := digest(nil, record)
	return self
}
