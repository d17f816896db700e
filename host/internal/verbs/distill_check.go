package verbs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (c distillCommand) checkReceipts(env *verb.Env, args []string) (verb.Outcome, error) {
	path := *c.check
	if path == stdinPath {
		return verb.Outcome{}, verb.Usagef("--check needs a file; only INPUT can be standard input")
	}
	var original *distill.Original
	if len(args) == 1 {
		input, err := readDistillInput(env, args[0])
		if err != nil {
			return verb.Outcome{}, err
		}
		if original, err = distill.NewOriginal(input, *c.query); err != nil {
			return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s: %w", args[0], err))
		}
	}
	if sealed, isLedger := distill.CheckLedger(path, max(*c.row, 0), original); isLedger {
		return verb.Outcome{Verdict: sealed.Verdict}, env.PrintJSON(sealed)
	}
	text, err := durable.ReadText(path, canon.MaxSize)
	if err != nil {
		gap := verdict.FileGap("a distill receipt", path, err)
		return verb.Outcome{}, env.PrintJSON(distill.Check{Scope: distill.ScopeUnknownSchema, Notes: []string{}, Gap: gap})
	}
	if *c.row > 0 {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("%s is not a ledger; leave out --row", path))
	}
	check := distill.CheckReceipt(text, path, original)
	return verb.Outcome{Verdict: check.Verdict}, env.PrintJSON(check)
}

func distillVerifyCalls(env *verb.Env, args []string) (verb.Outcome, error) {
	var calls struct {
		Path       string `json:"path"`
		OK         *bool  `json:"ok"`
		Rows       int64  `json:"rows"` // before the first break
		FirstBreak *int64 `json:"first_break"`
		Note       string `json:"note,omitempty"`
	}
	calls.Path = cmp.Or(cmp.Or(args...), os.Getenv("ARCAEON_CALL_RECORD"), distill.CallRecord)
	broken := false
	report := ledger.VerifyFile(calls.Path, ledger.Options{Each: func(line *ledger.Line) error {
		if broken = broken || line.Status == ledger.Broken; !broken {
			calls.Rows = max(calls.Rows, line.Row)
		}
		return nil
	}})
	switch {
	case report.Verdict == verdict.Verified:
		calls.OK, calls.Rows = report.OK, report.Rows
	case report.Verdict == verdict.Broken:
		calls.OK, calls.FirstBreak, calls.Note = report.OK, &report.FirstBreak.Line, report.FirstBreak.Words
		if calls.Note == "unparseable" {
			calls.Note += " line"
		}
	case errors.Is(report.Err, fs.ErrNotExist) || report.Reason == verdict.ReasonEmpty:
		calls.Note = "no call record yet"
	default:
		calls.Note = report.Detail
	}
	line, err := canon.Form{KeepOrder: true, ASCII: true}.Line(calls)
	if err == nil {
		_, err = env.Stdout.Write(line)
	}
	return verb.Outcome{Verdict: report.Verdict}, err
}
