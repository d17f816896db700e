package meter

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"regexp"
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

// secretShape finds a secret that no letter or digit leads into, as in "team_",
// and the rest of its word.
var secretShape = regexp.MustCompile(`(?:^|[^A-Za-z0-9])` + secretPrefix + `([\w-]{32})([\w-]*)`)

// HoldsSecret reports whether a part of text has the shape of a secret. Where more
// is joined to its end, it must also mix both cases, as long names seldom do.
func HoldsSecret(text string) bool {
	if !strings.Contains(text, secretPrefix) {
		return false
	}
	for _, match := range secretShape.FindAllStringSubmatch(text, -1) {
		random, rest := match[1], match[2]
		if rest == "" || random != strings.ToLower(random) && random != strings.ToUpper(random) {
			return true
		}
	}
	return false
}
