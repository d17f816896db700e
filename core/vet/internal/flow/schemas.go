package flow

import (
	"maps"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A schema is what validation leaves of a value's risks. That of a list is that
// of its elements. A nil one lets anything through.
type schema struct {
	safe risk
	// doubted is what a validator in the unread module may take away too.
	doubted risk
	unread  unreadID
	fields  map[string]*schema
}

const maxSchemaDepth = 6

func (a *analysis) newSchema(s *schema) value {
	r := a.newRef(schemaRef)
	if r.schema = s; s == nil {
		r.schema = new(schema)
	}
	return r.value()
}

// both returns the schema of a value that has passed s and t.
func (s *schema) both(t *schema) *schema {
	if s == nil || t == nil {
		if s == nil {
			return t
		}
		return s
	}
	u := &schema{s.safe | t.safe, s.doubted | t.doubted, max(s.unread, t.unread), maps.Clone(s.fields)}
	for name, field := range t.fields {
		u.set(name, u.fields[name].both(field))
	}
	return u
}

// either returns the schema of a value that has passed s or t. A field that only
// one of them has is taken to be read only when that one applies.
func (s *schema) either(t *schema) *schema {
	if s == nil || t == nil {
		return nil
	}
	u := &schema{s.safe & t.safe, (s.safe | s.doubted) & (t.safe | t.doubted), max(s.unread, t.unread), maps.Clone(s.fields)}
	for name, field := range t.fields {
		if mine, shared := u.fields[name]; shared {
			field = mine.either(field)
		}
		u.set(name, field)
	}
	return u
}

func (s *schema) set(name string, field *schema) {
	if s.fields == nil {
		s.fields = map[string]*schema{}
	}
	s.fields[name] = field
}

// validate notes that v has passed s.
func (a *analysis) validate(v value, s *schema) {
	if s == nil || a.run == nil || v.opaque() {
		return
	}
	a.budget -= len(s.fields)
	a.learn(v.proves(s.safe))
	a.learn(v.doubts(s.doubted&^s.safe, s.unread, untested))
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if field := s.fields[name]; field != nil && (field.safe|field.doubted != 0 || len(field.fields) > 0) {
			a.validate(a.member(v, name), field)
		}
	}
}

// schemaOf reads a value as a schema, a shape made of them, or a Python type.
func (a *analysis) schemaOf(v value, depth int) (s *schema) {
	for i, r := range v.refs {
		next := a.schemaOfRef(r, depth)
		if i > 0 {
			next = s.either(next)
		}
		s = next
	}
	return s
}

func (a *analysis) schemaOfRef(r *ref, depth int) (s *schema) {
	a.budget--
	switch {
	case r.kind == schemaRef:
		return r.schema
	case r.kind == externalRef && r.language == tree.Python && among(r.last, harmlessTypes):
		return &schema{safe: anyRisk}
	case r.kind == classRef:
		return a.classSchema(r.class)
	case r.kind == recordRef && r.module == nil && depth < maxSchemaDepth:
		shape := new(schema)
		for name, field := range r.fields.all {
			if shape.set(name, nil); field.value.has(schemaRef) {
				shape.fields[name], s = a.schemaOf(field.value, depth+1), shape
			}
		}
	}
	return s
}

// schema returns what k establishes of its origin.
func (k fact) schema() *schema {
	if k.unread != 0 {
		return &schema{doubted: k.maybe, unread: k.unread}
	}
	return &schema{safe: k.maybe}
}

// probe returns what a validator establishes. It gets a value of the client's,
// and returns the value that goes on.
func (a *analysis) probe(validator func(v value) value) *schema {
	outer, s := a.run, new(schema)
	// Sinks that it reaches are no handler's, and so are not reported.
	a.run = &run{start: a.tick(), root: &origin{}, entry: &step{module: a.scope.module}}
	v := a.run.source("value")
	a.explore(nil, func() {
		base := len(a.facts)
		if result := validator(v).given(a.facts); len(result.refs) == 0 && result.form != null {
			s.safe = anyRisk &^ result.sure()
			for _, t := range result.atoms {
				if t.unread != 0 {
					s.safe, s.doubted, s.unread = s.safe&^t.risk, anyRisk&^result.sure(), t.unread
				}
			}
		}
		for _, k := range a.facts[base:] {
			if k.origin == v.atoms[0].origin {
				s = s.both(k.schema())
			} else if k.origin.parent == v.atoms[0].origin && !k.origin.cut {
				s.set(k.origin.name, s.fields[k.origin.name].both(k.schema()))
			}
		}
	})
	a.run = outer
	return s
}
