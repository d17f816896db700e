package distill

import (
	"cmp"
	"maps"
	"slices"
)

// leastRoom is what a string or a container needs to show that it was cut.
const leastRoom = 48

// fill writes as much of a value as room allows, the wanted parts first. With
// leastRoom or more it keeps within it, unless the value is a long number.
func (w *draft) fill(n *node, room int, want wanted) {
	switch all := whole(n, room); {
	case all.fits() || !shrinks(n):
		w.write(all.out)
	case n.kind() == '"':
		text, gaps := excerpt{text: n.decoded, quoted: true}.choose(room-len(`""`), want)
		w.quote(text)
		w.cuts = append(w.cuts, rangeCut(n.path(), n.decoded, gaps))
	default:
		shares, spare := w.share(n, room, want)
		w.container(n, gapsBetween(slices.Sorted(maps.Keys(shares)), n.count), func(i int) {
			before, room := w.size, shares[i].room+spare
			w.fill(n.child(i), room, want)
			spare = max(room-(w.size-before), 0)
		})
	}
}

func shrinks(n *node) bool { return n.container() || n.kind() == '"' }

// A share is the room that an item is given, and that it would need to be whole.
type share struct{ room, need int }

// share chooses the items to keep and divides the room among them.
func (w *draft) share(n *node, room int, want wanted) (shares map[int]*share, spare int) {
	// The few members of a record all matter, but of many like items it is
	// better to show some whole.
	const few = 32
	least := max(leastRoom, room/4)
	if n.open().count <= few && n.kind() == '{' {
		least = leastRoom
	}
	seen := map[int]*share{}
	cost := func(i int) int {
		if seen[i] == nil {
			need := min(whole(n.child(i), room).size, room+1)
			if seen[i] = (&share{need, need}); shrinks(n.child(i)) {
				seen[i].room = min(need, least)
			}
		}
		label := draft{room: room, size: len(",")}
		if n.kind() == '{' {
			label.quote(n.doc.key(n.members[i]))
			label.size += len(":")
		}
		return label.size + seen[i].room
	}

	p := newPicker(n.count, room-len("[]")+len(","), cost)
	if !p.takeAll() {
		marker := len(w.marker(n, n.count)) + len(",")
		if n.kind() == '{' {
			p.used += marker
		} else {
			p.setGap(marker)
		}
		p.pick(1, want.rankJSON(n))
		// What is left may still show part of one more.
		if i := p.firstLeft(); i < n.count && shrinks(n.child(i)) {
			if over := cost(i) - p.left(); over > 0 && seen[i].room-over >= leastRoom {
				seen[i].room -= over
				p.take(i, p.room)
			}
		}
	}
	maps.DeleteFunc(seen, func(i int, _ *share) bool { return !p.kept[i] })

	// Those that lack the least are served first, and leave the rest to the others.
	lack := func(i int) int { return seen[i].need - seen[i].room }
	order := slices.SortedFunc(maps.Keys(seen), func(a, b int) int { return cmp.Or(cmp.Compare(lack(a), lack(b)), cmp.Compare(a, b)) })
	spare = max(p.left(), 0)
	for k, i := range order {
		more := min(lack(i), spare/(len(order)-k))
		seen[i].room += more
		spare -= more
	}
	return seen, spare
}
