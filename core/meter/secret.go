package meter

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
)

const (
	secretPrefix = "am_"
	secretBytes  = 24
	idLength     = 12
	shortestID   = 6
)

func newSecret() string {
	random := make([]byte, secretBytes)
	rand.Read(random)
	return secretPrefix + base64.RawURLEncoding.EncodeToString(random)
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// idOf returns the short name of a hash.
func idOf(hash string) string {
	if HoldsSecret(hash) { // pasted into the keys file in place of its hash
		return "(a secret)"
	}
	return strings.ToValidUTF8(hash[:min(len(hash), idLength)], "")
}

// HoldsSecret reports whether a word of text has the shape of a secret.
func HoldsSecret(text string) bool {
	if !strings.Contains(text, secretPrefix) {
		return false
	}
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !strings.ContainsRune(alphabet, r) }) {
		if random, ok := strings.CutPrefix(word, secretPrefix); ok && len(random) == base64.RawURLEncoding.EncodedLen(secretBytes) {
			return true
		}
	}
	return false
}
