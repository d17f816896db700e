package pin

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A Fit is how a tape stands against a [Claim].
type Fit string

// The fits.
const (
	Unchecked   Fit = "could_not_look" // the tape is broken or cannot be read
	Short       Fit = "short"          // the tape has fewer rows
	HeadDiffers Fit = "head_differs"
	Agrees      Fit = "agrees"
)

// Against holds p against a tape without breaks, whose report kept row p.Rows.
func (p Claim) Against(r *ledger.Report) Fit {
	switch chain, _ := r.ChainAt(p.Rows); {
	case r.Rows < p.Rows:
		return Short
	case p.Rows > 0 && !strings.EqualFold(chain, p.Chain):
		return HeadDiffers
	}
	return Agrees
}

// Narrow returns those of tapes that a pin is held against when it may be for
// any. It drops a tape that would be accused by what may be another's pin: it is
// the other's if that agrees with it, and may be if that cannot be checked.
func Narrow[T any](tapes []T, fit func(T) Fit) []T {
	for _, wanted := range []Fit{Agrees, Unchecked} {
		if some := slices.DeleteFunc(slices.Clone(tapes), func(t T) bool { return fit(t) != wanted }); len(some) > 0 {
			return some
		}
	}
	return tapes
}
