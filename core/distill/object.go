package distill

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// An object has each key once, in its first place and with its last value.
type object struct {
	members  []member
	sorted   []sortKey // the members in key order
	replaced []member  // by a later one with the same key
}

type member struct{ start, keyEnd, end uint32 }

// A sortKey settles most comparisons without a look at the text.
type sortKey struct {
	high, low uint32 // the first eight bytes past what all keys share
	index     uint32
}

func (d *document) readObject(o outline) object {
	obj := object{members: make([]member, 0, o.count)}
	for _, r := range o.runs {
		for at := range d.split(r.start, r.end) {
			keyEnd := endOfString(d.text[:at[1]], at[0])
			if keyEnd >= at[1] || d.text[at[0]] != '"' || d.text[d.trimmed(keyEnd, at[1])[0]] != ':' {
				d.notJSON = true
				return object{}
			}
			obj.members = append(obj.members, member{uint32(at[0]), uint32(keyEnd), uint32(at[1])})
		}
	}
	obj.sorted = d.sortKeys(obj.members)
	for i := len(obj.sorted) - 1; i > 0; i-- {
		a, b := obj.sorted[i-1], obj.sorted[i]
		earlier, later := &obj.members[a.index], &obj.members[b.index]
		if a.high == b.high && a.low == b.low && bytes.Equal(d.key(*earlier), d.key(*later)) {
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

// sortKeys leaves equal keys in input order.
func (d *document) sortKeys(members []member) []sortKey {
	if len(members) == 0 {
		return nil
	}
	shared := d.key(members[0])
	for i := 1; i < len(members) && len(shared) > 0; i++ {
		key, same := d.key(members[i]), 0
		for same < min(len(key), len(shared)) && key[same] == shared[same] {
			same++
		}
		shared = shared[:same]
	}
	keys := make([]sortKey, len(members))
	for i, m := range members {
		var head [8]byte
		copy(head[:], d.key(m)[len(shared):])
		keys[i] = sortKey{binary.BigEndian.Uint32(head[:]), binary.BigEndian.Uint32(head[4:]), uint32(i)}
	}
	slices.SortFunc(keys, func(a, b sortKey) int {
		if c := cmp.Compare(uint64(a.high)<<32|uint64(a.low), uint64(b.high)<<32|uint64(b.low)); c != 0 {
			return c
		}
		return cmp.Or(bytes.Compare(d.key(members[a.index]), d.key(members[b.index])), cmp.Compare(a.index, b.index))
	})
	return keys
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
