package python

import "strings"

// A quoting is how a string literal opens.
type quoting struct {
	mark       string // one quote or three
	body       int    // where the text starts
	raw, bytes bool
	template   byte // 'f', 't' or 0
}

func isStringPrefix(word string) bool {
	if len(word) > 2 {
		return false
	}
	switch strings.ToLower(word) {
	case "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

// quoting describes the string that the token starts.
func (l *lexer) quoting() (q quoting) {
	i := l.start
	for ; wordBytes[l.src[i]]; i++ {
		switch c := l.src[i] | 0x20; c {
		case 'r':
			q.raw = true
		case 'b':
			q.bytes = true
		case 'f', 't':
			q.template = c
		}
	}
	q.body = i + 1
	if c := l.src[i]; l.src[i+1] == c && l.src[i+2] == c {
		q.body = i + 3
	}
	q.mark = l.src[i:q.body]
	return q
}

// quoted reads a string. Of a template it reads only the opening, since the
// parser must say where each field ends.
func (l *lexer) quoted() {
	if q := l.quoting(); q.template != 0 {
		l.tok, l.pos = tTemplate, q.body
	} else {
		l.closeString(q)
	}
}

const unclosedString = "a string is never closed"

// closeString reads up to the end of a string that has no fields.
func (l *lexer) closeString(q quoting) {
	src := l.src
	if len(q.mark) == 3 {
		l.closeLongString(q)
		return
	}
	for i, quote := q.body, q.mark[0]; ; i++ {
		switch src[i] {
		case quote:
			l.tok, l.pos = tString, i+1
			return
		case '\n':
			l.bad(i, unclosedString)
			return
		case '\\':
			if l.continues(i) {
				l.posLine++
				i++
			} else if src[i+1] != '\n' {
				i++
			}
		}
	}
}

func (l *lexer) closeLongString(q quoting) {
	for i := q.body; ; i++ {
		n := strings.Index(l.src[i:], q.mark)
		if n < 0 {
			l.bad(l.end-1, unclosedString)
			break
		}
		i += n
		if backslashes := i - len(strings.TrimRight(l.src[:i], `\`)); backslashes%2 == 0 {
			l.tok, l.pos = tString, i+len(q.mark)
			break
		}
	}
	l.posLine += int32(strings.Count(l.text(), "\n"))
}
