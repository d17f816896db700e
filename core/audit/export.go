package audit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const (
	maxNotes  = 4 << 20
	lookedFor = "a ledger to export"
)

// A Request asks for a bundle.
type Request struct {
	Ledger string // its path; it may be in use
	Folder string // created if absent; a bundle that is there is replaced

	SystemID, Provider string
	Tool               string // name/version of the program

	Witness, Namespace string // a pin file and the ledger's name in it; both or neither
	Notes              string // the path of the exporter's notes on what the check cannot see

	// Progress is passed to [ledger.Options].
	Progress func(bytes int64)
}

// A Bundle is what [Export] wrote.
type Bundle struct {
	Files     []string
	Integrity Integrity
	Manifest  Manifest
	// Why says what keeps the verdict from being VERIFIED, if anything does.
	Why string
}

// Export writes a bundle of the ledger as it stands between two appends,
// whatever the verdict on it. The bundle is on disk when Export returns.
//
// The error is a [RequestError] if req cannot be carried out without loss, a
// [*verdict.GapError] if the ledger or the notes cannot be read, and otherwise
// a failure to write.
func Export(req Request) (*Bundle, error) {
	if err := req.validate(); err != nil {
		return nil, err
	}
	notes, err := readNotes(req.Notes)
	if err != nil {
		return nil, err
	}
	// Before the ledger: a pin taken in between would seem to be ahead of it.
	var pins *pin.File
	opts := ledger.Options{Progress: req.Progress}
	if req.Witness != "" {
		pins = pin.ReadFile(req.Witness)
		opts = pins.Keeping(req.Namespace, opts)
	}
	if err := req.withSnapshot(func(*disk.Snapshot) error { return nil }); err != nil {
		return nil, err // before the folder is made
	}
	release, err := claim(req.Folder)
	if err != nil {
		return nil, err
	}
	defer release()
	c, err := req.steadyCopy(opts)
	if err != nil {
		return nil, err
	}
	defer c.draft.Discard()

	now := time.Now().UTC().Format(ledger.TimeLayout)
	b := &Bundle{Integrity: integrityOf(c.reading, witnessOf(pins, req.Namespace, c.report), now), Manifest: c.manifest}
	m := &b.Manifest
	m.SystemID, m.Provider, m.UnreadableLines, m.GeneratedAt, m.Tool = req.SystemID, req.Provider, c.unreadable, now, req.Tool
	if notes != nil {
		b.Integrity.Notes, b.Integrity.NotesSHA256 = notes, fmt.Sprintf("%x", sha256.Sum256([]byte(*notes)))
	}
	b.Why = why(b.Integrity.Finding, c.report, b.Integrity.Witness.Standing)
	return b, b.write(req.Folder, c.draft)
}

func why(f Finding, r *ledger.Report, s *pin.Standing) string {
	switch f {
	case Fail:
		return strings.Join(append([]string{r.FirstBreak.String()}, r.Notes...), "; ")
	case RewriteDetected, TruncationDetected, WitnessCheckFailed:
		return s.Detail
	case EmptyLog, UnverifiedScope:
		return r.Detail
	}
	return ""
}

func readNotes(path string) (*string, error) {
	if path == "" {
		return nil, nil
	}
	var text []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(io.LimitReader(file, maxNotes+1))
	}
	switch {
	case err != nil:
	case len(text) > maxNotes:
		err = fmt.Errorf("it is larger than %d MiB; check the path", maxNotes>>20)
	case !utf8.Valid(text):
		err = errors.New("it is not UTF-8 text; save it as UTF-8")
	default:
		return new(string(text)), nil
	}
	return nil, verdict.FileGap("the instrument notes", path, err).AsError()
}

// A copied ledger lies in the bundle's folder, but does not have its name yet.
type copied struct {
	*reading
	draft    *disk.Draft
	manifest Manifest
	raced    bool
}

// steadyCopy copies the ledger. Without its lock, a writer may have taken back a
// failed write under us, so a break counts only if the next copy has it too.
func (req Request) steadyCopy(opts ledger.Options) (*copied, error) {
	const tries = 4
	var last ledger.Break
	for try := 1; ; try++ {
		c, err := req.copy(opts)
		if err != nil || !c.raced || c.report.Breaks == 0 || *c.report.FirstBreak == last || try == tries {
			return c, err
		}
		last = *c.report.FirstBreak
		c.draft.Discard()
	}
}

func (req Request) withSnapshot(use func(*disk.Snapshot) error) error {
	snapshot, err := disk.Snap(req.Ledger)
	if err != nil {
		return verdict.FileGap(lookedFor, req.Ledger, err).AsError()
	}
	defer snapshot.Close()
	return use(snapshot)
}

func (req Request) copy(opts ledger.Options) (c *copied, err error) {
	c = new(copied)
	if c.draft, err = disk.NewDraft(filepath.Join(req.Folder, recordsFile)); err != nil {
		return nil, err
	}
	err = req.withSnapshot(func(snapshot *disk.Snapshot) error {
		// Without the sync, a crash could leave the ledger shorter than its bundle.
		if err := errors.Join(snapshot.Sync(), snapshot.CopyTo(c.draft.File)); err != nil {
			return fmt.Errorf("copying %s: %w", req.Ledger, err)
		}
		c.raced = snapshot.LockErr != nil && snapshot.Changed()
		return c.check(snapshot.Info.Size(), opts)
	})
	if err != nil {
		c.draft.Discard()
		return nil, err
	}
	return c, nil
}

// check reads the copy back, while the disk takes it.
func (c *copied) check(size int64, opts ledger.Options) (err error) {
	synced := make(chan error, 1)
	go func() { synced <- c.draft.Sync() }()
	defer func() {
		if failed := <-synced; err == nil {
			err = failed
		}
	}()

	var rows census
	opts.Select = func(row canon.Value) bool { rows.count(row); return false }
	content := func() io.Reader { return io.NewSectionReader(c.draft, 0, size) }
	if c.reading, err = read(content, recordsFile, opts); err != nil {
		return err
	}
	c.manifest = rows.manifest()
	if rows.plainSize() != size {
		var nonBlank int64
		c.plainSHA256, nonBlank, err = hashLines(content(), "\n")
		c.unreadable = nonBlank - c.report.Rows
	}
	return err
}
