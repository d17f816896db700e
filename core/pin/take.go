package pin

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// ErrNamespace reports a namespace that is empty or not UTF-8.
var ErrNamespace = errors.New("the namespace must be non-empty UTF-8 text")

// maxSkew is how far a head's time may be ahead of the witness's clock.
const maxSkew = 300 * time.Second

// A Request asks for a ledger to be pinned.
type Request struct {
	Ledger    string // its path
	File      string // the pin file, which is created with its folders if absent
	Namespace string

	// ReceivedAt is the witness's time, for a caller that acts as its clock. A
	// head read over 300 s after it is refused, and that refusal is noted in
	// File + ".refused".
	ReceivedAt time.Time

	// Progress is passed to [ledger.Options].
	Progress func(bytes int64)
}

// Take verifies and syncs a ledger, and appends its head to a pin file. The pin
// is on disk when Take returns. Several processes may share the file.
//
// The error is a [verdict.Refusal] if the ledger is broken or does not extend
// every earlier pin of the namespace, a [*verdict.GapError] if the ledger or the
// pin file cannot be fully checked, and otherwise a failure to write.
func Take(req Request) (Pin, error) {
	if req.Namespace == "" || !utf8.ValidString(req.Namespace) {
		return Pin{}, ErrNamespace
	}
	// First without the lock, so that a refusal creates nothing and a long
	// ledger keeps no other pinner waiting.
	before, state := req.readStore()
	p, err := req.head(before)
	if err != nil {
		return Pin{}, err
	}

	locked, err := disk.Lock(req.File)
	if err != nil {
		return Pin{}, err
	}
	defer locked.Close()
	store := before.reread(locked, state)
	// Another process may have pinned a later head, which is no reason to
	// refuse this ledger: read it again, now that the pins hold still.
	if store.Gap != nil || len(store.in(req.Namespace)) != len(before.in(req.Namespace)) {
		if p, err = req.head(store); err != nil {
			return Pin{}, err
		}
	}
	pins := []Pin{p}
	if err := store.appendAll(locked, pins); err != nil {
		return Pin{}, err
	}
	return pins[0], nil
}

// readStore reads the pin file, and returns its state if it exists.
func (req Request) readStore() (*File, fs.FileInfo) {
	s, err := disk.Snap(req.File)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Name: req.File}, nil
	}
	if err != nil {
		return unusable(req.File, err), nil
	}
	defer s.Close()
	if info, err := os.Stat(req.Ledger); err == nil && os.SameFile(info, s.Info) {
		return unusable(req.File, errors.New("it is the ledger itself; keep pins in another file")), nil
	}
	return readUTF8(s, s.All(), req.File), s.Info
}

// reread returns f, or the locked file's content if that is no longer in state.
func (f *File) reread(locked *disk.Locked, state fs.FileInfo) *File {
	if state != nil && disk.Unchanged(state, locked.Info) {
		return f
	}
	return readUTF8(locked, io.NewSectionReader(locked, 0, locked.Info.Size()), f.Name)
}

func readUTF8(file io.ReaderAt, content io.Reader, name string) *File {
	if _, err := lines.Start(file); err != nil {
		return unusable(name, err)
	}
	return Read(content, name)
}

// head returns the ledger's head as a pin, if it may follow those in store.
func (req Request) head(store *File) (Pin, error) {
	earlier := store.in(req.Namespace)
	r := ledger.VerifyFile(req.Ledger, keeping(ledger.Options{Durable: true, Progress: req.Progress}, earlier))
	if store.Gap != nil && (r.Gap == nil || r.Reason != verdict.ReasonBounded) {
		gap := *store.Gap
		gap.LookedFor = "a pin file to append to"
		return Pin{}, gap.AsError()
	}
	p, err := Head(r, req.Namespace, earlier)
	if err == nil && !req.ReceivedAt.IsZero() {
		p.ReceivedAt = new(req.ReceivedAt.UTC().Format(ledger.TimeLayout))
		if time.Since(req.ReceivedAt) > maxSkew {
			return Pin{}, req.refuseStamp(p)
		}
	}
	return p, err
}

// Head returns the head of a ledger as an unlinked pin, for any kind of witness.
// r must come from a Durable reading that began after the earlier pins were
// read, and that kept their rows. The errors are those of [Take].
func Head(r *ledger.Report, namespace string, earlier []Pin) (Pin, error) {
	switch {
	case r.Gap != nil:
		return Pin{}, r.AsError()
	case r.Verdict != verdict.Verified:
		return Pin{}, verdict.Refusal(fmt.Sprintf("the ledger is broken, so it was not pinned: %v", r.FirstBreak))
	}
	for _, p := range earlier {
		if p.Rows > r.Rows {
			return Pin{}, verdict.Refusal(fmt.Sprintf(
				"monotonic violation: %q was pinned at %d rows, but the ledger has %d; it was cut, or is another ledger",
				namespace, p.Rows, r.Rows))
		}
	}
	for _, p := range earlier {
		if p.Rows > 0 && compare(r, p, nil).Rewritten {
			return Pin{}, verdict.Refusal(fmt.Sprintf(
				"row %d does not have the chain that was pinned for %q; the ledger was rewritten, or is another ledger",
				p.Rows, namespace))
		}
	}
	return Pin{Namespace: namespace, Rows: r.Rows, Chain: r.Head(), AsOf: time.Now().UTC().Format(ledger.TimeLayout)}, nil
}

// refuseStamp notes beside the pin file that p's times are out of order.
func (req Request) refuseStamp(p Pin) error {
	const kind = "stamp-ordering violation"
	detail := fmt.Sprintf("the head was read more than %v after it was received; check the clocks", maxSkew)
	line, err := appendLine(nil, struct {
		Kind       string  `json:"kind"`
		Namespace  string  `json:"namespace"`
		Rows       int64   `json:"rows"`
		Chain      string  `json:"chain"`
		AsOf       string  `json:"as_of"`
		ReceivedAt *string `json:"received_at"`
		Detail     string  `json:"detail"`
	}{kind, p.Namespace, p.Rows, p.Chain, p.AsOf, p.ReceivedAt, detail})
	if err == nil {
		var notes *disk.Locked
		if notes, err = disk.Lock(req.File + ".refused"); err == nil {
			defer notes.Close()
			err = notes.Append(line)
		}
	}
	return errors.Join(verdict.Refusal(kind+": "+detail), err)
}

// appendAll links pins to those of f and to each other, and writes them at once.
func (f *File) appendAll(to *disk.Locked, pins []Pin) error {
	var text, buffer []byte
	if f.unterminated {
		text = append(text, '\n')
	}
	last := f.last
	for i := range pins {
		p := &pins[i]
		record, err := canon.ValueOf(p)
		if err != nil {
			return err
		}
		p.Self, buffer = digest(buffer, record)
		p.Prev, last = last, p.Self
		if text, err = appendLine(text, p); err != nil {
			return err
		}
	}
	return to.Append(text)
}
