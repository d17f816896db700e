package flow

import (
	"slices"
	"strings"
)

// A value is all that an expression may be. The zero value is unknown, and not
// the client's. Its slices are never changed in place.
type value struct {
	atoms []atom // the client's shares in it
	refs  []*ref // what it may refer to, by id
	text  string
	test  *test // nil if truth can work it out
	form  form
	// switchable marks a condition that a setting alone can make false.
	switchable bool
	unread     unreadID // the module that it came from, if that was not read
}

// A form says what is known of a value itself.
type form uint8

const (
	unknown  form = iota
	unset         // no value yet
	null          // None, null or undefined
	constant      // a number or boolean, spelled in text
	exact         // the string text
	partial       // a string like text, with gaps
	object        // one of refs, for certain
	position      // an index, whose test is of being found
	count         // a length, whose test is of not being zero
)

// The gaps in a partial text.
const (
	trustedGap = "\x00"
	clientGap  = "\x01"
	gaps       = trustedGap + clientGap
)

var (
	nothing = value{form: unset}
	none    = value{form: null}
)

func literal(text string) value { return value{form: exact, text: text} }

func (r *ref) value() value { return value{refs: r.alone[:], form: object} }

func (v value) risk() (r risk) {
	for _, t := range v.atoms {
		r |= t.risk
	}
	return r
}

func (v value) sure() (r risk) {
	for _, t := range v.atoms {
		r |= t.sure
	}
	return r
}

// opaque reports whether v is neither the client's nor anything we can follow.
func (v value) opaque() bool { return len(v.atoms)+len(v.refs) == 0 }

func (v value) isText() bool { return v.form == exact || v.form == partial }

func (v value) is(text string) bool { return v.form == exact && v.text == text }

// enabled reports whether v, as an option, may be on.
func (v value) enabled() bool { return v.form != unset && !v.truth().neverYes }

func (v value) hasLiteral() bool { return strings.Trim(v.text, gaps) != "" }

// spelling returns v as text, with gaps for what is not known.
func (v value) spelling() string {
	switch {
	case v.isText() || v.form == constant:
		return v.text
	case v.risk() != 0:
		return clientGap
	}
	return trustedGap
}

// only returns v's one ref, if it has just one and that is of a kind.
func (v value) only(kind refKind) *ref {
	if len(v.refs) == 1 && v.refs[0].kind == kind {
		return v.refs[0]
	}
	return nil
}

func (v value) has(kind refKind) bool {
	return slices.ContainsFunc(v.refs, func(r *ref) bool { return r.kind == kind })
}

// changed returns v with change applied to each atom.
func (v value) changed(change func(*atom)) value {
	v.atoms, v.test = slices.Clone(v.atoms), nil
	for i := range v.atoms {
		change(&v.atoms[i])
	}
	return v
}

func (v value) without(r risk) value { return v.changed(func(t *atom) { t.clear(r) }) }

func (v value) marked(m marks) value { return v.changed(func(t *atom) { t.marks |= m }) }

func (v value) unmarked() value { return v.changed(func(t *atom) { t.marks = 0 }) }

// bare returns only the client's share in v.
func (v value) bare() value { return value{atoms: v.atoms} }

// part returns the client's share in a member of v.
func (v value) part(name string) value {
	return v.bare().changed(func(t *atom) { t.origin, t.marks = t.origin.part(name), 0 })
}

// cut returns the client's share in something computed from v.
func (v value) cut(how string) value {
	return v.bare().changed(func(t *atom) {
		if t.origin.name != hostCut || !among(how, "strip rstrip lstrip removeprefix replace") { // else it is still the host
			t.origin, t.marks = t.origin.part(cutMark+how), t.marks&^parsedURL
		}
	})
}

// join returns a value that may be either.
func join(a, b value) value {
	switch {
	case a.form == unset:
		return b
	case b.form == unset:
		return a
	}
	v := value{atoms: joinAtoms(a.atoms, b.atoms), refs: joinRefs(a.refs, b.refs), unread: max(a.unread, b.unread)}
	if a.test != nil || b.test != nil {
		v.test = new(a.truth().or(b.truth()))
	}
	switch {
	case a.form == b.form && a.text == b.text:
		v.form, v.text = a.form, a.text
	case a.isText() && b.isText():
		v.form, v.text = partial, commonText(a.text, b.text)
	case a.isText() && b.opaque():
		v.form, v.text = partial, a.text
	case b.isText() && a.opaque():
		v.form, v.text = partial, b.text
	}
	if v.form == partial && v.test == nil && (!a.truth().neverNo || !b.truth().neverNo) {
		v.test = new(a.truth().or(b.truth()))
	}
	return v
}

func joinAll(values []value) value {
	v := nothing
	var refs []*ref
	for _, next := range values {
		for _, r := range next.refs {
			refs = appendRef(refs, r)
		}
		next.refs = nil
		if next.form == object && next.test == nil && v.isText() {
			v.form = unknown
		}
		v = join(v, next)
	}
	v.refs = sortedRefs(refs)
	return v
}

// known turns no value into an unknown one.
func (v value) known() value {
	if v.form == unset {
		return value{}
	}
	return v
}

const (
	// maxRefs is above the number of tools that one table can have.
	maxRefs = 10_000
	// maxDataRefs bounds the other objects that a value stands for. The newest stay.
	maxDataRefs = 32
)

func joinRefs(a, b []*ref) []*ref {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0 || slices.Equal(a, b):
		return a
	}
	return sortedRefs(slices.Concat(a, b))
}

// appendRef is append, but a list of one needs no memory.
func appendRef(refs []*ref, r *ref) []*ref {
	if len(refs) == 0 {
		return r.alone[:]
	}
	return append(refs, r)
}

func sortedRefs(refs []*ref) []*ref {
	if len(refs) < 2 {
		return refs
	}
	slices.SortFunc(refs, func(a, b *ref) int { return a.id - b.id })
	refs = slices.Compact(refs)
	if len(refs) <= maxDataRefs {
		return refs
	}
	kept := refs[:0]
	for i, r := range refs {
		if len(kept) < maxRefs && (i >= len(refs)-maxDataRefs || r.mayBeTool()) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (r *ref) mayBeTool() bool {
	switch r.kind {
	case recordRef:
		return r.fields.get("name") != nil || r.fields.get("handler") != nil || r.fields.get("execute") != nil
	case listRef, externalRef:
		return false
	}
	return true
}
