package cite

import (
	"slices"
	"sort"
)

// MaxRequest is the most code points that the service takes at once.
const MaxRequest = 64_000

// cut returns where the request that begins at start should end: at the last
// paragraph that fits, or else the last line, or else the last word. It never
// cuts a shape. Among breaks of one rank it prefers one that does not lie between
// two numbers, as the service knows citations that have no shape: 2020 WL 123.
func (d *Document) cut(start int) int {
	limit := start + MaxRequest
	if limit >= len(d.text) {
		return len(d.text)
	}
	const paragraph, reach = 4, 32
	best, bestRank := limit, -1
	for at := limit; at > start && bestRank <= paragraph; at-- {
		rank := 2 * int(d.breaks[at])
		if d.text[at] != ' ' || rank < bestRank || d.inShape(at) {
			continue
		}
		before, after := d.text[max(at-reach, 0):at], d.text[at:min(at+reach, len(d.text))]
		if !slices.ContainsFunc(before, isDigit) || !slices.ContainsFunc(after, isDigit) {
			rank++
		}
		if rank > bestRank {
			best, bestRank = at, rank
		}
	}
	return best
}

func (d *Document) inShape(at int) bool {
	i := sort.Search(len(d.shapes), func(i int) bool { return d.shapes[i].end > at })
	return i < len(d.shapes) && d.shapes[i].start < at
}

// skipSpace returns where a request from at begins. The service may trim its
// input, which would shift the spans of one that began with a space.
func (d *Document) skipSpace(at int) int {
	if at < len(d.text) && d.text[at] == ' ' {
		return at + 1
	}
	return at
}
