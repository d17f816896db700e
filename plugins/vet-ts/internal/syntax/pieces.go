package syntax

import (
	"strings"
	"time"
)

// parsePieces parses the top-level statements apart, so that an error in one cannot
// spread. whole is the tree of the whole text, unless that took too long.
func (g *Grammar) parsePieces(m *mask, whole Node) Node {
	stops := append(statementStarts(m.source, whole), len(m.source))
	const shares = 25 // of timePerFile, which the pieces that are too slow use up
	root, mender, spare, start, row := g.newRoot(m.source), mender{g, effortPerFile}, shares, 0, 0
	for _, stop := range stops {
		text, masked, piece := m.source[start:stop], m.bytes[start:stop], whole
		if len(stops) > 1 {
			limit := timeFor(text) + time.Millisecond
			if spare > 0 {
				limit += timePerFile / shares
			}
			piece = g.parse(text, masked, limit)
		}
		if !piece.Exists() {
			piece, spare = unparsed(text), spare-1
		} else if piece.harm() > 0 {
			piece = mender.mend(piece, masked)
		}
		root.adopt(piece, start, row)
		start, row = stop, row+strings.Count(text, "\n")
	}
	return root
}

// statementStarts returns the offsets of the lines that start with a word, other
// than those within a sound node or after a line that seems to go on.
func statementStarts(text string, whole Node) (starts []int) {
	from := 0
	search := func(stop int) {
		for ; from < stop; from++ {
			if from > 0 && text[from-1] == '\n' && isWord(text[from]) && !goesOn(text[:from], text[from:]) {
				starts = append(starts, from)
			}
		}
	}
	whole.Walk(func(n Node) bool {
		if !n.Damaged() {
			search(min(n.start()+1, len(text)))
			from = max(from, n.stop())
		}
		return n.Damaged()
	})
	search(len(text))
	return starts
}

func goesOn(before, after string) bool {
	for _, word := range []string{"else", "catch", "finally", "extends", "implements", "case "} {
		if strings.HasPrefix(after, word) {
			return true
		}
	}
	for _, word := range []string{"export ", "import ", "function ", "async function ", "class "} {
		if strings.HasPrefix(after, word) {
			return false
		}
	}
	before = strings.TrimRight(before, " \t\n")
	last := before[strings.LastIndexByte(before, '\n')+1:]
	indented := last != "" && (last[0] == ' ' || last[0] == '\t') && !strings.HasSuffix(last, "*/")
	return indented || last != "" && strings.IndexByte(",=([{+|&?:", last[len(last)-1]) >= 0
}
