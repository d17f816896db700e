package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Result is the outcome of [Verify].
type Result struct {
	Verdict verdict.Verdict
	// Why says what is wrong, or what could not be checked.
	Why string
	// Ledger is the report on the chain alone.
	Ledger *ledger.Report

	// HashMatches is true if the records are those whose hash the bundle states.
	// Resaved is true if that took setting aside line endings and encoding.
	HashMatches, Resaved bool
	// PinnedRows is how many rows agree with a pin that the bundle states.
	PinnedRows int64
}

// Verify checks a ledger or, if path is a folder, the records.jsonl in it. In a
// bundle, it also holds the records against the stated hash and pin. progress
// may be nil.
func Verify(path string, progress func(bytes int64)) *Result {
	opts := ledger.Options{Progress: progress}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return resultOf(ledger.VerifyFile(path, opts))
	}
	records := RecordsIn(path)
	stated, gap := statementIn(path)
	if stated == nil {
		r := resultOf(ledger.VerifyFile(records, opts))
		if gap != nil {
			r.lower(verdict.CouldNotLook, gap.Error())
		}
		return r
	}
	r, err := stated.hold(records, opts)
	if err != nil {
		r = &Result{Ledger: &ledger.Report{Err: err, Gap: verdict.FileGap("the bundle's records", records, err)}}
		r.Why = r.Ledger.AsError().Error()
	}
	if r.Verdict == verdict.Broken {
		if again, _ := statementIn(path); !reflect.DeepEqual(again, stated) {
			return &Result{Ledger: r.Ledger, Why: "the bundle was replaced while it was being read; try again"}
		}
	}
	return r
}

// BundleOf returns the folder of the bundle whose records path names, if it does.
func BundleOf(path string) (folder string, ok bool) {
	folder, name := filepath.Split(path)
	folder = filepath.Clean(folder)
	return folder, name == recordsFile && isBundle(folder)
}

// RecordsIn returns the path of the ledger in a bundle's folder.
func RecordsIn(folder string) string { return filepath.Join(folder, recordsFile) }

// isBundle reports whether folder has more of a bundle than its records.
func isBundle(folder string) bool {
	return slices.ContainsFunc(present(folder), func(name string) bool { return name != recordsFile })
}

// statementIn returns neither result for a folder that is no bundle.
func statementIn(folder string) (*statement, error) {
	gap := func(name string, err error) error {
		return verdict.FileGap("what the bundle states", filepath.Join(folder, name), err).AsError()
	}
	s, err := readStatement(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !isBundle(folder):
		return nil, nil
	case err != nil:
		return nil, gap(integrityFile, err)
	case s.finding == unfinished:
		return nil, gap(integrityFile, errors.New("the export did not finish; export again"))
	}
	if err := s.addWitnessFile(folder); err != nil {
		return nil, gap(witnessFile, err)
	}
	return s, nil
}

func resultOf(report *ledger.Report) *Result {
	r := &Result{Verdict: report.Verdict, Ledger: report}
	if report.Gap != nil {
		r.Why = report.AsError().Error()
	} else if report.FirstBreak != nil {
		r.Why = report.FirstBreak.String()
	}
	return r
}

// lower gives r the verdict v, if that is worse than the one it has.
func (r *Result) lower(v verdict.Verdict, why string) {
	if r.Verdict == verdict.Verified || r.Verdict == verdict.CouldNotLook && v == verdict.Broken {
		r.Verdict, r.Why = v, why
	}
}

// hold checks the records, and holds them against s.
func (s *statement) hold(records string, opts ledger.Options) (*Result, error) {
	snapshot, err := disk.Snap(records)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	pins := &pin.File{Name: integrityFile, Pins: s.pins}
	c, err := read(snapshot.All, records, pins.Keeping(statedNamespace, opts))
	if err != nil {
		return nil, err
	}
	r := resultOf(c.report)
	if len(s.pins) > 0 {
		r.holdPins(pins.Judge(statedNamespace, c.report))
	}
	if err := s.holdHash(r, c.sha256, snapshot.All); err != nil {
		return nil, err
	}
	switch {
	case s.schema > bundleSchema:
		r.lower(verdict.CouldNotLook, fmt.Sprintf("the bundle has schema %d, which this release does not know; upgrade", s.schema))
	case s.contradiction != "":
		r.lower(verdict.CouldNotLook, "the bundle contradicts itself: "+s.contradiction+"; ask for it again")
	case s.lacksWitnessFile:
		r.lower(verdict.CouldNotLook, fmt.Sprintf("the bundle states a witness, but its %s is absent; ask for the bundle again", witnessFile))
	case s.finding.Verdict() != verdict.Verified:
		r.lower(verdict.CouldNotLook, fmt.Sprintf("the chain is intact, but the bundle's own finding is %.60s; see its %s", s.finding, integrityFile))
	case s.finding == Pass && s.schema == bundleSchema && len(s.pins) == 0:
		r.lower(verdict.CouldNotLook, "the bundle's finding rests on a pin that it does not state; ask for the bundle again")
	}
	return r, nil
}

func (r *Result) holdPins(s *pin.Standing) {
	switch s.Word {
	case pin.Consistent:
		r.PinnedRows = *s.WitnessRows
	case pin.Truncated, pin.Rewritten:
		r.lower(verdict.Broken, "the records disagree with the bundle's pin: "+s.Detail)
	default:
		r.lower(verdict.CouldNotLook, "the bundle's pin could not be compared: "+s.Detail)
	}
}

func (s *statement) holdHash(r *Result, sha256 string, content source) (err error) {
	if sha256 != s.sha256 {
		r.Resaved, err = s.describesResaved(content)
	}
	r.HashMatches = sha256 == s.sha256 || r.Resaved
	count := fmt.Sprintf("the bundle states %d records, but %s has %d", s.rows, recordsFile, r.Ledger.Rows)
	switch miscounted := s.rows >= 0 && s.rows != r.Ledger.Rows && r.Ledger.Scope != ledger.ScopeSizeLimit; {
	case miscounted && r.HashMatches:
		r.lower(verdict.CouldNotLook, count)
	case miscounted:
		r.lower(verdict.Broken, count)
	case !r.HashMatches:
		r.lower(verdict.Broken, recordsFile+" does not have the SHA-256 that the bundle states")
	}
	return err
}
