package syntax

import "time"

// Parse returns the root of text, or no node if the parser would not finish.
func (g *Grammar) Parse(text string) Node {
	return g.parse(text, time.Second+time.Duration(len(text))*3*time.Microsecond)
}
