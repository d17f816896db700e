package check

import (
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// gateReports has what to say of each gate, in order, when it is the first unmet.
var gateReports = [...]struct {
	severity    finding.Severity
	detail, fix string
}{
	{finding.Medium, "no record of tool calls was found in what the handlers reach",
		"Write a row for every call, or run the server behind `arcaeon proxy`."},
	{finding.Medium, "calls are recorded, but not with all of the tool's name, the time and the input",
		"Put the tool's name, a timestamp, and the arguments or their digest in each row."},
	{finding.Medium, "calls are recorded, but nothing would show that the record was changed",
		"Chain each row to the hash of the one before, or write to an append-only ledger."},
	{finding.Low, "the record of calls is tamper-evident, but no code verifies it",
		"Add a function or command that checks the chain from its first row."},
}

// Words for the gates, as [snake] or [fenced] spells them.
var (
	toolFields = words{"tool", "tool_name", "toolname", "tool_invoked", "tool_called"}
	timeFields = words{
		"ts", "timestamp", "timestamp_utc", "occurred_at", "created_at", "logged_at", "recorded_at", "event_time", "asctime",
		"at", "time", "time_ns", "now", "utcnow", "isoformat", "strftime", "to_iso_string", "get_time", "to_utc_string", "date",
	}
	inputFields = words{
		"args", "kwargs", "arguments", "params", "parameters", "input", "inputs", "payload", "request",
		"args_digest", "args_hash", "input_digest", "input_hash", "arguments_digest", "arguments_hash",
	}
	sealedImports = words{"ledger", "immudb", "trillian", "sigstore", "_worm_", "append_only", "auditlog", "audit_log", "opentelemetry"}
	chainNames    = words{"_chain_", "prev_hash", "previous_hash", "head_hash", "last_hash", "_signature_", "hmac", "merkle"}
	hashNames     = words{"sha256", "sha384", "sha512", "sha224", "sha3_", "sha_256", "blake2"}
	linkNames     = words{"_prev", "_head_", "_last_", "_link_", "_tip_"}
	verifierNames = words{"verify", "replay", "reconstruct", "audit_check", "check_chain", "validate_chain", "attest"}
)

// A sign is what a name says about a record.
type sign uint8

const (
	toolSign sign = 1 << iota
	timeSign
	inputSign
	chainSign
	hashSign
	linkSign
	verifierSign
	sealedSign

	completeSigns = toolSign | timeSign | inputSign
)

func signsOfName(name string) (signs sign) {
	plain := snake(name)
	fence := "_" + plain + "_"
	for bit, has := range [...]bool{
		toolFields.has(plain), timeFields.has(plain), inputFields.has(plain), chainNames.within(fence),
		hashNames.within(fence), linkNames.within(fence), verifierNames.start(plain), sealedImports.within(fence),
	} {
		if has {
			signs |= 1 << bit
		}
	}
	return signs
}

type auditor struct {
	ofName func(string) sign
	tools  map[string]bool // the handlers' names
}

// signs collects what the names below a node say.
func (a *auditor) signs(root *tree.Node) (signs sign) {
	root.Walk(func(n *tree.Node) bool {
		switch name := nameOf(n); {
		case n.Is(tree.Call):
			signs |= a.ofName(n.Kid(0).LastName()) & verifierSign
		case n.Is(tree.Func):
			signs |= a.ofName(name) & verifierSign
		case n.Is(tree.Import):
			signs |= a.ofName(name) & (sealedSign | chainSign)
		case name != "":
			signs |= a.ofName(name) &^ (verifierSign | sealedSign)
		case n.Is(tree.String) && (strings.Contains(n.Text, "=") || isInsert(n.Text)):
			// Fields of a format such as "tool=%s args=%s", or a statement's columns.
			for word := range namesIn(n.Text[:min(len(n.Text), 4*maxName)]) {
				signs |= a.ofName(word) & completeSigns
			}
		}
		return true
	})
	return signs
}

// auditRecord judges the record of calls of a project that has handlers and starts
// a server. The project is one server, with at most one finding.
func (r *Result) auditRecord(s *survey) {
	handlers := s.flows.Handlers
	if len(handlers) == 0 || !s.starts {
		return
	}
	a := auditor{ofName: remember(signsOfName), tools: map[string]bool{}}
	for _, h := range handlers {
		a.tools[h.Name] = true
	}
	calls := slices.Concat(s.calls, middlewareCalls(s))
	var records []site
	for _, at := range calls {
		if a.records(at.node) {
			records = append(records, at)
		}
	}
	record := Record{Gates: a.gates(records, calls)}
	g := record.Gates
	met := []bool{g.Presence, g.Completeness, g.TamperEvidence, g.Reconstructability}
	for _, ok := range met {
		if ok {
			record.GatesMet++
		}
	}
	r.Records = map[string]Record{}
	for _, h := range handlers {
		r.Records[h.File.Path] = record
	}
	if first := slices.Index(met, false); first >= 0 {
		at := site{file: handlers[0].File, node: &tree.Node{Line: int32(handlers[0].Line)}}
		if len(records) > 0 {
			at = records[0]
		}
		report := gateReports[first]
		f := at.finding(finding.AuditRecord, report.severity, report.detail, report.fix)
		f.Gates = &g
		r.Findings = append(r.Findings, f)
	}
}

// gates judges the calls that write a record, among all that are in reach.
func (a *auditor) gates(records, calls []site) (g finding.Gates) {
	if len(records) == 0 {
		return g
	}
	g.Presence = true
	seen := map[*tree.Node]bool{}
	once := func(n *tree.Node) sign {
		if seen[n] {
			return 0
		}
		seen[n] = true
		return a.signs(n)
	}
	// A row is often built by one function and written by another.
	writers := map[string]bool{}
	for _, at := range records {
		if at.fn != nil && at.fn.Text != "" {
			writers[at.fn.Text] = true
		}
		g.Completeness = g.Completeness || once(at.fn)&completeSigns == completeSigns
	}
	var passed sign
	for _, at := range calls {
		if !g.Completeness && writers[at.node.Kid(0).LastName()] {
			passed |= a.signs(at.node)
		}
	}
	clear(seen)
	for _, at := range records {
		g.Completeness = g.Completeness || passed != 0 && (passed|once(at.fn))&completeSigns == completeSigns
	}
	for _, at := range records {
		signs := once(at.file.Body)
		g.TamperEvidence = g.TamperEvidence || signs&(chainSign|sealedSign) != 0 || signs&(hashSign|linkSign) == hashSign|linkSign
		g.Reconstructability = g.Reconstructability || signs&verifierSign != 0
	}
	if g.TamperEvidence {
		for _, at := range calls {
			g.Reconstructability = g.Reconstructability || once(at.file.Body)&verifierSign != 0
		}
	}
	return g
}
