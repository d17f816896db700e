package ballot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

// Limits on a roster.
const (
	MaxRosterSize = 64 << 20 // bytes of CSV
	MaxRows       = 200_000
	MaxTotalSize  = 1 << 30 // bytes of all its ballots
)

// maxFaults is how many bad rows one error names.
const maxFaults = 20

// RowErrors has an error for each bad row, which names its line and the fix.
type RowErrors []error

func (e RowErrors) Error() string { return errors.Join(e...).Error() }

// A Roster is a list of ballots that can all be issued.
type Roster struct {
	Entries []Entry
	// Ignored names the columns that mean nothing here. One may be a misspelling.
	Ignored []string
}

// An Entry is one row of a roster.
type Entry struct {
	Ballot
	Line int    // where the row starts
	Path string // of the file that holds the ballot
	// Slug is a stem for file names. It is safe on any system, and no other entry has it.
	Slug string
}

// ReadRoster reads a CSV file as a spreadsheet saves it, and the ballots that it
// lists. Its columns are trainee and ballot_path, and optionally scenario, grader
// and timestamp; whatever a row leaves out comes from defaults. Every row is
// checked: if any are bad, the error wraps [RowErrors].
func ReadRoster(path string, defaults Ballot) (*Roster, error) {
	text, err := durable.ReadText(path, MaxRosterSize)
	if err != nil {
		return nil, err
	}
	roster, err := parseRoster(string(text), defaults, func(cell string) (string, []byte, error) {
		file, err := locate(filepath.Dir(path), cell)
		if err != nil {
			return file, nil, err
		}
		result, err := ReadResult(file)
		return file, result, err
	})
	if err != nil {
		return nil, fmt.Errorf("roster %s: %w", path, err)
	}
	return roster, nil
}

// Orders returns an order for each entry's receipt and exhibit, both in folder.
func (r *Roster) Orders(folder string) ([]receipt.Order, error) {
	orders := make([]receipt.Order, len(r.Entries))
	for i, e := range r.Entries {
		body, err := e.Body()
		if err != nil {
			return nil, err
		}
		stem := filepath.Join(folder, e.Slug)
		orders[i] = receipt.Order{
			Body: body, Path: stem + receipt.FileSuffix, Exhibit: stem + receipt.ExhibitSuffix, Source: fmt.Sprintf("roster line %d", e.Line),
		}
	}
	return orders, nil
}

// A loader returns the file that a ballot_path names, and its content.
type loader func(cell string) (path string, result []byte, err error)

func parseRoster(text string, defaults Ballot, load loader) (*Roster, error) {
	s, err := openSheet(text)
	if err != nil {
		return nil, err
	}
	var (
		roster = &Roster{Ignored: s.ignored}
		lineOf = map[string]int{}
		faults RowErrors
		size   int
	)
	s.each(func(line int, cells []string, err error) bool {
		e := Entry{Ballot: defaults, Line: line}
		if err == nil {
			err = e.fill(s, cells, load)
		}
		if name := identity(e.Trainee); err == nil && lineOf[name] > 0 {
			err = fmt.Errorf("%.60q is on line %d too; remove one row, or tell them apart in the trainee column", e.Trainee, lineOf[name])
		} else if err == nil {
			lineOf[name] = line
			roster.Entries = append(roster.Entries, e)
		}
		size += len(e.Result)
		full := len(roster.Entries) > MaxRows || size > MaxTotalSize
		if full {
			err = fmt.Errorf("a roster holds at most %d rows and 1 GiB of ballots; split it here", MaxRows)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("line %d: %w", line, err))
		}
		if len(faults) == maxFaults {
			faults = append(faults, fmt.Errorf("stopped after %d bad rows", maxFaults))
			return false
		}
		return !full
	})
	if len(faults) > 0 {
		return nil, faults
	}
	if len(roster.Entries) == 0 {
		return nil, fmt.Errorf("no trainee is listed below the header on line %d", s.headerAt)
	}
	nameFiles(roster.Entries)
	return roster, nil
}

func (e *Entry) fill(s *sheet, cells []string, load loader) (err error) {
	e.Trainee = s.cell(cells, traineeColumn)
	e.Scenario = cmp.Or(s.cell(cells, scenarioColumn), e.Scenario)
	e.Grader = cmp.Or(s.cell(cells, graderColumn), e.Grader)
	path := s.cell(cells, pathColumn)
	switch {
	case e.Trainee == "":
		return errors.New("trainee is empty; fill it in, or remove the row")
	case path == "":
		return fmt.Errorf("%.60q has no ballot_path; fill it in, or remove the row", e.Trainee)
	case trim(e.Scenario) == "":
		return fmt.Errorf("%.60q has no scenario; fill it in, or give one for the whole roster", e.Trainee)
	}
	if stamp := s.cell(cells, timestampColumn); stamp != "" {
		if e.Timestamp, err = receipt.ParseTime(stamp); err != nil {
			return err
		}
	}
	if e.Path, e.Result, err = load(path); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no file %q; ballot_path counts from the roster's folder", e.Path)
	}
	return err
}

// locate returns the file that a cell names. Failing a file of just that name, a
// backslash separates folders, and accents may be composed as on another system.
func locate(folder, cell string) (path string, err error) {
	slashed := strings.ReplaceAll(cell, `\`, "/")
	for _, path = range []string{cell, slashed, norm.NFD.String(slashed), norm.NFC.String(slashed)} {
		if !filepath.IsAbs(path) && folder != "." {
			path = folder + string(filepath.Separator) + path // Join would clean "..", which is wrong across links
		}
		if _, err = os.Stat(path); err == nil {
			break
		}
	}
	return path, err
}
