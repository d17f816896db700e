package deal

import (
	"strconv"
	"strings"
	"time"
)

// parseTime reads ISO 8601. No zone means UTC, and a bare date its first moment.
func parseTime(text string) (time.Time, bool) {
	date, clock, timed := strings.Cut(strings.ToUpper(strings.Replace(strings.TrimSpace(text), " ", "T", 1)), "T")
	day, ok := parseDate(date)
	if !ok || !timed {
		return day, ok
	}
	for _, layout := range []string{"15:04:05", "15:04", "150405", "1504", "15"} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+"T"+layout+zone, day.Format(time.DateOnly)+"T"+clock); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}

func parseDate(text string) (time.Time, bool) {
	if year, rest, found := strings.Cut(strings.ReplaceAll(text, "-", ""), "W"); found {
		return parseWeekDate(year, rest)
	}
	for _, layout := range []string{time.DateOnly, "20060102", "2006-002"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// parseWeekDate takes two digits of a week, and perhaps one of a day.
func parseWeekDate(year, rest string) (time.Time, bool) {
	if len(rest) == 2 {
		rest += "1"
	}
	fourth, err := time.Parse("20060102", year+"0104") // is always in week 1
	n, _ := strconv.Atoi(rest)
	week, day := n/10, n%10
	t := fourth.AddDate(0, 0, 7*(week-1)+day-1-(int(fourth.Weekday())+6)%7)
	_, lands := t.ISOWeek()
	return t, err == nil && len(rest) == 3 && day > 0 && lands == week
}
