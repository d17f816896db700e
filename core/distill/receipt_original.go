package distill

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// An Original is an input that receipts are checked against.
type Original struct {
	input []byte
	query string
	// digests are those that a receipt of it can have. respelled are those of its
	// text with a byte-order mark, with LF and with CRLF.
	digests, respelled func() []string
}

// NewOriginal prepares input for any number of checks. query is needed only for
// text that the Python release cut with one, as its receipts do not say which
// sentences were kept. It fails for input that is not UTF-8, or is too large.
func NewOriginal(input []byte, query string) (*Original, error) {
	text, err := admit(input)
	if err != nil {
		return nil, err
	}
	return &Original{
		input: input, query: query,
		digests: sync.OnceValue(func() []string {
			if value, _, err := measureContent(text); err == nil {
				return []string{canon.DigestBytes(text), value.Digest}
			}
			return []string{canon.DigestBytes(text)}
		}),
		respelled: sync.OnceValue(func() (digests []string) {
			lf := bytes.ReplaceAll(text, []byte("\r\n"), newline)
			for _, spelled := range [][]byte{text, lf, bytes.ReplaceAll(lf, newline, []byte("\r\n"))} {
				digests = append(digests, canon.DigestBytes(spelled), canon.DigestBytes(append([]byte("\ufeff"), spelled...)))
			}
			return digests
		}),
	}, nil
}

// named reports whether digest is the original's, however it was saved.
func (o *Original) named(digest string) bool {
	return slices.Contains(o.digests(), digest) || slices.Contains(o.respelled(), digest)
}

func (o *Original) check(r *Receipt, name string) Check {
	text, _ := admit(o.input)
	value := original{receipt: r, text: text}
	if !value.find() {
		if slices.Contains(o.respelled(), r.Full.Digest) && !slices.Contains(o.digests(), r.Full.Digest) {
			return unchecked(ScopeStructural, name, verdict.ReasonBounded,
				"the receipt is of this text with other line ends, or with a byte-order mark; give the text as it was cut")
		}
		return falseReceipt(verdict.Altered, ScopeOriginal, "the receipt is not of this original: full differs")
	}
	doubt := value.locate(o.query)
	_, bad, err := Recount(o.input, r)
	leaves := false
	if err == nil && len(bad) == 0 {
		for content := range value.rebuilt(&doubt) {
			if m, _, err := measureContent(content); err == nil && m == r.Distilled {
				leaves = true
				break
			}
		}
	}
	switch {
	case leaves || doubt != "" && o.reproduces(r):
		return Check{Verdict: verdict.Verified, OK: new(true), Scope: ScopeFull, Notes: []string{}}
	case doubt != "":
		return unchecked(ScopeOriginal, name, verdict.ReasonBounded, "the receipt is of this original, but "+doubt)
	case len(bad) > 0:
		return falseReceipt(verdict.Altered, ScopeFull, fmt.Sprintf("drops[%d] is not what the original has at its path", bad[0]))
	}
	return falseReceipt(verdict.Altered, ScopeFull, "the drops do not leave the content that the receipt names: one is missing, or the content was changed")
}

// reproduces reports whether cutting the input again makes the cuts that r lists.
func (o *Original) reproduces(r *Receipt) bool {
	for _, hint := range []Strategy{"", r.Strategy} {
		for _, fill := range []bool{false, true} {
			again, err := Distill(o.input, Options{Budget: r.Budget, Query: o.query, Hint: hint, Fill: fill})
			if err == nil && again.Receipt.Full == r.Full && again.Receipt.Distilled == r.Distilled && reflect.DeepEqual(again.Receipt.Drops, r.Drops) {
				return true
			}
		}
	}
	return false
}
