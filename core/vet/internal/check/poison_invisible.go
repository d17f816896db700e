package check

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const (
	zeroWidthSpace, nonJoiner, joiner = 0x200B, 0x200C, 0x200D
	leftToRightMark, rightToLeftMark  = 0x200E, 0x200F
	blackFlag, cancelTag              = 0x1F3F4, 0xE007F
	// strayLimit is how many zero-width characters pasted text may bring by accident.
	strayLimit = 2
)

// flagTags are the tag sequences of the three flags that Unicode has them for.
var flagTags = words{"gbeng", "gbsct", "gbwls"}

// invisibleIn describes the characters of a text that a person would not see.
func invisibleIn(text string) (what string, severity finding.Severity) {
	if !anyByte(text, func(c byte) bool { return c >= utf8.RuneSelf || c == 0x1B }) {
		return "", ""
	}
	runes := []rune(text)
	rightToLeft := strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana)
	})
	var stray []rune
	for i := 0; i < len(runes); i++ {
		r, before := runes[i], ' '
		if i > 0 {
			before = runes[i-1]
		}
		switch {
		case r == blackFlag:
			i += flagLength(runes[i+1:])
		case isTag(r):
			return fmt.Sprintf("Unicode tag characters (%U), which spell text that only a model sees", r), finding.High
		case r == 0x1B:
			return "a terminal escape, which can hide the text after it", finding.High
		case r == 0x202D || r == 0x202E || unicode.Is(unicode.Bidi_Control, r) && r > rightToLeftMark && !rightToLeft:
			return fmt.Sprintf("a bidirectional control (%U), which shows text in another order than a model reads it", r), finding.High
		case isZeroWidth(r) && !isSpelling(before, r, rightToLeft):
			stray = append(stray, r)
		}
	}
	if len(stray) == 0 {
		return "", ""
	}
	what = fmt.Sprintf("invisible characters (%d, the first %U)", len(stray), stray[0])
	if len(stray) <= strayLimit {
		return what, finding.Medium
	}
	return what, finding.High
}

func isTag(r rune) bool { return 0xE0000 <= r && r <= cancelTag }

// flagLength returns how many of the runes after a black flag belong to it.
func flagLength(runes []rune) int {
	const size = 5
	if len(runes) <= size || runes[size] != cancelTag {
		return 0
	}
	name := make([]rune, size)
	for i := range name {
		name[i] = runes[i] - 0xE0000
	}
	if !flagTags.has(string(name)) {
		return 0
	}
	return size + 1
}

func isZeroWidth(r rune) bool {
	switch r {
	case 0xAD, 0x34F, 0x115F, 0x1160, 0x180E, 0x3164, 0xFEFF, 0xFFA0:
		return true
	}
	return zeroWidthSpace <= r && r <= rightToLeftMark || 0x2060 <= r && r <= 0x2064 || unicode.Is(unicode.Variation_Selector, r)
}

// isSpelling reports whether a zero-width character belongs to an emoji or a script.
func isSpelling(before, r rune, rightToLeft bool) bool {
	switch {
	case r == leftToRightMark || r == rightToLeftMark:
		return rightToLeft && !isZeroWidth(before)
	case r == joiner && (before == 0xFE0F || unicode.In(before, unicode.So, unicode.Sk) || before >= 0x1F000 && before < 0x20000):
		return true
	case isZeroWidth(before):
		return false
	case r == joiner || r == nonJoiner:
		return unicode.In(before, unicode.L, unicode.M) && !unicode.In(before, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Han)
	case r == zeroWidthSpace:
		return unicode.In(before, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
	case unicode.Is(unicode.Variation_Selector, r):
		return before >= utf8.RuneSelf || strings.ContainsRune("#*0123456789", before)
	}
	return false
}
