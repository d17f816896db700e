package distill

import (
	"bytes"
	"slices"
	"sync/atomic"
)

// An object has each key once, in its first place and with its last value.
type object struct {
	members  []member
	sorted   []sortKey // the members in key order
	replaced []member  // by a later one with the same key
}

type member struct{ start, keyEnd, end uint32 }

func (d *document) readObject(o outline) object {
	obj := object{members: make([]member, o.count)}
	var malformed atomic.Bool
	d.eachRun(o.runs, func(view *document, r run) {
		if !view.readMembers(r, obj.members[r.first:r.first+r.count]) {
			malformed.Store(true)
		}
	})
	if malformed.Load() {
		d.notJSON = true
		return object{}
	}
	obj.sorted = d.sortKeys(obj.members)
	for i := len(obj.sorted) - 1; i > 0; i-- {
		a, b := obj.sorted[i-1], obj.sorted[i]
		earlier, later := &obj.members[a.index], &obj.members[b.index]
		if a.head() == b.head() && bytes.Equal(d.key(*earlier), d.key(*later)) {
			obj.replaced = append(obj.replaced, *earlier)
			*earlier, *later = *later, member{}
		}
	}
	if len(obj.replaced) > 0 {
		obj.members = slices.DeleteFunc(obj.members, func(m member) bool { return m == member{} })
		obj.sorted = d.sortKeys(obj.members)
	}
	return obj
}

// readMembers finds the members of a run, and reports whether each has a key.
func (d *document) readMembers(r run, members []member) bool {
	found := members[:0:len(members)]
	for at := range d.split(r.start, r.end) {
		keyEnd := endOfString(d.text[:at[1]], at[0])
		if keyEnd >= at[1] || d.text[at[0]] != '"' || d.text[keyEnd] != ':' && d.text[d.trimmed(keyEnd, at[1])[0]] != ':' {
			return false
		}
		found = append(found, member{uint32(at[0]), uint32(keyEnd), uint32(at[1])})
	}
	return len(found) == len(members)
}

// key returns a member's key, decoded.
func (d *document) key(m member) []byte {
	quoted := d.text[m.start:m.keyEnd]
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	if d.keys[m.start] == nil {
		d.keys[m.start] = d.decode(quoted)
	}
	return d.keys[m.start]
}

func (d *document) value(m member) Range {
	colon := d.trimmed(int(m.keyEnd), int(m.end))[0]
	return d.trimmed(colon+1, int(m.end))
}

// has reports whether an open object has the key.
func (n *node) has(key string) bool {
	_, found := slices.BinarySearchFunc(n.sorted, []byte(key), func(k sortKey, key []byte) int {
		return bytes.Compare(n.doc.key(n.members[k.index]), key)
	})
	return found
}
