package ledger

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Declare puts the reason for a break on the record, by appending a row that
// names the broken line and its hash. line 0 stands for the first break not yet
// declared. It returns the line and the new row's chain.
//
// The ledger then verifies as COULD NOT LOOK instead of BROKEN. Only a chain
// mismatch or an unchained row can be declared; for anything else, or no break,
// the error is a [verdict.Refusal]. For a ledger that cannot be read it is a
// [*verdict.GapError].
func (w *Writer) Declare(line int64, why string) (declared int64, chain string, err error) {
	if why = strings.TrimSpace(why); why == "" {
		return 0, "", &RowError{Err: errors.New("the reason is blank; say why the line is broken")}
	}
	v, err := readFile(w.path, Options{})
	if err != nil {
		return 0, "", unreadable(w.path, err).AsError()
	}
	s, err := v.toDeclare(w.path, line)
	if err != nil {
		return 0, "", err
	}
	fields := []Field{
		StringField("op", declarationOp),
		{"orphan_line", strconv.AppendInt(nil, s.line, 10)},
		StringField("orphan_sha256", hex.EncodeToString(s.sum[:])),
		StringField("why", why),
	}
	if s.finding == unchained {
		fields = append(fields, StringField("resume_prev", s.prev))
	}
	row, err := Merge([]byte("{}"), fields...)
	if err == nil {
		chain, err = w.AppendJSON(row)
	}
	return s.line, chain, err
}

func (v *verifier) toDeclare(path string, line int64) (*suspect, error) {
	r := v.report(path)
	if line == 0 && r.FirstBreak != nil {
		line = r.FirstBreak.Line
	}
	if s := v.declarations.find(line); s != nil && !r.isPinFile {
		final := Line{Number: line, Row: s.row, Status: Intact}
		if s.finding != linked {
			final.Status = Broken
		}
		if r.Settle(&final); final.Status == Broken || final.Status == Declared {
			return s, nil
		}
	}
	rule := fmt.Sprintf("only %q and %q can be declared, among a ledger's first %d breaks",
		findingWords[mismatch], findingWords[unchained], maxDeclarable)
	switch {
	case r.isPinFile:
		return nil, notALedger(path, errPinFile)
	case v.tooLong && (line == 0 || line > v.lines):
		return nil, notALedger(path, errLineTooLong)
	case line == 0:
		return nil, verdict.Refusal("the ledger has no undeclared break")
	case r.FirstBreak != nil && line == r.FirstBreak.Line:
		return nil, verdict.Refusal(fmt.Sprintf("%v; %s", r.FirstBreak, rule))
	}
	return nil, verdict.Refusal(fmt.Sprintf("line %d is not a break that can be declared; %s", line, rule))
}
