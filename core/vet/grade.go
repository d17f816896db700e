package vet

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// The verdicts that a grade can state.
const (
	HighFindings   = "high-severity findings"
	MediumFindings = "medium-severity findings"
	LowFindings    = "low-severity findings"
	InfoFindings   = "informational findings only"
	NoFindings     = "no findings in checked classes"
	// Incomplete stands in for the last three if the scan left a gap.
	Incomplete = "COULD NOT LOOK"
	// Unparseable is for one file, and NothingGradeable for a target.
	Unparseable      = "unparseable — 0 checks ran"
	NothingGradeable = "NO GRADEABLE FILES"
)

// A TargetGrade is the result of scanning a folder or a file. Its paths are
// relative to that folder, or to the file's, and use "/".
type TargetGrade struct {
	Tool        string `json:"tool"`
	ToolVersion string `json:"tool_version"`
	Target      string `json:"target"`
	// SourceSHA256 is a file's own hash or, for a folder, that of the sorted
	// lines "path:hash" of FilesScanned.
	SourceSHA256 string            `json:"source_sha256"`
	FilesScanned []string          `json:"files_scanned"` // those whose bytes were read
	FilesSkipped []string          `json:"files_skipped"` // pruned or not source, but not both
	ChecksRun    []finding.Check   `json:"checks_run"`    // those that ran on every file
	Findings     []finding.Finding `json:"findings"`
	BlindSpots   []string          `json:"blind_spots"`
	Verdict      string            `json:"verdict"`
	PerFile      map[string]string `json:"per_file"`
	Schema       int               `json:"schema"`

	// FilesPruned counts the source files among FilesSkipped.
	FilesPruned int `json:"files_pruned"`
	// RecordStatic is that of the server whose record meets the fewest gates.
	RecordStatic Record `json:"record_static"`
	Scope

	// Folder is what the paths are relative to: Target, or a file's folder.
	Folder string `json:"-"`

	quotes *quotes
}

// A FileGrade is the result of scanning one file, which it names as Target does.
type FileGrade struct {
	Tool          string            `json:"tool"`
	ToolVersion   string            `json:"tool_version"`
	Target        string            `json:"target"`
	SourceSHA256  string            `json:"source_sha256"`
	ChecksRun     []finding.Check   `json:"checks_run"`
	Findings      []finding.Finding `json:"findings"`
	BlindSpots    []string          `json:"blind_spots"`
	Verdict       string            `json:"verdict"`
	RecordStatic  Record            `json:"record_static"`
	RecordDynamic *Record           `json:"record_dynamic"` // always nil: nothing is run
	Schema        int               `json:"schema"`
	Scope
}

const (
	targetSchema = 1
	fileSchema   = 2
)

// A Scope says what a grade rests on, and what it leaves out.
type Scope struct {
	BatteryDigest string `json:"battery_digest"`
	// ScriptTrees is the SHA-256 of what [Options.LowerJS] made of the source, if
	// there are scripts. BatteryDigest does not cover that parser.
	ScriptTrees  string    `json:"script_trees_digest,omitempty"`
	HandlerCount int       `json:"handler_count"`
	Handlers     []Handler `json:"handlers"`
	// NoSuppress is [Options.NoSuppress].
	NoSuppress      bool         `json:"no_suppress"`
	SuppressedCount int          `json:"suppressed_count"`
	Suppressed      []Suppressed `json:"suppressed"`
	// Unheeded lists the vet-ignore comments that suppress nothing.
	Unheeded []Unheeded `json:"unheeded_comments"`
	Unread   []Unread   `json:"unread"`
	// Unfinished says what stopped the analysis, if anything did.
	Unfinished []string `json:"unfinished"`
	// Gap is set if the scan is incomplete, even if something is high.
	*verdict.Gap

	// Excepts counts the clauses that except-returns-success judged.
	Excepts Excepts `json:"-"`

	outcome verdict.Verdict
}

// Outcome is Broken if a finding is high; otherwise NoGradeableFiles or
// CouldNotLook if Gap is set; otherwise Verified. That last says that the checks
// ran on all of the source, and not that the server is safe.
func (s *Scope) Outcome() verdict.Verdict { return s.outcome }

// A Handler is a function that a client can call, and where it is registered.
type Handler struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Suppressed is a finding that a vet-ignore comment set aside.
type Suppressed struct {
	finding.Finding
	Reason string `json:"reason"`
}

// An Unheeded is a vet-ignore comment without effect.
type Unheeded struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// An Unread is source that no check saw. Line is 0 for a whole file or folder.
type Unread struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Cause   Cause  `json:"cause"`
	Reason  string `json:"reason"`
}

// A Cause is the fixed word for why source is unread.
type Cause string

// The causes.
const (
	CauseAccess   Cause = "access"    // no permission, a broken link, a pipe or a device
	CauseLink     Cause = "link"      // it lies outside the target
	CauseSize     Cause = "size"      // it is too large
	CausePruned   Cause = "pruned"    // it is pruned, and the server imports it
	CauseSyntax   Cause = "syntax"    // it does not parse
	CauseFrontEnd Cause = "front_end" // the parser of its language is absent, or failed
)

// A Record is what the source shows of a server's record of its calls. The last
// three fields are nil unless audit-record was asked of it.
type Record struct {
	Evidence string         `json:"evidence"`
	Asked    bool           `json:"asked"`
	Presence *bool          `json:"presence"`
	Gates    *finding.Gates `json:"gates"`
	GatesMet *int           `json:"gates_met"`
}

// Excepts counts except and catch clauses.
type Excepts struct {
	Clauses  int // in all files
	Reached  int // of those, in a function that a handler can call
	Exempt   int // of those, returning a success that a comment explains
	Reported int // of those reached, with a finding
}

// Line returns a line of a scanned file with its secrets hidden, or "". It is
// not escaped for a terminal. It is not safe for concurrent use.
func (g *TargetGrade) Line(file string, line int) string { return g.quotes.line(file, line) }

// asFile restates the grade of one file under a name.
func (g *TargetGrade) asFile(name string) *FileGrade {
	f := &FileGrade{
		Tool: g.Tool, ToolVersion: g.ToolVersion, Target: name, SourceSHA256: g.SourceSHA256, ChecksRun: g.ChecksRun,
		Findings: g.Findings, BlindSpots: g.BlindSpots, Verdict: g.Verdict, RecordStatic: g.RecordStatic,
		Schema: fileSchema, Scope: g.Scope,
	}
	if f.outcome == verdict.NoGradeableFiles {
		f.Verdict, f.outcome = Unparseable, verdict.CouldNotLook
	}
	g.rename(name)
	return f
}

// rename gives every place in the grade of one file another file name.
func (g *TargetGrade) rename(name string) {
	g.eachFinding(func(f *finding.Finding) {
		f.File, f.Via = name, slices.Clone(f.Via)
		for i := range f.Via {
			f.Via[i].File = name
		}
	})
	for i := range g.Handlers {
		g.Handlers[i].File = name
	}
	for i := range g.Unheeded {
		g.Unheeded[i].File = name
	}
	for i := range g.Unread {
		g.Unread[i].File = name
	}
}

// eachFinding visits the findings, suppressed ones included.
func (g *TargetGrade) eachFinding(visit func(*finding.Finding)) {
	for i := range g.Findings {
		visit(&g.Findings[i])
	}
	for i := range g.Suppressed {
		visit(&g.Suppressed[i].Finding)
	}
}
