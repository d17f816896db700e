// Package finding holds what vet reports.
package finding

// A Check names a class of flaw.
type Check string

// The checks, in the order of reports.
const (
	UnsafeExec           Check = "unsafe-exec"
	UnsafeDeser          Check = "unsafe-deser"
	SSRF                 Check = "ssrf"
	PathTraversal        Check = "path-traversal"
	SQLInjection         Check = "sql-injection"
	ToolPoisoning        Check = "tool-poisoning"
	ZeroAuth             Check = "zero-auth"
	SecretInCode         Check = "secret-in-code"
	AuditRecord          Check = "audit-record"
	UnreceiptedAllow     Check = "unreceipted-allow"
	ExceptReturnsSuccess Check = "except-returns-success"

	// Parse is no check: it marks source that could not be read.
	Parse Check = "parse"
)

// A Severity says how much a finding matters. Only High fails a scan.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
	Info   Severity = "info"
)

// A Finding is one flaw at one place. For a flow, that place is the sink.
type Finding struct {
	Check    Check    `json:"check"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Detail   string   `json:"detail"`
	Gates    *Gates   `json:"gates,omitempty"`
	// Via is the way from a handler to the finding.
	Via []Step `json:"via,omitempty"`

	// Fix is advice, which the text and SARIF formats show.
	Fix string `json:"-"`
	// UnreadModule is the path of a module that the flow goes through, if the
	// severity cannot be settled because that module was not read.
	UnreadModule string `json:"-"`
	// Hide is text of the source, such as a secret, that no report may show.
	Hide []string `json:"-"`
}

// A Step is one place on the way from a handler.
type Step struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Handler string `json:"handler"`
	Note    string `json:"note,omitempty"` // what happens there
}

// Gates are what a server's record of its calls achieves.
type Gates struct {
	Presence           bool `json:"presence"`
	Completeness       bool `json:"completeness"`
	TamperEvidence     bool `json:"tamper_evidence"`
	Reconstructability bool `json:"reconstructability"`
}
