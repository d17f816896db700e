package canon

import (
	"errors"
	"fmt"
)

// Flaws is a set of things that make well-formed JSON unsafe to hash.
type Flaws uint8

const (
	// InvalidUTF8 marks a string whose bytes are not UTF-8.
	InvalidUTF8 Flaws = 1 << iota
	// DuplicateKey marks an object that has the same decoded key twice.
	DuplicateKey
	// LoneSurrogate marks an escape that is half of a surrogate pair.
	LoneSurrogate
	// NonFinite marks NaN, Infinity, -Infinity, or a float that overflows.
	NonFinite
	// InexactNumber marks a float whose decimal value is not that of its
	// canonical form, so that a hash does not cover all its digits.
	InexactNumber
	// LossyNumber marks an inexact float that cannot be a mere spelling of a
	// float64: it overflows, underflows or has over 17 significant digits.
	LossyNumber
)

// Flaws returns the document's flaws. A text that did not parse has none.
func (d *Doc) Flaws() Flaws { return d.flaws }

// RepeatedKey returns the key behind the [DuplicateKey] flaw.
func (d *Doc) RepeatedKey() string {
	if d.flaws&DuplicateKey == 0 {
		return ""
	}
	return string(d.key(d.duplicate, 0))
}

// Refuse returns an error that names the cause and the fix if the document
// has any of the given flaws, [InexactNumber] aside.
func (d *Doc) Refuse(flaws Flaws) error {
	switch found := d.flaws & flaws; {
	case found&InvalidUTF8 != 0:
		return errors.New("a string is not valid UTF-8; convert the text, or encode binary data as base64")
	case found&DuplicateKey != 0:
		return fmt.Errorf("duplicate key %.80q; give each key once", d.RepeatedKey())
	case found&LoneSurrogate != 0:
		return errors.New(`a string holds a lone surrogate (\ud800 to \udfff); complete the pair, or quote its backslash`)
	case found&LossyNumber != 0:
		return fmt.Errorf("the number %.80s does not fit a float64; quote it to keep it as a string", d.src[d.lossy[0]:d.lossy[1]])
	case found&NonFinite != 0:
		return errors.New("JSON has no NaN or Infinity; quote it to keep it as a string")
	}
	return nil
}
