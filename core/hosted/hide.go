package hosted

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const hidden = "<redacted>"

// hider returns a function that takes a key out of text: in any letter case,
// percent-encoded, or without the prefix that all keys have.
func hider(key string) func(string) string {
	if key == "" {
		return func(text string) string { return text }
	}
	const distinctive = 8 // a shorter key turns up inside ordinary words
	pattern := regexp.QuoteMeta(key) + "|" + regexp.QuoteMeta(url.QueryEscape(key))
	if secret := strings.TrimPrefix(key, "wk_"); len(secret) >= distinctive {
		pattern += "|" + regexp.QuoteMeta(secret)
	} else if len(key) < distinctive && regexp.MustCompile(`^\w(.*\w)?$`).MatchString(key) {
		pattern = `\b(` + pattern + `)\b`
	}
	spellings := regexp.MustCompile("(?i)" + pattern)
	return func(text string) string { return spellings.ReplaceAllLiteralString(text, hidden) }
}

// appendHidden appends v as strict JSON, with hide applied to the decoded text
// of every name and value, so that no escape gets a key past it.
func appendHidden(dst []byte, v canon.Value, hide func(string) string) []byte {
	appendText := func(text string) { dst = canon.AppendString(dst, hide(strings.ToValidUTF8(text, "\uFFFD"))) }
	start := len(dst) + 1
	separate := func() {
		if len(dst) > start {
			dst = append(dst, ',')
		}
	}
	switch raw := v.Raw(); {
	case v.Kind() == canon.Object:
		dst = append(dst, '{')
		for name, member := range v.Members() {
			separate()
			appendText(name)
			dst = appendHidden(append(dst, ':'), member, hide)
		}
		return append(dst, '}')
	case v.Kind() == canon.Array:
		dst = append(dst, '[')
		for item := range v.Items() {
			separate()
			dst = appendHidden(dst, item, hide)
		}
		return append(dst, ']')
	case v.Kind() == canon.String:
		appendText(v.Text())
	case !json.Valid(raw) || hide(string(raw)) != string(raw):
		appendText(string(raw))
	default:
		dst = append(dst, raw...)
	}
	return dst
}
