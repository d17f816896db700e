package direct

import (
	"net/url"
	"regexp"
	"strings"
)

// Hidden stands where a secret was.
const Hidden = "<redacted>"

// FitsHeader reports whether a secret is all visible ASCII, as keys and tokens are.
func FitsHeader(secret string) bool {
	return !strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' })
}

// Hider returns a function that takes a secret out of text: in any letter case,
// percent-encoded, or without the prefix that all secrets of its kind have.
func Hider(secret, prefix string) func(string) string {
	if secret == "" {
		return func(text string) string { return text }
	}
	const distinctive = 8 // a shorter secret turns up inside ordinary words
	pattern := regexp.QuoteMeta(secret) + "|" + regexp.QuoteMeta(url.QueryEscape(secret))
	if rest := strings.TrimPrefix(secret, prefix); len(rest) >= distinctive {
		pattern += "|" + regexp.QuoteMeta(rest)
	} else if len(secret) < distinctive && regexp.MustCompile(`^\w(.*\w)?$`).MatchString(secret) {
		pattern = `\b(` + pattern + `)\b`
	}
	spellings := regexp.MustCompile("(?i)" + pattern)
	return func(text string) string { return spellings.ReplaceAllLiteralString(text, Hidden) }
}
