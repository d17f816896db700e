package seam

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Undigestible starts what stands in for the digest of a value that has none.
const Undigestible = "undigestible:"

const (
	notFinite  = Undigestible + "ValueError"
	notUnicode = Undigestible + "UnicodeEncodeError"
)

// Parse reads a payload into doc as the program that receives it is likely to:
// of repeated keys the last wins, and there is no limit on nesting. What is too
// deep for a ledger reads as NaN, so that a value holding it has no digest.
func Parse(doc *canon.Doc, text []byte) error {
	return cmp.Or(parse(doc, text), doc.Refuse(canon.InvalidUTF8))
}

func parse(doc *canon.Doc, text []byte) error {
	err := doc.Parse(text)
	if errors.Is(err, canon.ErrTooDeep) {
		err = doc.Parse(canon.Prune(text, "NaN"))
	}
	doc.DropRepeats()
	return err
}

// notText are the flaws that leave a string with no UTF-8 form.
const notText = canon.LoneSurrogate | canon.InvalidUTF8

// holds reports whether v itself, and not just its document, has one of flaws.
func holds(v canon.Value, flaws canon.Flaws) bool {
	if v.Flaws()&flaws == 0 {
		return false
	}
	alone, err := canon.Parse(v.Raw())
	return err != nil || alone.Flaws()&flaws != 0
}

var compact = canon.Form{Compact: true}

// Digest returns the json-c14n digest of part of a document from [Parse], or a
// word that starts with [Undigestible]. An absent value counts as null.
func Digest(v canon.Value) string { return encode(v, "null").digest("", "") }

// ArgsDigest is [Digest] for a call's arguments: absent or null, they count as {}.
func ArgsDigest(v canon.Value) string { return encode(v, "{}").digest("", "") }

// TextDigest is [Digest] for a string.
func TextDigest(text string) string { return encodeText(canon.AppendString(nil, text)).digest("", "") }

// TextsDigest is [Digest] for an array of strings.
func TextsDigest(texts []string) string {
	return encodeText(append(appendTexts(nil, texts), ']')).digest("", "")
}

// An encoded is a value in the form that is hashed, or why it has none. A
// payload is encoded once for both the ledger's digest and the tape's.
type encoded struct {
	text  []byte
	fault string
}

func encode(v canon.Value, ifNull string) encoded {
	switch {
	case v.Unset():
		return encoded{text: []byte(ifNull)}
	case holds(v, canon.NonFinite):
		return encoded{fault: notFinite}
	}
	text := compact.Append(make([]byte, 0, len(v.Raw())), v)
	if v.Flaws()&notText != 0 {
		return encodeText(text)
	}
	return encoded{text: text}
}

func encodeText(text []byte) encoded {
	if !utf8.Valid(text) {
		return encoded{fault: notUnicode}
	}
	return encoded{text: text}
}

// digest returns that of the value with canonical text around it.
func (e encoded) digest(before, after string) string {
	if e.fault != "" {
		return e.fault
	}
	return canon.DigestCanonical([]byte(before), e.text, []byte(after))
}

// requestDigest returns that of {"name": name, "arguments": args}.
func requestDigest(name, args encoded) string {
	if name.fault != "" && args.fault != notFinite {
		return name.fault
	}
	return args.digest(`{"arguments":`, `,"name":`+string(name.text)+"}")
}

// IsDigest reports whether s is a digest, and not a stand-in for one.
func IsDigest(s string) bool { return !strings.HasPrefix(s, Undigestible) }
