package python

import (
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// padding ends every text, so that the lexer may look ahead without checking.
const padding = "\n\x00\x00\x00\x00"

// An indentation is measured twice, as CPython does, to find lines whose order
// depends on how wide a tab is.
type indentation struct {
	columns int // with a tab stop every 8; -1 at the end of the file
	bytes   int
}

// A place is a token and all that is needed to read on from it. The parser goes
// back by restoring one.
type place struct {
	tok        token
	start, pos int         // the token's first byte, and the one after its last
	line       int32       // of start
	posLine    int32       // of pos
	lastLine   int32       // where the token before ended, not counting newlines
	brackets   int         // how many are open
	indent     indentation // of the token's logical line
}

// A lexer reads one token at a time, and never reads past it. It makes no tokens
// of indentation.
type lexer struct {
	place
	src     string
	end     int    // of the text, after its last newline
	problem string // why the token is tBad
	// The token's name, if NFKC changed it, and where that token starts.
	folded   string
	foldedAt int

	comments    []tree.Comment
	commentsEnd int // comments before this are already listed
}

// newLexer reads a text that has only "\n" between lines, and ends with padding.
func newLexer(text string) lexer {
	return lexer{place: place{tok: tNewline, posLine: 1}, src: text, end: len(text) - len(padding) + 1, foldedAt: -1}
}

// text is the token as it is spelled.
func (l *lexer) text() string { return l.src[l.start:l.pos] }

func (l *lexer) bad(end int, problem string) { l.tok, l.pos, l.problem = tBad, end, problem }

// next reads the next token.
func (l *lexer) next() {
	if l.tok == tNewline {
		l.startLine()
	} else {
		l.lastLine = l.posLine
	}
	src, i := l.src, l.pos
	for {
		for src[i] == ' ' {
			i++
		}
		c := src[i]
		l.start, l.line = i, l.posLine
		switch {
		case wordBytes[c] && !isDigit(c), c >= utf8.RuneSelf:
			l.word(i)
		case signs[c] != 0:
			l.sign(i)
		case c == '\n' && l.brackets > 0:
			i++
			l.posLine++
			continue
		case c == '\n':
			l.tok, l.pos = tNewline, i+1
			l.posLine++
		case c == '"', c == '\'':
			l.quoted()
		case isDigit(c):
			l.number(i)
		case c == '#':
			i = l.comment(i)
			continue
		case c == '\t', c == '\f':
			i++
			continue
		case l.continues(i):
			i += 2
			l.posLine++
			continue
		case i >= l.end:
			l.tok, l.pos, l.indent = tEOF, i, indentation{columns: -1}
		default:
			l.badCharacter(i)
		}
		return
	}
}

// continues reports whether a backslash at i joins its line to another.
func (l *lexer) continues(i int) bool {
	return l.src[i] == '\\' && l.src[i+1] == '\n' && i+3 < l.end
}

// startLine passes blank lines and measures the indentation of the next one.
func (l *lexer) startLine() {
	var indent, joined indentation
	for i := l.pos; ; i++ {
		from := i
		for l.src[i] == ' ' {
			i++
		}
		indent.columns += i - from
		indent.bytes += i - from
		switch c := l.src[i]; {
		case c == '\t':
			indent = indentation{indent.columns/8*8 + 8, indent.bytes + 1}
		case c == '\f':
			indent = indentation{}
		case c == '#':
			i = l.comment(i) - 1
		case c == '\n':
			indent, joined = indentation{}, indentation{}
			l.posLine++
		case l.continues(i):
			if joined.columns == 0 { // the first indented backslash decides
				joined = indentation{indent.columns, indent.columns}
			}
			i++
			l.posLine++
		default:
			if joined.columns != 0 {
				indent = joined
			}
			l.pos, l.indent = i, indent
			return
		}
	}
}

// comment lists the comment at i, and returns where its newline is.
func (l *lexer) comment(i int) int {
	end := i + strings.IndexByte(l.src[i:], '\n')
	if i >= l.commentsEnd {
		l.comments = append(l.comments, tree.Comment{Line: l.posLine, Text: l.src[i+1 : end]})
		l.commentsEnd = end
	}
	return end
}

// sign reads an operator or a delimiter.
func (l *lexer) sign(i int) {
	c, after := l.src[i], l.src[i+1]
	l.tok, l.pos = signs[c], i+1
	switch l.tok {
	case tLParen, tLBracket, tLBrace:
		l.brackets++
	case tRParen, tRBracket, tRBrace:
		l.brackets = max(l.brackets-1, 0)
	case tComma, tSemicolon, tTilde:
	case tDot:
		if isDigit(after) {
			l.number(i)
		} else if after == '.' && l.src[i+2] == '.' {
			l.tok, l.pos = tEllipsis, i+3
		}
	default:
		l.operator(c, after)
	}
}

// operator lengthens the token c, if more of it follows.
func (l *lexer) operator(c, after byte) {
	switch {
	case c == '-' && after == '>':
		l.tok = tArrow
		l.pos++
		return
	case c != after:
	case c == '*':
		l.tok = tPower
		l.pos++
	case c == '/':
		l.tok = tFloor
		l.pos++
	case c == '<', c == '>':
		l.tok = tShift
		l.pos++
	}
	if l.src[l.pos] != '=' {
		return
	}
	l.pos++
	switch l.tok {
	case tColon:
		l.tok = tWalrus
	case tAssign, tBang, tCompare:
		l.tok = tCompare
	default:
		l.tok = tAugmented
	}
}
