// Package flow follows the arguments of MCP handlers to dangerous calls.
//
// It is an abstract interpreter over [tree.Node], the same for every language.
// It works in three steps:
//
//  1. The top level of the server's modules is run, which builds their functions,
//     classes and tables, and registers handlers however they are wrapped.
//  2. Functions that this did not reach, and that may set something up, are run
//     with unknown arguments: often only a launcher calls them.
//  3. Each handler is run with arguments from the client, and then undone.
//
// A value carries an [atom] for each argument that went into it, with the risks
// that are left. Sanitisers take risks from the value. Checks become [facts]
// about the argument, which hold on one path and pass up through calls, so a
// validator needs no special shape. Calls are repeated from a [summary].
//
// What is known of libraries is in the rules_*.go files.
package flow

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// The analysis stops after this many steps, so its time is linear in the source.
const (
	baseBudget    = 5_000_000
	budgetPerNode = 40
)

// A place is where the analysis stands on the path that it is following.
type place struct {
	scope *scope
	frame *frame
	facts facts
	exit  exit

	journal     []write // of the branches being explored
	branchStart int     // when the innermost began
	repeats     int     // how often the enclosing loops run their body

	run *run // nil unless a handler is being run
}

type analysis struct {
	place
	registry

	all       []*module
	modules   [2]modules // by language
	rules     [2]*rules
	externals [2]map[string]*ref
	patterns  map[string]*pattern

	clock, budget, nesting int
	touches                int // how often a value of the client's was evaluated
	changes, oldestChange  int // see noteChange
	recursing              int // see maxRecursing
	lastPushed             *ref
	unfinished             string

	histories map[*tree.Node]*history
	functions []*ref          // the first closure of each
	codeNames map[string]bool // of all functions and classes
	methods   map[string][]*ref

	outermost   frame
	spareCalls  spares[call]
	spareFrames spares[frame]
	spareScopes spares[scope]

	unread   []string // the paths of modules, by unreadID
	doubts   map[sinkKey]doubt
	findings map[sinkKey]*finding.Finding
	result   Result
}

// Prepare compiles the rules, which [Analyse] otherwise does when it is first called.
func Prepare() { _, _ = pythonRules(), javaScriptRules() }

// Analyse reads files as one program. It skips those without a body.
func Analyse(files []*File) *Result {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Body == nil })
	definitions := 0
	for _, f := range files {
		definitions += len(f.codeNames)
	}
	a := &analysis{
		budget: baseBudget, rules: [2]*rules{tree.Python: pythonRules(), tree.JavaScript: javaScriptRules()},
		externals: [2]map[string]*ref{{}, {}}, patterns: map[string]*pattern{},
		histories: make(map[*tree.Node]*history, definitions),
		codeNames: map[string]bool{}, methods: map[string][]*ref{}, findings: map[sinkKey]*finding.Finding{}, registry: newRegistry(),
		doubts: map[sinkKey]doubt{},
	}
	a.addModules(files)
	share := budgetPerNode * a.findOwn(files)
	a.within(share, "starting the server", func() {
		for _, m := range a.all {
			if m.own {
				a.load(m)
			}
		}
		a.sweep()
	})
	a.within(share, "following the handlers", a.runHandlers)
	return a.finish()
}

// within gives a step of the analysis a budget of its own.
func (a *analysis) within(share int, doing string, step func()) {
	a.budget = baseBudget + share
	if step(); a.budget <= 0 {
		a.unfinished = "the limit on steps was reached while " + doing + "; scan smaller parts of the tree"
	}
}

func (a *analysis) startIn(s *scope) {
	a.outermost = frame{born: a.tick(), yields: nothing}
	a.place = place{scope: s, frame: &a.outermost, journal: a.journal[:0], repeats: 1}
}

// asMethod binds fn to an instance of its class, if it has one.
func (a *analysis) asMethod(fn *ref) value {
	switch {
	case fn.kind != functionRef || fn.original().owner == nil || fn.python() && fn.static:
		return fn.value()
	case fn.static || fn.classMethod:
		return a.newBound(fn, fn.original().owner.ref.value()).value()
	}
	owner := fn.original().owner
	self := owner.instance
	if self == nil {
		self = a.someInstance(owner)
	}
	return a.newBound(fn, self.value()).value()
}

func (a *analysis) noteFunction(fn *ref) {
	if a.run == nil {
		a.functions = append(a.functions, fn)
	}
	if fn.owner != nil {
		a.methods[fn.node.Text] = append(a.methods[fn.node.Text], fn)
	}
}

func (a *analysis) noteRun(fn *ref) {
	fn.history.ran = true
	if a.run != nil && a.run.handler != nil && !fn.history.reached {
		fn.history.reached = true
		a.result.Reached = append(a.result.Reached, Reach{fn.scope.module.file, fn.node, a.run.handler})
	}
}

func (a *analysis) finish() *Result {
	for key, f := range a.findings {
		if d, ok := a.doubts[key]; ok && rank(f.Severity) < rank(d.atWorst) {
			f.UnreadModule = d.module
		}
		a.result.Findings = append(a.result.Findings, *f)
	}
	if a.unfinished != "" {
		a.result.Unfinished = []string{a.unfinished}
	}
	return &a.result
}
