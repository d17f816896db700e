package ledger

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// maxDeclarable is how many of a ledger's first breaks can be declared. A
// declaration follows its break, so each has to be remembered until the end.
const maxDeclarable = 100_000

const (
	declarationOp = "chain_break_declared"
	// A declaration has at least this many keys, which spares small rows a look-up.
	declarationKeys = 5
	// maxHeld bounds the text that suspects keep, chains of the usual size aside.
	maxHeld = 8 << 20
)

// A Declaration is a row that owns up to a break, which is then no longer
// counted as one. The ledger still does not pass: its check is incomplete.
type Declaration struct {
	Line, Row int64  // of the break
	Why       string // as the declarer gave it
	AtRow     int64  // of the declaration itself
}

// String returns the declaration as a report spells it.
func (d Declaration) String() string {
	return Break{d.Line, "declared break (" + d.Why + ")"}.String()
}

// MarshalText returns [Declaration.String].
func (d Declaration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// A claim is what a declaration row says about a line.
type claim struct {
	sum    [sha256.Size]byte
	why    string
	resume string // the chain that the next row follows, if the line is unchained
	atRow  int64
}

// A suspect is a line whose status depends on declarations yet to be read:
// a declarable break, or the first chained row after an unchained one, whose
// previous chain a declaration may replace.
type suspect struct {
	line, row int64
	sum       [sha256.Size]byte
	prev      string
	finding   finding
	inexact   bool
	opens     bool // the first of a run of unchained rows
	follows   bool // the row after such a run
	// A follower that does not link to prev either links to Genesis, or keeps
	// its chain and body to be tried against whatever is declared.
	linksToGenesis bool
	held           *heldRow
}

type heldRow struct{ chain, body string }

// declarations matches breaks with declarations in one pass.
type declarations struct {
	suspects []*suspect // by line
	claims   map[int64]claim
	open     bool  // the last suspect is unchained, and its follower is to come
	breaks   int64 // suspects that are breaks as they stand
	ahead    int   // claims about lines not read at the time
	held     int   // bytes
}

func (d *declarations) find(line int64) *suspect {
	i, ok := slices.BinarySearchFunc(d.suspects, line, func(s *suspect, line int64) int { return cmp.Compare(s.line, line) })
	if !ok {
		return nil
	}
	return d.suspects[i]
}

// add records the declaration in l, if it is one and can matter.
func (d *declarations) add(l *Line) {
	row := l.Value()
	line, ok := row.Get("orphan_line").Int()
	c := claim{why: row.Get("why").Text(), resume: Genesis, atRow: l.Row}
	if !ok || row.Get("op").Text() != declarationOp || !hasKeys(row, "orphan_sha256") || strings.TrimSpace(c.why) == "" {
		return
	}
	if line >= l.Number && d.ahead < maxDeclarable {
		d.ahead++
	} else if d.find(line) == nil {
		return
	}
	if sum, err := hex.DecodeString(row.Get("orphan_sha256").Text()); err == nil && len(sum) == len(c.sum) {
		copy(c.sum[:], sum)
	}
	if resume := row.Get("resume_prev"); resume.Kind() == canon.String {
		c.resume = resume.Text()
	}
	if s := d.find(line); s != nil && s.sum != c.sum {
		c.why, c.resume = "", "" // they will not be needed
	}
	if d.claims == nil {
		d.claims = map[int64]claim{}
	}
	d.claims[line] = c
}

// watch takes charge of l if it is a suspect, and reports whether it is.
func (d *declarations) watch(v *verifier, l *Line, e *entry, prev []byte) bool {
	wasOpen := d.open
	if e.finding.isChained() {
		d.open = false
	}
	follows := wasOpen && e.finding <= mismatch && !v.opts.Strict
	declarable := (e.finding == mismatch || e.finding == unchained) && v.breaks+d.breaks < maxDeclarable
	if !follows && !declarable {
		return false
	}
	s := &suspect{
		line: l.Number, row: l.Row, sum: sha256.Sum256(l.Text), finding: e.finding, inexact: e.inexact,
		opens: e.finding == unchained && !wasOpen, follows: follows,
	}
	if wasOpen {
		s.prev = d.suspects[len(d.suspects)-1].prev
	} else if s.opens {
		if len(prev) > chainSize && !d.hold(len(prev)) {
			return false
		}
		s.prev, d.open = string(prev), true
	}
	if follows && e.finding == mismatch {
		found := v.scratch().recheck(l.Text, []byte(Genesis))
		body := v.scratch().input[len(Genesis):]
		if s.linksToGenesis = found == linked; !s.linksToGenesis && d.hold(len(l.Chain)+len(body)) {
			s.held = &heldRow{string(l.Chain), string(body)}
		}
	}
	if e.finding != linked {
		d.breaks++
	}
	d.suspects = append(d.suspects, s)
	return true
}

func (d *declarations) hold(size int) bool {
	if d.held+size > maxHeld {
		return false
	}
	d.held += size
	return true
}

// linksTo reports whether a follower links to prev.
func (s *suspect) linksTo(prev string) bool {
	switch {
	case s.finding == linked:
		return prev == s.prev
	case s.held == nil:
		return s.linksToGenesis && prev == Genesis
	}
	chain := link([]byte(prev + s.held.body))
	return bytes.Equal(chain[:], []byte(s.held.chain))
}

// A ruling is a suspect's final status.
type ruling struct {
	status Status
	words  string
}

// rule gives each suspect its final status, and enters them in r.
func (d *declarations) rule(r *Report, strict bool) {
	var resume *string // what a declaration put in place of the previous chain
	for _, s := range d.suspects {
		found := s.finding
		if s.follows && resume != nil {
			if found = mismatch; s.linksTo(*resume) {
				found = linked
			}
		}
		if s.opens {
			resume = nil
		}
		result := ruling{Broken, findingWords[found]}
		c, claimed := d.claims[s.line]
		switch {
		case found == linked && s.inexact:
			result.status = Inexact
		case found == linked:
			result.status = Intact
		case claimed && c.sum != s.sum:
			result.words += "; a declaration names this line, but the line has changed since"
		case claimed:
			r.Declared = append(r.Declared, Declaration{s.line, s.row, c.why, c.atRow})
			if !strict {
				result = ruling{Declared, c.why}
				if found == unchained {
					resume = new(c.resume)
				}
			}
		}
		r.enter(s.line, result, claimed || found != s.finding)
	}
}
