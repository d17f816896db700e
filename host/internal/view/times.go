package view

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/when"
)

const day = 24 * time.Hour

// parseBound reads a time, or an age before now.
func parseBound(text string, now time.Time) (start time.Time, span time.Duration, err error) {
	if start, span, ok := when.Parse(text); ok {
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
