package flow

// Kinds of zod's, and of libraries like it, that admit nothing harmful.
const (
	harmlessKinds = "number int bigint boolean date enum nativeEnum literal null undefined nan picklist uuid guid cuid cuid2 ulid " +
		"datetime time duration integer valid oneOf alphanum hex Number Integer Boolean Literal Enum"
	wrappingKinds = "object strictObject looseObject array set optional nullable nullish tuple Object Array Optional"
	parseMethods  = "parse parseAsync safeParse safeParseAsync spa validateSync validateAsync assert"
)

// buildSchema is a call of the schema library itself, as z.string() is.
func (a *analysis) buildSchema(name string, c *call) value {
	switch {
	case among(name, harmlessKinds):
		return a.newSchema(&schema{safe: anyRisk})
	case among(name, wrappingKinds):
		return a.newSchema(a.schemaOf(a.oneOf(c.arg(0, "")), 0))
	case among(name, "union discriminatedUnion preprocess Union"):
		return a.newSchema(a.schemaOf(a.oneOf(c.arg(len(c.args)-1, "")), 0))
	case among(name, parseMethods) && len(c.args) > 1:
		a.validate(c.args[1], a.schemaOf(c.args[0], 0))
		return c.args[1]
	case name == "pipe":
		var s *schema
		for _, stage := range c.args {
			s = s.both(a.schemaOf(stage, 0))
		}
		return a.newSchema(s)
	case name == "description":
		c.name = "describe"
		return a.schemaMethod(nil, c)
	case name == "regex":
		return a.schemaMethod(nil, c)
	}
	return a.newSchema(nil)
}

// oneOf returns v or, if it is a list, any of its items.
func (a *analysis) oneOf(v value) value {
	if v.has(listRef) {
		return a.element(v)
	}
	return v
}

func (a *analysis) schemaMember(r *ref, name string) value {
	if field, ok := r.schema.fields[name]; ok && name != "shape" {
		return a.newSchema(field)
	}
	if among(name, "shape enum element") {
		return r.value()
	}
	return value{}
}

// schemaMethod is a method of a schema, such as regex or parse.
func (a *analysis) schemaMethod(s *schema, c *call) value {
	first := c.arg(0, "").known()
	switch name := c.name; {
	case among(name, parseMethods):
		return a.parseWith(s, first, name[0] == 's')
	case name == "describe":
		a.describe(a.scope.module, c.node.Kid(1), first)
	case among(name, harmlessKinds):
		s = s.both(&schema{safe: anyRisk})
	case among(name, "regex pattern matches"):
		s = s.both(&schema{safe: a.patternOf(first).ifFound})
	case name == "startsWith":
		s = s.both(a.probe(func(v value) value { return v.given(startsWith(v, first).yes) }))
	case name == "refine":
		s = s.both(a.probe(func(v value) value { a.learn(a.apply(first, c.with(v)).truth().yes); return v }))
	case name == "superRefine" || name == "custom":
		s = s.both(a.probe(func(v value) value { a.apply(first, c.with(v, value{})); return v }))
	case name == "transform":
		s = s.both(a.probe(func(v value) value { return a.contents(a.apply(first, c.with(v, value{}))) }))
	case among(name, "extend merge and pipe keys"):
		s = s.both(a.schemaOf(first, 0))
	case name == "or":
		s = s.either(a.schemaOf(first, 0))
	}
	return a.newSchema(s)
}

func (a *analysis) parseWith(s *schema, v value, wrapped bool) value {
	a.validate(v, s)
	if v = v.given(a.facts); !wrapped {
		return v
	}
	r := a.newRef(recordRef)
	r.field("data").value, r.field("success").value, r.field("error").value = v, value{}, value{}
	return r.value()
}

// isForeignSchema reports whether a parse method is that of a schema that cannot
// be read, because it comes from another package or from a bundled copy of zod.
func isForeignSchema(receiver value, c *call) bool {
	if receiver.has(schemaRef) || len(receiver.atoms) > 0 {
		return false
	}
	for _, r := range receiver.refs {
		if r.fields.get("_def") != nil || r.fields.get("_zod") != nil {
			return true
		}
	}
	return mentions(c.receiverName(), "schema") && !receiver.has(instanceRef) || receiver.opaque() && c.name != "assert"
}
