// Package when reads times as rows and people spell them.
package when

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// layouts are the spellings of a time, each with the span that it names.
// Those with seconds also take a fraction.
var layouts = []struct {
	layout string
	span   time.Duration
}{
	{time.RFC3339, time.Second},
	{"2006-01-02T15:04:05", time.Second},
	{"2006-01-02T15:04:05Z0700", time.Second},
	{"2006-01-02T15:04Z07:00", time.Minute},
	{"2006-01-02T15:04", time.Minute},
	{time.DateOnly, 24 * time.Hour},
}

// Parse reads ISO 8601 text, as UTC if it has no offset. span is how long the
// time that it names lasts: a day for a date, a minute if it has no seconds.
func Parse(text string) (start time.Time, span time.Duration, ok bool) {
	text = strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1))
	for _, l := range layouts {
		if t, err := time.Parse(l.layout, text); err == nil {
			if strings.ContainsAny(text, ".,") {
				return t, time.Nanosecond, true
			}
			return t, l.span, true
		}
	}
	return time.Time{}, 0, false
}

// Of reads a row's ts: ISO 8601 text, or Unix seconds or milliseconds.
func Of(ts canon.Value) (time.Time, bool) {
	if ts.Kind() != canon.Number {
		t, _, ok := Parse(ts.Text())
		return t, ok
	}
	// As seconds this is past the year 5000; as milliseconds it is 1973.
	const milliseconds = 1e11
	n, err := strconv.ParseFloat(string(ts.Raw()), 64)
	if n >= milliseconds {
		n /= 1000
	}
	if err != nil || !(n >= 0 && n < milliseconds) {
		return time.Time{}, false
	}
	return time.UnixMicro(int64(math.Round(n * 1e6))), true
}
