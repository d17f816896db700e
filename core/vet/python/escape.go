package python

import (
	"strconv"
	"strings"
	"unicode"
)

// unescape decodes the escapes of a string or bytes literal. Like Python, it keeps
// a backslash that starts none. A surrogate becomes U+FFFD.
func unescape(text string, bytes bool) (decoded string, ok bool) {
	if strings.IndexByte(text, '\\') < 0 {
		return text, true
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String(), true
		}
		r, size := escape(after, bytes)
		switch {
		case size < 0:
			return "", false
		case r < 0:
		case bytes:
			out.WriteByte(byte(r))
		default:
			out.WriteRune(r)
		}
		text = after[size:]
	}
}

// escape reads what follows a backslash. The rune is negative if it stands for
// nothing, and the size if it is invalid.
func escape(s string, bytes bool) (r rune, size int) {
	if s == "" {
		return '\\', 0
	}
	if i := strings.IndexByte(`ntr\'"abfv`, s[0]); i >= 0 {
		return rune("\n\t\r\\'\"\a\b\f\v"[i]), 1
	}
	switch c := s[0]; {
	case c == '\n':
		return -1, 1
	case digitValue(c) < 8:
		for ; size < min(3, len(s)) && digitValue(s[size]) < 8; size++ {
			r = r*8 + rune(s[size]-'0')
		}
		return r, size
	case c == 'x':
		return hexEscape(s, 2)
	case bytes:
	case c == 'u':
		return hexEscape(s, 4)
	case c == 'U':
		return hexEscape(s, 8)
	case c == 'N':
		if name, size := characterName(s[1:]); size > 0 {
			return namedCharacter(strings.ToUpper(name)), 1 + size
		}
		return 0, -1
	}
	return '\\', 0
}

func hexEscape(s string, digits int) (r rune, size int) {
	if len(s) <= digits {
		return 0, -1
	}
	n, err := strconv.ParseUint(s[1:1+digits], 16, 32)
	if err != nil || n > unicode.MaxRune {
		return 0, -1
	}
	return rune(n), 1 + digits
}

// characterName reads the "{NAME}" that s starts with. The size is 0 if there is none.
func characterName(s string) (name string, size int) {
	if !strings.HasPrefix(s, "{") {
		return "", 0
	}
	i := 1
	for i < len(s) && (wordBytes[s[i]] || s[i] == ' ' || s[i] == '-') {
		i++
	}
	if i == 1 || i == len(s) || s[i] != '}' {
		return "", 0
	}
	return s[1:i], i + 1
}
