package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
)

// Digest returns the self-describing digest of a JSON text's value: the same
// for any spacing, key order or escaping. It fails for a text that has no one
// finite, well-formed value.
func Digest(text []byte) (string, error) {
	d, err := Parse(text)
	if err != nil {
		return "", err
	}
	if err := d.Refuse(InvalidUTF8 | DuplicateKey | LoneSurrogate | NonFinite); err != nil {
		return "", err
	}
	return DigestCanonical(Form{Compact: true}.Append(nil, d.Root())), nil
}

// DigestCanonical is [Digest] for text, in parts, that is in the compact
// canonical form already.
func DigestCanonical(parts ...[]byte) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
	}
	return CanonicalDigestOf(h)
}

// CanonicalDigestOf is [DigestCanonical] for the text that was written to a SHA-256.
func CanonicalDigestOf(h hash.Hash) string { return digest("json-c14n", h) }

// DigestBytes returns the self-describing digest of raw bytes.
func DigestBytes(data []byte) string {
	h := sha256.New()
	h.Write(data)
	return RawDigestOf(h)
}

// RawDigestOf is [DigestBytes] for the bytes that were written to a SHA-256.
func RawDigestOf(h hash.Hash) string { return digest("raw-bytes", h) }

func digest(recipe string, h hash.Hash) string {
	return "sha256:" + recipe + ":v1:" + hex.EncodeToString(h.Sum(nil))
}
