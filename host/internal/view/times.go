package view

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const day = 24 * time.Hour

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
	{time.DateOnly, day},
}

func parseTime(text string) (start time.Time, span time.Duration, ok bool) {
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

// parseBound reads a time, or an age before now.
func parseBound(text string, now time.Time) (start time.Time, span time.Duration, err error) {
	if start, span, ok := parseTime(text); ok {
		return start, span, nil
	}
	if count, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.Add(-time.Duration(days) * day), time.Nanosecond, nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), time.Nanosecond, nil
	}
	return time.Time{}, 0, errors.New("give a time such as 2026-03-01 or 2026-03-01T10:00:00Z, or an age such as 2h or 7d")
}

// rowTime reads a row's ts: ISO 8601 text, or Unix seconds or milliseconds.
func rowTime(ts canon.Value) (time.Time, bool) {
	if ts.Kind() != canon.Number {
		t, _, ok := parseTime(ts.Text())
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
