package canon

import (
	"crypto/sha256"
	"encoding/hex"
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
	return digest("json-c14n", Form{Compact: true}.Append(nil, d.Root())), nil
}

// DigestBytes returns the self-describing digest of raw bytes.
func DigestBytes(data []byte) string { return digest("raw-bytes", data) }

func digest(recipe string, data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + recipe + ":v1:" + hex.EncodeToString(sum[:])
}
