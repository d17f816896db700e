package distill

import (
	"maps"
	"slices"
)

// A picker chooses which members of a sequence to keep within a room. Each
// stretch that is left out costs a marker.
type picker struct {
	count, room, used int
	gap               int // the cost of a marker
	cost              func(i int) int
	kept              map[int]bool
}

func newPicker(count, room int, cost func(int) int) *picker {
	return &picker{count: count, room: room, cost: cost, kept: map[int]bool{}}
}

// setGap is called before anything is taken, when all is one gap.
func (p *picker) setGap(cost int) { p.gap, p.used = cost, p.used+cost }

func (p *picker) left() int { return p.room - p.used }

// take keeps a member if the total then stays within limit.
func (p *picker) take(i, limit int) bool {
	if p.kept[i] {
		return true
	}
	used := p.used + p.cost(i) + p.gap
	if i == 0 || p.kept[i-1] {
		used -= p.gap
	}
	if i == p.count-1 || p.kept[i+1] {
		used -= p.gap
	}
	if used > limit {
		return false
	}
	p.kept[i], p.used = true, used
	return true
}

// takeAll keeps every member, or none.
func (p *picker) takeAll() bool {
	for i := range p.count {
		if !p.take(i, p.room) {
			clear(p.kept)
			p.used = 0
			return false
		}
	}
	return true
}

// pick keeps the header and the last member if they are small, then what is
// wanted, then as much of both ends as fits. One of each sort of hit and error
// comes before any repeat, so that a flood of one does not hide the others.
func (p *picker) pick(header int, ranks []rank) {
	for i := range min(header, p.count) {
		p.take(i, p.used+p.left()/3)
	}
	if p.count > 0 {
		p.take(p.count-1, p.used+p.left()/6)
	}
	p.takeRanked(ranks, p.used+p.left()*2/3, func(r rank) bool { return r&novel != 0 && r >= hit })
	p.takeRanked(ranks, p.room, func(r rank) bool { return r&novel != 0 && r&failure != 0 })
	p.takeRanked(ranks, p.room, func(r rank) bool { return r != 0 })

	head, tail := true, true
	for i := 0; 2*i < p.count && (head || tail); i++ {
		head = head && p.take(i, p.room)
		tail = tail && p.take(p.count-1-i, p.room)
	}
}

// takeRanked goes by falling rank, and within a rank from both ends inwards.
func (p *picker) takeRanked(ranks []rank, limit int, eligible func(rank) bool) {
	const patience = 64 // members in a row that do not fit
	for _, level := range levels(ranks) {
		for k, misses := 0, 0; k < len(ranks) && misses < patience && eligible(level); k++ {
			if i := inwards(k, len(ranks)); ranks[i] == level {
				if misses++; p.take(i, limit) {
					misses = 0
				}
			}
		}
	}
}

// firstLeft returns the first member that is not kept.
func (p *picker) firstLeft() (i int) {
	for p.kept[i] {
		i++
	}
	return i
}

func (p *picker) gaps() []Range { return gapsBetween(slices.Sorted(maps.Keys(p.kept)), p.count) }

// inwards returns step k of the order first, last, second, last but one, ...
func inwards(k, count int) int {
	if k%2 == 0 {
		return k / 2
	}
	return count - 1 - k/2
}

// levels returns the ranks that occur, highest first.
func levels(ranks []rank) (found []rank) {
	if len(ranks) == 0 {
		return nil
	}
	occurs := make([]bool, int(slices.Max(ranks))+1)
	for _, r := range ranks {
		occurs[r] = true
	}
	for r, yes := range slices.Backward(occurs) {
		if yes {
			found = append(found, rank(r))
		}
	}
	return found
}

// gapsBetween returns the stretches below count that are not in the rising list.
func gapsBetween(kept []int, count int) []Range {
	ranges := make([]Range, len(kept))
	for k, i := range kept {
		ranges[k] = Range{i, i + 1}
	}
	return complement(ranges, count)
}

func complement(ranges []Range, count int) (rest []Range) {
	from := 0
	for _, r := range append(slices.Clip(ranges), Range{count, count}) {
		if r[0] > from {
			rest = append(rest, Range{from, r[0]})
		}
		from = r[1]
	}
	return rest
}
