package distill

import (
	"bytes"
	"fmt"
	"sort"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// An excerpt keeps parts of any text as they stand: lines, or the sentences,
// words or characters of a long line. It fits any room.
type excerpt struct {
	text   []byte
	quoted bool // sizes are those inside a JSON string
	header int  // the lines of a table's header; 0 for other text
}

func (e excerpt) size(text []byte) int {
	if e.quoted {
		return length(canon.AppendString(nil, string(text))) - len(`""`)
	}
	return length(text)
}

// choose returns what is kept, with markers, and the bytes that are not.
func (e excerpt) choose(room int, want wanted) (out []byte, gaps []Range) {
	starts := splitParts(e.text, min(max(room/3, 16), 1000))
	part := func(i int) []byte { return e.text[starts[i]:starts[i+1]] }
	p := newPicker(len(starts)-1, room, func(i int) int { return e.size(part(i)) })
	if e.header > 0 {
		p.setGap(len(fmt.Sprintf(rowsMarker+"\n", p.count+bytes.Count(e.text, newline))))
	} else {
		p.setGap(e.size([]byte(elision + "\n")))
	}
	if p.left() <= 0 {
		return e.start(room)
	}
	p.pick(max(e.header, 1), want.rankTexts(p.count, part))
	if len(p.kept) == 0 {
		return e.start(room)
	}
	for _, gap := range p.gaps() {
		gaps = append(gaps, Range{int(starts[gap[0]]), int(starts[gap[1]])})
	}
	if want.errors && p.left() > room/10 && len(gaps) > 0 { // better part of a line than much room unused
		more := e.fitting(e.text[gaps[0][0]:gaps[0][1]-1], p.left())
		gaps[0][0] += len(more)
	}
	from := 0
	for _, gap := range gaps {
		out = e.appendMarker(append(out, e.text[from:gap[0]]...), gap)
		from = gap[1]
	}
	return append(out, e.text[from:]...), gaps
}

func (e excerpt) appendMarker(out []byte, gap Range) []byte {
	last, endsLine := gap[1] == len(e.text), e.text[gap[1]-1] == '\n'
	if e.header > 0 && (gap[0] == 0 || e.text[gap[0]-1] == '\n') && (endsLine || last) {
		out = fmt.Appendf(out, rowsMarker, bytes.Count(e.text[gap[0]:gap[1]-1], newline)+1)
	} else {
		out = append(out, elision...)
	}
	switch {
	case endsLine:
		return append(out, '\n')
	case last:
		return out
	}
	return append(out, ' ')
}

// start is the last resort: the first characters, and three dots.
func (e excerpt) start(room int) ([]byte, []Range) {
	const dots = "..."
	kept := e.fitting(e.text, room-len(dots))
	return append(bytes.Clone(kept), dots...), []Range{{len(kept), len(e.text)}}
}

// fitting returns the most whole characters at the start of text that fit.
func (e excerpt) fitting(text []byte, room int) []byte {
	text = prefix(text, room)
	for len(text) > 0 && !utf8.Valid(text[len(prefix(text, length(text)-1)):]) {
		text = text[:len(text)-1]
	}
	return prefix(text, sort.Search(length(text), func(n int) bool { return e.size(prefix(text, n+1)) > room }))
}

// splitParts returns where each part starts, and where the last one ends. A
// part is a line with some of the empty lines after it, or a piece of a line
// that has over limit bytes.
func splitParts(text []byte, limit int) []uint32 {
	starts := make([]uint32, 1, min(bytes.Count(text, newline), len(text)/2)+len(text)/32+2)
	for at := 0; at < len(text); {
		end := len(text)
		if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
			end = at + i + 1
		}
		for long := end-at > limit; long && at < end; {
			if at += firstPiece(text[at:end], limit); at < end {
				starts = append(starts, uint32(at))
			}
		}
		for stop := min(end+8, len(text)); end < stop && text[end] == '\n'; {
			end++
		}
		starts, at = append(starts, uint32(end)), end
	}
	return starts
}

// firstPiece ends at a sentence if it can, and else at a word or a character.
func firstPiece(line []byte, limit int) int {
	const shortest = 8
	end := min(limit, len(line))
	for i := shortest; i < end; i++ {
		switch line[i-1] {
		case '.', '!', '?':
			if line[i] == ' ' {
				return i + 1
			}
		case 0x82, 0x81, 0x9f:
			if mark := string(line[i-3 : i]); mark == "。" || mark == "！" || mark == "？" {
				return i
			}
		}
	}
	if end == len(line) {
		return end
	}
	if i := bytes.LastIndexAny(line[end/2:end], " ,\t"); i >= 0 {
		return end/2 + i + 1
	}
	for end < len(line) && !utf8.RuneStart(line[end]) {
		end++
	}
	return end
}
