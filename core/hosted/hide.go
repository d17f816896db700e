package hosted

import (
	"encoding/json"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/direct"
)

// hider returns a function that takes a witness key out of text.
func hider(key string) func(string) string { return direct.Hider(key, "wk_") }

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
