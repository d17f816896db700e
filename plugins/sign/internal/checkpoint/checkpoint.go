// Package checkpoint reads and writes C2SP checkpoints: signed notes that state
// the size and root of a tree.
package checkpoint

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// MaxSize is the longest note that is read, in bytes.
const MaxSize = 1 << 20

// maxRows keeps tlog's node numbers, which are twice the size, inside an int64.
const maxRows = 1 << 61

// ErrUnsigned and ErrForged are the ways in which a key does not vouch for a note.
var (
	ErrUnsigned = errors.New("it has no signature on the checkpoint")
	ErrForged   = errors.New("its signature does not fit the checkpoint")
)

// A Checkpoint is what a note claims. Only [Checkpoint.SignedBy] says who stands behind it.
type Checkpoint struct {
	Origin     string
	Size       int64
	Root       tlog.Hash
	Signatures []note.Signature

	text string
}

// Sign returns the checkpoint of a tree, whose origin is the key's name.
func Sign(key note.Signer, size int64, root tlog.Hash) (*Checkpoint, error) {
	signed, err := note.Sign(&note.Note{Text: fmt.Sprintf("%s\n%d\n%v\n", key.Name(), size, root)}, key)
	if err != nil {
		return nil, err
	}
	return Parse(signed)
}

// Parse reads a signed note, and checks no signature.
func Parse(signed []byte) (*Checkpoint, error) {
	_, err := note.Open(signed, nil)
	opened, ok := errors.AsType[*note.UnverifiedNoteError](err)
	if !ok {
		return nil, errors.New("it is not a signed note: text, an empty line, and up to 100 signature lines")
	}
	c := &Checkpoint{text: opened.Note.Text, Signatures: opened.Note.UnverifiedSigs}
	lines := strings.SplitN(c.text, "\n", 4)
	if len(lines) < 4 || lines[0] == "" {
		return nil, errors.New("the note lacks a checkpoint's three lines: origin, size and root")
	}
	c.Origin = lines[0]
	if c.Size, ok = ParseCount(lines[1]); !ok {
		return nil, errors.New("the checkpoint's second line is not a size")
	}
	if c.Root, ok = ParseHash(lines[2]); !ok {
		return nil, errors.New("the checkpoint's third line is not a hash")
	}
	return c, nil
}

// ParseCount reads a decimal with no sign or leading zero.
func ParseCount(text string) (n int64, ok bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && 0 <= n && n <= maxRows && strconv.FormatInt(n, 10) == text
}

// ParseHash reads a hash in its one base64 spelling.
func ParseHash(text string) (hash tlog.Hash, ok bool) {
	hash, err := tlog.ParseHash(text)
	return hash, err == nil && hash.String() == text
}

// Bytes returns the signed note.
func (c *Checkpoint) Bytes() []byte {
	signed := []byte(c.text + "\n")
	for _, s := range c.Signatures {
		signed = fmt.Appendf(signed, "— %s %s\n", s.Name, s.Base64)
	}
	return signed
}

// SignedBy returns the signature of key. The error is [ErrUnsigned] or [ErrForged].
func (c *Checkpoint) SignedBy(key note.Verifier) (note.Signature, error) {
	const keyID = 4
	found, err := note.Signature{}, ErrUnsigned
	for _, s := range c.Signatures {
		if s.Name != key.Name() || s.Hash != key.KeyHash() {
			continue
		}
		raw, bad := base64.StdEncoding.Strict().DecodeString(s.Base64)
		if bad != nil || !key.Verify([]byte(c.text), raw[keyID:]) {
			return note.Signature{}, ErrForged
		}
		found, err = s, nil
	}
	return found, err
}

// Add adds a signature, unless its key has one there.
func (c *Checkpoint) Add(s note.Signature) {
	if !slices.ContainsFunc(c.Signatures, func(have note.Signature) bool { return have.Name == s.Name && have.Hash == s.Hash }) {
		c.Signatures = append(c.Signatures, s)
	}
}

// Cosigned reports whether the note has a signature in another name than its origin's.
func (c *Checkpoint) Cosigned() bool {
	return slices.ContainsFunc(c.Signatures, func(s note.Signature) bool { return s.Name != c.Origin })
}

// Merge adds the signatures of another note, if it has the same text and the
// result stays within the 100 that readers accept.
func (c *Checkpoint) Merge(other *Checkpoint) {
	for _, s := range other.Signatures {
		if other.text == c.text && len(c.Signatures) < 100 {
			c.Add(s)
		}
	}
}
