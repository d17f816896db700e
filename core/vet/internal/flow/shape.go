package flow

import (
	"hash/maphash"
	"slices"
)

// A detail is how much of its arguments a shape covers.
type detail uint8

const (
	whole detail = iota
	noText
	outline // of data, but each function and each instance from start-up
	sketch  // only which functions, not which closures
)

// A shape is a digest of arguments that leaves out which origins they have.
type shape struct {
	a      *analysis
	detail detail
	sum    uint64
	atoms  []atom
	left   int
}

var seed = maphash.MakeSeed()

// maxShapeValues is how many values a shape looks into.
const maxShapeValues = 256

func (s *shape) addCall(fn *ref, c *call) {
	a, values := s.a, c.values(make([]value, 0, 4))
	s.detail = a.detailFor(fn, values)
	if a.run != nil && s.detail < sketch {
		s.mix(uint64(a.run.leaked) + 1)
	}
	for _, k := range c.keywords {
		s.mix(maphash.String(seed, k.name))
	}
	if a.run == nil && s.detail == sketch {
		return
	}
	s.add(c.self, 4)
	for _, v := range values {
		s.add(v, 4)
	}
	a.budget -= (maxShapeValues - s.left) / 4
}

func (a *analysis) detailFor(fn *ref, values []value) detail {
	cheap := fn.cost < cheapRun*fn.runs
	switch {
	case a.run != nil && fn.cost > costForHandlers && !cheap && (fn.runs >= runsAtStartUp || fn.cost > 3*costForHandlers):
		return sketch
	case a.run != nil && fn.runs >= runsWithContents:
		return outline
	case a.run != nil && fn.runs >= runsWithText:
		return noText
	case a.run != nil || fn.runs < runsAtStartUp && fn.cost < costAtStartUp || fn.registers:
		return whole
	case !cheap && fn.cost > costAtStartUp:
		return sketch
	case slices.ContainsFunc(values, func(v value) bool { return a.leadsToCode(v, 2) }):
		return whole
	}
	return outline
}

func (s *shape) mix(n uint64) { s.sum = (s.sum ^ n ^ s.sum>>29) * 0x9E3779B97F4A7C15 }

func (s *shape) add(v value, depth int) {
	s.left--
	s.mix(uint64(v.unread)<<32 | uint64(len(v.refs)) + 7)
	if s.detail == whole || v.form == constant && s.detail == noText && len(v.text) > 3 {
		s.mix(uint64(v.form) ^ maphash.String(seed, v.text))
	}
	if s.detail >= outline && s.a.run != nil {
		v = s.a.contents(v)
		s.mix(uint64(v.risk())<<16 | uint64(v.sure()))
		s.atoms = append(s.atoms, v.atoms[:min(1, len(v.atoms))]...)
	} else {
		for _, t := range v.given(s.a.facts).atoms {
			s.addAtom(t)
		}
	}
	for _, r := range v.refs {
		s.addRef(r, depth)
	}
}

func (s *shape) addAtom(t atom) {
	at := slices.IndexFunc(s.atoms, func(u atom) bool { return u.origin == t.origin })
	s.mix(uint64(at+1)<<48 | uint64(t.marks)<<32 | uint64(t.risk)<<16 | uint64(t.sure))
	if t.unread != 0 {
		s.mix(uint64(t.unread))
	}
	if t.origin.cut {
		s.mix(maphash.String(seed, t.origin.name))
	}
	if at >= 0 {
		return
	}
	s.atoms = append(s.atoms, t)
	for _, k := range s.a.facts {
		if k.origin != t.origin && k.origin.within(t.origin) {
			s.mix(uint64(k.unread)<<32 | uint64(k.always)<<16 | uint64(k.maybe))
			for o := k.origin; o != t.origin; o = o.parent {
				s.mix(maphash.String(seed, o.name))
			}
		}
	}
}

// addRef adds an object that the running handler made by what it holds, and any
// other by its identity.
func (s *shape) addRef(r *ref, depth int) {
	starting := s.a.run == nil
	fresh := !starting && r.id > s.a.run.start
	switch data := r.kind <= instanceRef && r.module == nil; {
	case data && fresh:
		s.addData(r, depth)
	case r.kind == boundRef && fresh && r.first == nil && depth > 0:
		s.mix(uint64(r.target.id))
		s.add(r.self, depth-1)
	case s.detail == sketch && r.kind == externalRef:
	case s.detail == sketch && r.kind == functionRef:
		s.mix(uint64(r.node.Line)<<32 ^ uint64(r.scope.module.namespace.id))
	case s.detail >= outline && (data && starting && r.kind != instanceRef || r.kind == schemaRef):
	default:
		s.mix(uint64(r.id))
	}
}

func (s *shape) addData(r *ref, depth int) {
	if s.mix(uint64(r.kind)); r.class != nil {
		s.mix(uint64(r.class.ref.id))
	}
	switch {
	case s.detail >= outline || r.kind == instanceRef && !s.a.holdsAnything(r):
	case depth == 0 || s.left < 0:
		s.mix(uint64(r.id))
	default:
		for name := range r.fields.all {
			s.mix(maphash.String(seed, name))
		}
		for inner := range r.held {
			s.add(inner, depth-1)
		}
	}
}

// holdsAnything reports whether an instance has more in it than the server's plain data.
func (a *analysis) holdsAnything(r *ref) bool {
	for v := range r.held {
		if len(v.atoms) > 0 || v.isText() || len(v.refs) > 0 && (a.leadsToCode(v, 1) || v.has(externalRef) || len(a.contents(v).atoms) > 0) {
			return true
		}
	}
	return false
}
