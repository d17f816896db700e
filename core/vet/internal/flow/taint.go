package flow

import "slices"

// A risk is a set of things that a client could do with a value.
type risk uint16

const (
	shell    risk = 1 << iota // write shell syntax
	code                      // write code for an interpreter
	program                   // name a program
	option                    // start an argument with "-"
	climb                     // put ".." in a path
	absolute                  // start a path at the root
	host                      // choose a URL's host
	sql                       // write SQL
	deser                     // choose the bytes to be deserialised

	anyRisk = 1<<iota - 1
	escape  = climb | absolute
)

// An origin is a part of a handler's arguments, such as args.options.path. A
// check is a fact about an origin, so it covers every value made from it.
type origin struct {
	parent *origin
	name   string
	// cut is true if this is computed from its parent, as a word or a host name is.
	cut   bool
	depth int
	parts map[string]*origin
}

const maxOriginDepth = 10

// cutMark starts the name of a part that is cut, and no field's.
const cutMark = "\x00"

// The cuts whose checks say something about the whole.
const (
	hostCut   = cutMark + "host"
	folderCut = cutMark + "folder" // a folder that the path lies in
	typeCut   = cutMark + "type"
)

func (o *origin) part(name string) *origin {
	if o.depth == maxOriginDepth {
		return o
	}
	p := o.parts[name]
	if p == nil {
		if o.parts == nil {
			o.parts = map[string]*origin{}
		}
		p = &origin{parent: o, name: name, cut: o.cut || name != "" && name[0] == cutMark[0], depth: o.depth + 1}
		o.parts[name] = p
	}
	return p
}

// whole returns the argument that o was cut from, or o.
func (o *origin) whole() *origin {
	for o.cut {
		o = o.parent
	}
	return o
}

// within reports whether o is outer or a part of it.
func (o *origin) within(outer *origin) bool {
	for o.depth > outer.depth {
		o = o.parent
	}
	return o == outer
}

// marks say what has been done to a value, where a later step depends on it.
type marks uint8

const (
	resolved     marks = 1 << iota // a path with no ".." left inside it
	relative                       // the way from a trusted folder to a path
	parsedURL                      // its members are a URL's
	pathObject                     // its members are those of a pathlib.Path
	shellQuotes                    // safe between single quotes in a shell
	doubleQuotes                   // safe between double quotes in a shell
	shellQuoted                    // safe in a shell, unless it is put between quotes
	sqlQuotes                      // safe between quotes in SQL
)

// An atom is one origin's share in a value.
type atom struct {
	origin *origin
	risk   risk
	// sure is the part of risk that no setting of the server takes away.
	sure  risk
	marks marks
	// unread is a module whose checks, if it has any, would take away what is not sure.
	unread unreadID
	trail  *step
}

func (t *atom) clear(r risk) { t.risk, t.sure = t.risk&^r, t.sure&^r }

// maxAtoms bounds a value. Past it, atoms that add no risk are dropped.
const maxAtoms = 24

func joinAtoms(a, b []atom) []atom {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || &a[0] == &b[0] && len(a) >= len(b) {
		return a
	}
	joined := slices.Clone(a)
	for _, t := range b {
		i := slices.IndexFunc(joined, func(u atom) bool { return u.origin == t.origin })
		switch {
		case i >= 0:
			u := &joined[i]
			if t.risk&^u.risk != 0 {
				u.trail = t.trail
			}
			u.risk, u.sure, u.marks = u.risk|t.risk, u.sure|t.sure, u.marks&t.marks
			u.unread = max(u.unread, t.unread)
		case len(joined) < maxAtoms || t.sure&^(value{atoms: joined}).sure() != 0:
			joined = append(joined, t)
		}
	}
	return joined
}

// A step is a place that a value went through.
type step struct {
	before *step
	module *module
	line   int32
	note   string
	at     int // on the analysis's clock
	length int
}
