package verbs

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var badgeVerb = verb.Verb{
	Name: "badge", Family: verb.Prove, Summary: "sum up a scan of an MCP server as a card and a report",
	Usage: []string{"PATH [--receipt] [--sealed [--ns NS]] [--svg FILE] [--no-suppress]"},
	Help: `Scans PATH as "vet" does, and exits as it does. It prints a card as one line
of Markdown, a blank line, and a JSON report. A badge says what a scan found in
exactly these bytes. It is no review and no certification.

--receipt signs the grade with MCP_VET_RECEIPT_KEY, for "sign check", and puts
that grade, with each finding, in the report. Without the key or the sign plugin,
the report says UNSIGNED. "arcaeon sign keygen --receipt -o FILE" makes a key.`,
	Examples: []string{"arcaeon badge ./server --svg scan.svg", "arcaeon badge ./server --receipt >badge.md"},
	Setup:    func(flags *pflag.FlagSet) verb.Run { return badgeFlags(flags).run },
}

// A badgeRequest is the flags of badge and seal.
type badgeRequest struct {
	receipt, sealed, noSuppress *bool
	namespace, svg              *string
}

func badgeFlags(flags *pflag.FlagSet) badgeRequest {
	return badgeRequest{
		receipt:    flags.Bool("receipt", false, "sign the grade"),
		sealed:     flags.Bool("sealed", false, `also log and pin the scan, as "seal" does; implies --receipt`),
		namespace:  textFlag(flags, "ns", "the name `NS` of the sealed scans at the witness"),
		svg:        textFlag(flags, "svg", "also write the card to `FILE`, whose name ends in .svg"),
		noSuppress: flags.Bool("no-suppress", false, "disregard vet-ignore comments"),
	}
}

func (req badgeRequest) run(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	var seal func(*badge.Report) *badge.Sealing
	switch {
	case len(args) != 1 || args[0] == "" || args[0] == stdinPath:
		err = verb.Usagef("give one PATH, of a folder or a file")
	case *req.svg != "" && !strings.EqualFold(filepath.Ext(*req.svg), ".svg"):
		err = verb.Usagef("--svg overwrites its FILE, so that must end in .svg")
	case *req.sealed:
		seal, err = sealer(env, *req.namespace)
	case *req.namespace != "":
		err = verb.Usagef("--ns needs --sealed")
	}
	if err != nil {
		return outcome, err
	}
	grade, report, err := req.scan(env, args[0])
	if err != nil {
		return outcome, err
	}
	if *req.svg != "" { // before a seal, so that a wrong path costs no pin
		if err := os.WriteFile(*req.svg, report.SVG(), 0o666); err != nil {
			return outcome, verb.BadInput(fmt.Errorf("the card cannot be saved: %w", err))
		}
	}
	if seal != nil {
		report.Sealing = seal(report)
	}
	if err := printBadge(env, report); err != nil {
		return outcome, err
	}
	vetNotes(env, &grade.Scope)
	outcome.Verdict = grade.Outcome()
	if s := report.Sealing; s != nil && !s.Sealed {
		env.Notef("not sealed: %s", s.Reason)
		if outcome.Verdict != verdict.Broken && outcome.Verdict != verdict.NoGradeableFiles {
			outcome = verb.Outcome{Case: verb.Unsealed}
		}
	}
	return outcome, nil
}

// printBadge prints only ASCII, so that a shell that recodes what it redirects,
// as Windows PowerShell does, cannot change what was signed.
func printBadge(env *verb.Env, report *badge.Report) error {
	text, err := canon.Form{KeepOrder: true, ASCII: true, Indent: 2}.Line(report)
	if err == nil {
		_, err = fmt.Fprintf(env.Stdout, "%s\n\n%s", report.Markdown(), text)
	}
	return err
}

// scan grades the target and sums that up, signed if it was asked for.
func (req badgeRequest) scan(env *verb.Env, path string) (*vet.TargetGrade, *badge.Report, error) {
	opts, done := vetOptions(env)
	defer done()
	opts.NoSuppress = *req.noSuppress
	at := time.Now()
	grade, err := vet.GradeTarget(path, opts)
	if err != nil {
		return nil, nil, targetError(err)
	}
	text, err := json.Marshal(grade)
	if err != nil {
		return nil, nil, err
	}
	shown, err := badge.ParseGrade(text)
	if err != nil {
		return nil, nil, err
	}
	report := badge.New(shown, at)
	if !*req.receipt && !*req.sealed {
		return grade, report, nil
	}
	if report.Receipt, err = signGrade(env, badge.SignRequest{Grade: text, Time: at.Unix()}); report.Receipt.Signed {
		report.Grade = text
	} else if err == nil {
		env.Notef(`%s; to sign, run "arcaeon plugin add sign" once, and set %s to a key from "arcaeon sign keygen --receipt"`,
			report.Receipt.Status, badge.KeyVariable)
	}
	return grade, report, err
}

func signGrade(env *verb.Env, req badge.SignRequest) (receipt badge.Receipt, err error) {
	ask, done, err := env.Service(badge.SignService)
	if errors.Is(err, verb.ErrNoPlugin) {
		return badge.Unsigned("the sign plugin is not installed"), nil
	} else if err != nil {
		return receipt, err
	}
	defer done()
	var reply badge.SignReply
	text, err := json.Marshal(req)
	if err == nil {
		text, err = ask(text)
	}
	if err == nil {
		err = json.Unmarshal(text, &reply)
	}
	if err != nil {
		return receipt, fmt.Errorf("the grade could not be signed: %w", err)
	}
	if reply.BadKey != "" {
		return receipt, verb.BadInput(fmt.Errorf(`%s cannot be used: %s; set it to the content of a file from "arcaeon sign keygen --receipt -o FILE"`,
			badge.KeyVariable, reply.BadKey))
	}
	return reply.Receipt, nil
}
