package vet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/check"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/core/vet/version"
)

// grade scans the target.
func (t *target) grade(opts Options) *TargetGrade {
	t.parse(opts)
	g := &TargetGrade{
		Tool: toolName, ToolVersion: version.Tool, Target: t.label, Folder: t.label, Schema: targetSchema,
		SourceSHA256: t.digest(func(s *source) string { return s.hash }),
		FilesScanned: []string{}, FilesSkipped: t.skipped, FilesPruned: len(t.pruned), Findings: []finding.Finding{},
		BlindSpots: blindSpots(), RecordStatic: Record{Evidence: "static"},
		Scope: Scope{
			NoSuppress: opts.NoSuppress, Handlers: []Handler{}, Suppressed: []Suppressed{}, Unheeded: []Unheeded{},
			Unread: []Unread{}, Unfinished: []string{},
		},
	}
	if t.root == nil {
		g.Folder = path.Dir(t.label)
	}
	var files []*flow.File
	for _, s := range t.sources {
		g.include(s)
		if s.surveyed != nil {
			files = append(files, s.surveyed)
		}
	}
	if len(files) > 0 {
		g.notePrunedImports(t, g.analyse(files, flow.Analyse))
	}
	sortFindings(g.Findings)
	if !opts.NoSuppress {
		g.suppress(t.sources)
	}
	g.hideSecrets(t.sources)
	g.conclude(t, len(files))
	g.BatteryDigest, g.ScriptTrees = batteryDigest(), t.scriptTrees()
	for _, s := range t.sources {
		s.file, s.surveyed = nil, nil // the grade keeps the text, and has no use for the trees
	}
	return g
}

// include adds what is known of one file alone.
func (g *TargetGrade) include(s *source) {
	if s.hash != "" {
		g.FilesScanned = append(g.FilesScanned, s.path)
	}
	if s.crashed {
		g.Unfinished = append(g.Unfinished, "a bug stopped the checks of "+s.path)
	}
	g.Findings, g.Unread = append(g.Findings, s.findings...), append(g.Unread, s.unread...)
	if len(s.unread) == 0 {
		return
	}
	first := s.unread[0]
	detail := "no check ran on this file: " + first.Reason
	if s.parsed() {
		detail = fmt.Sprintf("no check ran on %s of this file: %s", count(len(s.unread), "part"), first.Reason)
	}
	g.Findings = append(g.Findings, finding.Finding{Check: finding.Parse, Severity: finding.Info, File: s.path, Line: first.Line, Detail: detail})
}

// analyse adds what takes the whole program to find, and returns the files
// that a handler can reach.
func (g *TargetGrade) analyse(surveyed []*flow.File, follow func([]*flow.File) *flow.Result) (inReach map[*tree.File]bool) {
	flows := &flow.Result{Unfinished: []string{"a bug stopped the analysis of flows"}}
	var following sync.WaitGroup
	following.Go(func() { survives(func() { flows = follow(surveyed) }) })
	await := func() *flow.Result {
		following.Wait()
		return flows
	}
	files := make([]*tree.File, len(surveyed))
	for i, f := range surveyed {
		files[i] = f.File
	}
	var checked check.Result
	if !survives(func() { checked = check.Program(files, await) }) {
		g.Unfinished = append(g.Unfinished, "a bug stopped the checks of handlers")
	}
	following.Wait()
	g.Unfinished = append(g.Unfinished, slices.Sorted(slices.Values(flows.Unfinished))...)
	g.Findings = append(append(g.Findings, flows.Findings...), checked.Findings...)
	g.Excepts = Excepts(checked.Coverage)

	for _, h := range flows.Handlers {
		g.Handlers = append(g.Handlers, Handler{Name: h.Name, File: h.File.Path, Line: h.Line})
	}
	slices.SortFunc(g.Handlers, func(a, b Handler) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
	g.Handlers = slices.Compact(g.Handlers)
	g.HandlerCount = len(g.Handlers)

	for _, f := range files {
		if r, asked := checked.Records[f.Path]; asked && (!g.RecordStatic.Asked || r.GatesMet < *g.RecordStatic.GatesMet) {
			g.RecordStatic = Record{Evidence: "static", Asked: true, Presence: &r.Gates.Presence, Gates: &r.Gates, GatesMet: &r.GatesMet}
		}
	}
	inReach = map[*tree.File]bool{}
	for _, h := range flows.Handlers {
		inReach[h.File] = true
	}
	for _, r := range flows.Reached {
		inReach[r.File] = true
	}
	return inReach
}

func sortFindings(findings []finding.Finding) {
	order := append(Checks(), finding.Parse)
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		if a.File != b.File {
			return cmp.Compare(a.File, b.File)
		}
		return cmp.Or(cmp.Compare(slices.Index(order, a.Check), slices.Index(order, b.Check)), cmp.Compare(a.Line, b.Line),
			cmp.Compare(rank(b.Severity), rank(a.Severity)), cmp.Compare(a.Detail, b.Detail))
	})
}

// rank orders the severities, from 1 up.
func rank(s finding.Severity) int {
	return 1 + slices.Index([]finding.Severity{finding.Info, finding.Low, finding.Medium, finding.High}, s)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
