package python

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const (
	// levelsPerBlock is the most that a statement puts above a block's statements.
	levelsPerBlock = 4
	// rereads is how many times over recovery may read a file, which keeps it linear.
	rereads = 8
	// maxSkips is how many errors a file may have before the rest of it is skipped.
	maxSkips = 1000
)

// statements calls parse for each statement of a block.
func (p *parser) statements(indent indentation, parse func()) {
	for p.indent.columns >= indent.columns {
		p.guarded(indent, parse)
	}
}

// guarded parses one statement, or skips it.
func (p *parser) guarded(indent indentation, parse func()) {
	from, mark, skips, level, made := p.place, len(p.stack), len(p.skipped), p.level, p.made
	p.made = 0
	reason := p.catch(func() {
		switch {
		case p.indent.columns != indent.columns:
			p.fail("the indentation matches no open block")
		case p.indent != indent:
			p.fail(mixedTabs)
		}
		parse()
		// A statement of few nodes cannot be too deep, so most are not measured.
		if room := tree.MaxDepth - level - 1; p.made > room && !fit(p.stack[mark:], room) {
			panic(syntaxError(tooDeep))
		}
	})
	p.level, p.made = level, made
	if reason != "" {
		p.skipped = p.skipped[:skips]
		p.skip(from, reason)
	}
}

const mixedTabs = "the indentation mixes tabs and spaces"

// catch returns the reason why parse failed, having dropped all that it pushed.
func (p *parser) catch(parse func()) (reason string) {
	mark, done := len(p.stack), false
	defer func() {
		if done {
			return
		}
		// Any other panic is our own fault, and costs the user only this statement.
		reason = "the parser failed on this statement"
		if e, ok := recover().(syntaxError); ok {
			reason = string(e)
		}
		p.stack, p.pieces, p.depth = p.stack[:mark], p.pieces[:0], 0
	}()
	parse()
	done = true
	return ""
}

// attempt parses what only a later token tells from something else, or goes back.
func (p *parser) attempt(parse func()) bool {
	from := p.place
	if p.catch(parse) == "" {
		return true
	}
	p.restore(from)
	return false
}

// restore goes back to a token. It is read again if its details may be gone.
func (p *parser) restore(to place) {
	p.budget -= p.pos - to.pos
	p.place = to
	if p.tok == tName {
		p.word(p.start)
	}
}

func fit(nodes []*tree.Node, room int) bool {
	for _, n := range nodes {
		if n != nil && (room <= 0 || !fit(n.Kids, room-1)) {
			return false
		}
	}
	return true
}

// skip lists the statement that starts at from, and moves to the one after it.
func (p *parser) skip(from place, reason string) {
	p.restore(from)
	if p.budget < 0 || len(p.skipped) >= maxSkips {
		reason += "; the file has too many errors to read on"
		p.posLine += int32(strings.Count(p.src[p.pos:p.end-1], "\n"))
		p.tok, p.pos = tBad, p.end
		p.next()
	}
	for decorator := p.tok == tAt; p.tok != tEOF; decorator = decorator && p.tok == tAt {
		p.skipLine(from.indent.columns)
		if p.indent.columns < from.indent.columns {
			break
		}
		clause := p.tok == tElif || p.tok == tElse || p.tok == tExcept || p.tok == tFinally
		decorated := decorator && (p.tok == tAt || p.tok == tDef || p.tok == tAsync || p.tok == tClass)
		if p.indent.columns == from.indent.columns && !clause && !decorated {
			break
		}
	}
	p.skipped = append(p.skipped, tree.Skip{Line: from.line, EndLine: max(from.line, p.lastLine), Reason: reason})
}

// skipLine passes a logical line. If a bracket in it is never closed, it takes the
// line to end before the first one that is indented no further than columns.
func (p *parser) skipLine(columns int) {
	var resume *place
	for p.tok != tNewline && p.tok != tEOF {
		if p.tok == tTemplate {
			p.closeString(p.quoting())
		}
		before := p.place
		p.next()
		if before.brackets == 0 || p.line == before.posLine {
			continue
		}
		if resume == nil && (p.tok < tRParen || p.tok > tRBrace) && p.tok != tEOF {
			if at, indent := p.lineStart(); indent <= columns {
				resume = &at
			}
		}
		if resume != nil && (p.tok >= tAssert || p.tok == tEOF) {
			p.restore(*resume)
		}
	}
	p.accept(tNewline)
}

// lineStart returns the place before the token's line, as if a statement ended
// there, and the line's indentation. The token must be the first on it.
func (p *parser) lineStart() (before place, columns int) {
	l := p.lexer
	l.tok, l.brackets, l.posLine = tNewline, 0, p.line
	l.pos = strings.LastIndexByte(p.src[:p.start], '\n') + 1
	before = l.place
	l.startLine()
	return before, l.indent.columns
}
