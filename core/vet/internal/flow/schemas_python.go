package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const harmlessTypes = "int float bool complex Decimal UUID UUID4 date datetime time timedelta " +
	"PositiveInt NonNegativeInt NegativeInt StrictInt StrictBool StrictFloat PositiveFloat NonNegativeFloat"

// typeArguments evaluates a generic type, such as Optional[int], to the types or
// the schema that its values have.
func (a *analysis) typeArguments(generic *ref, arguments *tree.Node) value {
	nodes := []*tree.Node{arguments}
	if arguments.Is(tree.List) {
		nodes = arguments.Kids
	}
	if generic.last == "Literal" {
		return a.newSchema(&schema{safe: anyRisk})
	}
	types := a.evalItems(nodes)
	if generic.last != "Annotated" || len(types) == 0 {
		if all := joinAll(types); !slices.ContainsFunc(types, func(t value) bool { return t.form == unknown && t.opaque() }) {
			return value{refs: all.refs}
		}
		return value{}
	}
	if types[0].has(classRef) {
		return types[0]
	}
	var s *schema
	for i, t := range types {
		s = s.both(a.schemaOf(t, 0))
		if t.isText() && i > 0 {
			a.describe(a.scope.module, nodes[min(i, len(nodes)-1)], t)
		}
	}
	return a.newSchema(s)
}

// fieldSchema returns the schema of a parameter or a model's field.
func (a *analysis) fieldSchema(annotation, otherwise *tree.Node) *schema {
	s := a.schemaOf(a.eval(annotation), 0)
	if otherwise.Is(tree.Call) {
		if field := a.eval(otherwise).only(schemaRef); field != nil {
			s = s.both(field.schema)
		}
	}
	return s
}

// constraints is pydantic's Field and its kin.
func (a *analysis) constraints(c *call) value {
	s := new(schema)
	if p := c.arg(-1, "pattern regex"); p.form != unset {
		s.safe = a.patternOf(p).ifFound
	}
	return a.newSchema(s)
}

func (a *analysis) validatorType(c *call) value {
	return a.newSchema(a.probe(func(v value) value { return a.apply(c.arg(0, "func").known(), c.with(v)) }))
}

// classSchema returns the schema of an enum or a pydantic model.
func (a *analysis) classSchema(c *class) *schema {
	switch {
	case c.extends("Enum StrEnum IntEnum"):
		return &schema{safe: anyRisk}
	case c.schema != nil || !c.extends("BaseModel TypedDict") && len(c.variables) == 0 || c.scope.module.file.Language != tree.Python:
		return c.schema
	}
	c.schema = new(schema) // which a model that holds itself then finds
	s, outer := new(schema), a.scope
	for _, k := range slices.Backward(c.lineage) {
		a.scope = k.scope
		for _, n := range k.variables {
			s.set(n.Kid(0).Text, a.fieldSchema(n.Kid(2), n.Kid(1)))
		}
		for _, n := range k.node.Kid(1).From(0) {
			if n.Is(tree.Func) {
				s = s.both(a.validatorSchema(c, n))
			}
		}
	}
	a.scope, c.schema = outer, s
	return s
}

// validatorSchema returns what a model's method establishes, if it is a validator.
func (a *analysis) validatorSchema(c *class, method *tree.Node) (s *schema) {
	for _, decorator := range method.Kid(2).From(0) {
		run := func(args ...value) value {
			return a.apply(unbound(c.lineage, method.Text), &call{node: method, args: args})
		}
		switch decorator.Kid(0).LastName() {
		case "field_validator", "validator":
			found := a.probe(func(v value) value { return run(c.ref.value(), v) })
			s = new(schema)
			for _, field := range slices.DeleteFunc(slices.Clone(decorator.From(1)), func(n *tree.Node) bool { return !isString(n) }) {
				s.set(field.Text, found)
			}
		case "model_validator":
			s = a.probe(func(v value) value {
				self := a.newInstance(c)
				self.made(&self.spread).value = v
				run(self.value(), v)
				return v
			})
		}
	}
	return s
}
