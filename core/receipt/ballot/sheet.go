package ballot

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The columns of a roster, as [columnKey] spells them.
const (
	traineeColumn   = "trainee"
	pathColumn      = "ballotpath"
	scenarioColumn  = "scenario"
	graderColumn    = "grader"
	timestampColumn = "timestamp"
)

var knownColumns = []string{traineeColumn, pathColumn, scenarioColumn, graderColumn, timestampColumn}

// maxTitleLines is how far down the header row is looked for.
const maxTitleLines = 100

// A sheet is a roster's text, cut into rows and named columns.
type sheet struct {
	lines     []string
	separator rune
	headerAt  int // line number
	header    []string
	columns   map[string]int
	ignored   []string
}

// openSheet finds the header row. It is the first line that some separator cuts
// into the required columns, which settles the separator too.
func openSheet(text string) (*sheet, error) {
	s := &sheet{lines: strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")}
	for i, line := range s.lines {
		if !utf8.ValidString(line) {
			return nil, fmt.Errorf(`line %d is not UTF-8 text; save the sheet as "CSV UTF-8"`, i+1)
		}
		if strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf(`line %d has a NUL byte, as a workbook or UTF-16 does; save the sheet as "CSV UTF-8"`, i+1)
		}
	}
	separators := ",;\t|"
	if stated, ok := strings.CutPrefix(strings.ToLower(strings.Trim(s.lines[0], `"`)), "sep="); ok {
		separators += fmt.Sprintf("%.1s", stated)
	}
	for i, line := range s.lines[:min(len(s.lines), maxTitleLines)] {
		for _, s.separator = range separators {
			if s.header = s.split(line); has(s.header, traineeColumn) && has(s.header, pathColumn) {
				s.headerAt = i + 1
				return s, s.nameColumns()
			}
		}
	}
	first := slices.IndexFunc(s.lines, func(line string) bool { return trim(line) != "" })
	if first < 0 {
		return nil, errors.New("it is empty; start it with the header row trainee,ballot_path")
	}
	return nil, fmt.Errorf("no row names both columns trainee and ballot_path (line %d is %.60q); put that header row above the trainees",
		first+1, s.lines[first])
}

func (s *sheet) nameColumns() error {
	s.columns = map[string]int{}
	for i, name := range s.header {
		key := columnKey(name)
		if _, twice := s.columns[key]; twice {
			return fmt.Errorf("line %d has two columns named %q; rename or remove one", s.headerAt, name)
		}
		if slices.Contains(knownColumns, key) {
			s.columns[key] = i
		} else if name != "" {
			s.ignored = append(s.ignored, name)
		}
	}
	return nil
}

// each gives visit every row that is neither blank nor the header again. A row
// that cannot be cut into the header's columns comes with an error.
func (s *sheet) each(visit func(line int, cells []string, err error) (more bool)) {
	r := s.reader(strings.Join(s.lines[s.headerAt:], "\n"))
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		line := s.headerAt
		if bad, ok := errors.AsType[*csv.ParseError](err); !ok {
			start, _ := r.FieldPos(0)
			line, cells = line+start, tidy(cells)
		} else if line += bad.StartLine; errors.Is(err, csv.ErrBareQuote) && bad.Line == bad.StartLine {
			cells = s.split(s.lines[line-1]) // as in: Robert "Bob" Lee
		} else {
			// Read leniently, an open quote would swallow the trainees below it.
			visit(line, nil, errors.New(`a quoted cell is not closed, or has text after its quote; close it, and write a " inside it as ""`))
			return
		}
		if len(cells) == 0 || slices.Equal(cells, s.header) {
			continue
		}
		if err = nil; len(cells) > len(s.header) {
			err = fmt.Errorf("%.60q is under no column; put quotes around a cell that holds %q, or name the column", cells[len(cells)-1], s.separator)
		}
		if !visit(line, cells, err) {
			return
		}
	}
}

// cell returns what a row holds in a column, if anything.
func (s *sheet) cell(cells []string, column string) string {
	if i, ok := s.columns[column]; ok && i < len(cells) {
		return cells[i]
	}
	return ""
}

func (s *sheet) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord = s.separator, -1
	r.TrimLeadingSpace = !unicode.IsSpace(s.separator) // it would eat empty cells
	return r
}

// split cuts one line into cells.
func (s *sheet) split(line string) []string {
	r := s.reader(line)
	r.LazyQuotes = true
	cells, _ := r.Read() // only a line without cells can fail
	return tidy(cells)
}

// tidy trims cells, and drops the empty ones at the end.
func tidy(cells []string) []string {
	used := 0
	for i := range cells {
		if cells[i] = trim(cells[i]); cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
}

// trim removes what cannot be seen from both ends.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

// columnKey makes "Ballot Path" and "ballot_path" the same.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func has(header []string, column string) bool {
	return slices.ContainsFunc(header, func(name string) bool { return columnKey(name) == column })
}
