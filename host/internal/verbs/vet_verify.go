package verbs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/core/vet/report"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// maxGrade is above the grade of a target at the limits.
const maxGrade = 256 << 20

func vetVerify(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) != 2 {
		return verb.Outcome{}, verb.Usagef("give a GRADE and the PATH of its source")
	}
	failed := verb.Outcome{Case: verb.NotReproduced}
	grade, err := durable.ReadText(args[0], maxGrade)
	if err != nil {
		return failed, targetError(err)
	}
	grade, inBadge, err := badge.GradeIn(grade)
	if err != nil {
		return failed, verb.BadInput(fmt.Errorf("%s: %w", args[0], err))
	}
	opts, done := vetOptions(env)
	defer done()
	r, err := vet.Verify(grade, args[1], opts)
	if errors.Is(err, vet.ErrNotGrade) {
		return failed, verb.BadInput(fmt.Errorf("%s: %w", args[0], err))
	} else if err != nil {
		return failed, targetError(err)
	}
	outcome := verb.Outcome{Verdict: r.Outcome()}
	if outcome.Verdict == verdict.Broken {
		outcome.Case = verb.NotReproduced
	}
	err = report.JSON(env.Stdout, r)
	if r.Reproduced == nil {
		env.Notef("%v: %s", verdict.CouldNotLook, r.Reasons[0])
	}
	if inBadge {
		env.Notef(`only the report's "grade" was compared; "arcaeon sign check" checks the signature, the card and the rest`)
	}
	return outcome, err
}

// auditReport is the state of the record that the vet tools keep of their calls.
type auditReport struct {
	Enabled    bool          `json:"enabled"`
	Ledger     string        `json:"ledger"`
	OK         *bool         `json:"ok"`
	Rows       int64         `json:"rows"`
	FirstBreak *ledger.Break `json:"first_break"`
	Breaks     int64         `json:"breaks"`
	Scope      string        `json:"verified_scope"`
	Detail     string        `json:"detail"`
}

func vetAuditVerify(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		path := os.Getenv("MCP_VET_AUDIT_LEDGER")
		if path == "" {
			home, err := os.UserHomeDir()
			if err != nil {
				return verb.Outcome{}, verb.Usagef("there is no home folder; give a LEDGER, or set MCP_VET_AUDIT_LEDGER")
			}
			path = filepath.Join(home, ".mcp_vet", "audit.jsonl")
		}
		args = []string{path}
	}
	path, err := ledgerFile(args)
	if err != nil {
		return verb.Outcome{}, err
	}
	r := ledger.VerifyFile(path, ledger.Options{})
	out := auditReport{Enabled: true, Ledger: path, Scope: r.Scope}
	if r.Err == nil { // a ledger that cannot be read is not a broken one
		out.OK, out.Rows, out.FirstBreak, out.Breaks = r.OK, r.Rows, r.FirstBreak, r.Breaks
	}
	outcome := verb.Outcome{Verdict: r.Verdict}
	switch {
	case r.Verdict == verdict.Broken:
		out.Detail, outcome.Case = fmt.Sprintf("the chain is broken: %v", r.FirstBreak), verb.ChainBroken
	case r.Gap != nil:
		out.Detail = r.Detail
		defer env.Notef("%v: %v", verdict.CouldNotLook, r.AsError())
	default:
		out.Detail = "each row links to the one before; only a pin can show that none was cut from the end"
	}
	return outcome, report.JSON(env.Stdout, out)
}
