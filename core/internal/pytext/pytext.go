// Package pytext classes characters as the Python release does.
package pytext

import "unicode"

// IsSpace is [unicode.IsSpace], and the four ASCII separators.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }
