package reconcile

import (
	"hash/maphash"
	"math/bits"
)

// none is no position, and the class of a request that the agent never made.
const none = -1

func request(c *call) digest { return c.req }

// classify gives each call from a position on a class: calls with equal keys
// get the same number, below agent.count.
func classify[K comparable](agent, tool *calls, from int, key func(*call) K) (agentClasses, toolClasses []int32) {
	// Open addressing. A slot has half of a hash above a position plus one, so
	// that a probe seldom has to look at a call. The seed defeats crafted digests.
	slots := make([]uint64, 1<<bits.Len(uint(agent.count-from)*3/2))
	mask, seed := uint64(len(slots)-1), maphash.MakeSeed()
	classesOf := func(c *calls) []int32 {
		classes := make([]int32, c.count)
		// Hashing in batches lets the cache misses of the probes overlap.
		var hashes [256]uint64
		for start := from; start < c.count; start += len(hashes) {
			batch := hashes[:min(len(hashes), c.count-start)]
			for i := range batch {
				batch[i] = maphash.Comparable(seed, key(c.at(start+i)))
			}
			for i, hash := range batch {
				position, at := start+i, hash&mask
				for slots[at] != 0 && (slots[at]>>32 != hash>>32 || key(agent.at(int(uint32(slots[at]))-1)) != key(c.at(position))) {
					at = (at + 1) & mask
				}
				if slots[at] == 0 && c == agent {
					slots[at] = hash>>32<<32 | uint64(position+1)
				}
				classes[position] = int32(slots[at]) - 1
			}
		}
		return classes
	}
	agentClasses = classesOf(agent)
	return agentClasses, classesOf(tool)
}

// An index has a queue for each class: the positions of one tape's calls.
type index struct {
	classes []int32 // by position
	heads   []int32 // by class
	next    []int32 // by position
}

func newIndex(classes []int32, count int) *index {
	return &index{classes, make([]int32, count), make([]int32, len(classes))}
}

// newIndexes returns an index of each tape's calls from a position on.
func newIndexes(agentClasses, toolClasses []int32, from int) (agents, tools *index) {
	agents, tools = newIndex(agentClasses, len(agentClasses)), newIndex(toolClasses, len(agentClasses))
	ahead := func(position int) bool { return position >= from }
	agents.fill(ahead)
	tools.fill(ahead)
	return agents, tools
}

// fill makes the queues hold the positions that are wanted, in order.
func (x *index) fill(wanted func(position int) bool) {
	for class := range x.heads {
		x.heads[class] = none
	}
	for position := len(x.classes) - 1; position >= 0; position-- {
		if class := x.classes[position]; class != none && wanted(position) {
			x.next[position], x.heads[class] = x.heads[class], int32(position)
		}
	}
}

// seek returns the first position of a class that is from or later, or none. It
// drops the earlier ones, which is what keeps all seeks together linear.
func (x *index) seek(class int32, from int) int {
	if class == none {
		return none
	}
	head := &x.heads[class]
	for *head != none && int(*head) < from {
		*head = x.next[*head]
	}
	return int(*head)
}

// take removes and returns the first position of a class, or none.
func (x *index) take(class int32) int {
	position := x.seek(class, 0)
	if position != none {
		x.heads[class] = x.next[position]
	}
	return position
}
