package verdict

import "fmt"

// Counts sums up many checks. There is deliberately no rate: one would hide
// the difference between a fault and something that was never checked.
type Counts struct {
	Verified     int `json:"verified"`
	Broken       int `json:"broken"`
	CouldNotLook int `json:"could_not_look"`
}

// Add counts one verdict, by its exit code.
func (c *Counts) Add(v Verdict) {
	switch v.ExitCode() {
	case ExitOK:
		c.Verified++
	case ExitFinding:
		c.Broken++
	default:
		c.CouldNotLook++
	}
}

// Worst returns the verdict on the whole set. An empty set is [CouldNotLook].
func (c Counts) Worst() Verdict {
	switch {
	case c.Broken > 0:
		return Broken
	case c.CouldNotLook > 0 || c.Verified == 0:
		return CouldNotLook
	}
	return Verified
}

// Summary returns the three counts on one line. noun is the singular name of
// what was checked.
func (c Counts) Summary(noun string) string {
	total := c.Verified + c.Broken + c.CouldNotLook
	if total != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s: %d %v, %d %v, %d %v",
		total, noun, c.Verified, Verified, c.Broken, Broken, c.CouldNotLook, CouldNotLook)
}
