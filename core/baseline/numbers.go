package baseline

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// numbers yields each number in text, as it is written, after its offset.
func numbers(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		next, free := 0, true
		for i, r := range text {
			if i >= next && free && (r == '-' || r == '+' || unicode.IsDigit(r)) {
				if next = i + numberLength(text[i:]); next > i && !yield(i, text[i:next]) {
					return
				}
			}
			free = !inToken(r)
		}
	}
}

func inToken(r rune) bool { return r == '.' || isWord(r) }

// numberLength returns the length of the longest number that s starts with and
// that is not the head of a token with more digits, such as 1.2.3; or 0.
func numberLength(s string) int {
	end, count := digits(s, sign(s, 0))
	if count == 0 {
		return 0
	}
	ends := []int{end}
	for count <= 3 && first(s[end:]) == ',' {
		group, size := digits(s, end+1)
		if size != 3 {
			break
		}
		end, ends = group, append(ends, group)
	}
	if first(s[end:]) == '.' {
		if fraction, size := digits(s, end+1); size > 0 {
			end, ends = fraction, append(ends, fraction)
		}
	}
	if first(s[end:])|0x20 == 'e' {
		if exponent, size := digits(s, sign(s, end+1)); size > 0 {
			ends = append(ends, exponent)
		}
	}
	for _, end := range slices.Backward(ends) {
		rest := strings.TrimLeftFunc(s[end:], func(r rune) bool { return inToken(r) && !unicode.IsDigit(r) })
		if !unicode.IsDigit(first(rest)) {
			return end
		}
	}
	return 0
}

// sign returns the offset past the sign, if there is one, at s[at].
func sign(s string, at int) int {
	if r := first(s[at:]); r == '-' || r == '+' {
		return at + 1
	}
	return at
}

// digits returns the end and the number of the digits from s[at] on.
func digits(s string, at int) (end, count int) {
	end = len(s) - len(strings.TrimLeftFunc(s[at:], unicode.IsDigit))
	return end, utf8.RuneCountInString(s[at:end])
}

// valueOf returns what a number from [numbers] stands for, in any script.
func valueOf(number string) float64 {
	n, _ := strconv.ParseFloat(strings.Map(func(r rune) rune { // one out of range is infinite, and matches nothing
		if r == ',' {
			return -1
		} else if r < utf8.RuneSelf {
			return r
		}
		zero := r // Unicode keeps each script's digits together, from 0 to 9
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, number), 64)
	return n
}
