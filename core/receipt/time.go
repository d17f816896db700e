package receipt

import (
	"fmt"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// ParseTime returns a time in UTC, to the second, as receipts spell it. It takes
// ISO 8601 with a zone. Anything less could mean several moments.
func ParseTime(text string) (string, error) {
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	spelled = strings.Replace(strings.ReplaceAll(spelled, " ", ""), "UTC", "Z", 1)
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse("2006-01-02T"+clock+zone, spelled); err == nil {
				return t.UTC().Format(ledger.TimeLayout), nil
			}
		}
	}
	return "", fmt.Errorf("the time %.60q needs the year first, a clock time and a zone; write it as 2026-01-31T09:30:00Z or 2026-01-31 10:30+01:00", text)
}
