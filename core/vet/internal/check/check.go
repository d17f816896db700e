// Package check holds the checks of vet that are not taint flows. Each is written
// once, over the tree, for every language.
package check

import (
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A Result is what [Program] found.
type Result struct {
	Findings []finding.Finding
	// Records has an entry for each file of which audit-record was asked.
	Records  map[string]Record
	Coverage Coverage
}

// A Record is what the source shows of a server's record of its calls.
type Record struct {
	Gates    finding.Gates
	GatesMet int
}

// Coverage says how many except and catch clauses except-returns-success judged.
type Coverage struct {
	Clauses  int // in all files
	Reached  int // of those, in a function that a handler can call
	Exempt   int // of those reached, with a fallback that is explained
	Reported int // of those reached, with a finding
}

// File runs the checks that need only one file. It is safe for concurrent use.
func File(f *tree.File, source []byte) []finding.Finding {
	return secretsInCode(f, source)
}

// Program runs the checks that need the whole project and its handlers. It does
// what it can before it calls await, so the flows can be followed meanwhile.
func Program(files []*tree.File, await func() *flow.Result) Result {
	s := takeSurvey(files)
	r := Result{Findings: zeroAuth(s)}
	if len(files) > 1 { // there is time to spare
		poisonGrammar()
		Redact("")
	}
	s.reach(await())
	r.Findings = append(r.Findings, toolPoisoning(s.flows.Descriptions)...)
	r.auditRecord(s)
	r.Findings = append(r.Findings, unreceiptedAllows(s)...)
	r.exceptReturnsSuccess(s)
	return r
}
