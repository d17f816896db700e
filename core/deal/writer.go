package deal

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Writer records one party's steps of one deal. Each method appends one row,
// and returns it once it is on disk. An optional value is a pointer, and nil is
// recorded as null. Errors are an [InputError], or those of a [ledger.Writer].
type Writer struct {
	Tape  string // the ledger's path
	Deal  string
	Party Party
	// Assumed says that Party is only a default. Ship and Cancel then refuse the
	// other party's tape, where the row would keep the deal from being compared.
	Assumed bool
	// Warn, if set, is told of what was recorded although it looks wrong.
	Warn func(message string)
}

// Pay records a payment.
func (w Writer) Pay(rail, reference, amount, currency string) ([]byte, error) {
	row, err := w.record(StepPay, object{}.text("rail", rail).text("reference", reference).text("amount", amount).text("currency", currency), nil)
	if err == nil {
		w.checkAmount("amount", amount)
	}
	return row, err
}

// Ship records a shipment, and whether the tape already has a cancellation.
func (w Writer) Ship(carrier, tracking string, at *string) ([]byte, error) {
	return w.decide(StepShip, func(e *extract, _ time.Time) (shared object, private []ledger.Field, err error) {
		cancelled := strconv.AppendBool(nil, len(e.of(StepCancel)) > 0)
		return object{}.text("carrier", carrier).text("tracking", tracking).optional("at", at),
			[]ledger.Field{{Key: "after_cancel", JSON: cancelled}}, nil
	})
}

// Deliver records a delivery.
func (w Writer) Deliver(proof string, at *string) ([]byte, error) {
	return w.record(StepDeliver, object{}.optional("at", at).text("proof", proof), nil)
}

// Cancel records a cancellation.
func (w Writer) Cancel(reason string) ([]byte, error) {
	shared := object{}.text("reason", reason)
	if !w.Assumed {
		return w.record(StepCancel, shared, nil)
	}
	return w.decide(StepCancel, func(*extract, time.Time) (object, []ledger.Field, error) { return shared, nil, nil })
}

// Claims returns what a party can claim in a dispute.
func Claims() []string {
	return []string{"not_authorized", "terms_altered", "not_shipped", "not_delivered", "cancelled_before_ship", "other"}
}

// Claim records one of [Claims]. The tape must exist, and must not be the other
// party's: a row of ours there would keep the deal from ever being compared.
func (w Writer) Claim(claim, text string) ([]byte, error) {
	if !slices.Contains(Claims(), claim) {
		return nil, refuse("the claim must be one of %s, not %q", strings.Join(Claims(), ", "), claim)
	}
	if err := w.validate(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.Tape); err != nil {
		return nil, verdict.FileGap("the tape to record the claim on", w.Tape, err).AsError()
	}
	return w.decide(StepDispute, func(e *extract, _ time.Time) (object, []ledger.Field, error) {
		if why := e.otherParty(w.Party); why != "" {
			return nil, nil, refuse("%s: %s", w.Tape, why)
		}
		return object{}.text("claim", claim).text("text", text), nil, nil
	})
}

func (w Writer) validate() error { return cmp.Or(ValidateID(w.Deal), w.Party.validate()) }

func (w Writer) warnf(format string, args ...any) {
	if w.Warn != nil {
		w.Warn(fmt.Sprintf(format, args...))
	}
}

func (w Writer) checkAmount(name, text string) {
	if _, ok := parseAmount(text); !ok {
		w.warnf("the %s %q is negative or no plain decimal, so it cannot be checked; write it as 1234.50, without separators or a symbol", name, text)
	}
}

func (w Writer) ledger() *ledger.Writer {
	out := ledger.NewWriter(w.Tape)
	out.Warn = w.Warn
	return out
}

const errNotText = InputError("a value is not UTF-8 text; check the terminal's encoding")

// compose returns a row without its chain.
func (w Writer) compose(step Step, shared object, private []ledger.Field, now time.Time) (object, error) {
	row := object{}.text("kind", kindPrefix+string(step)).text("deal", w.Deal).text("party", string(w.Party)).
		text("step_digest", digestOf(shared)).raw("shared", shared)
	for _, field := range private {
		row = row.raw(field.Key, field.JSON)
	}
	if !utf8.Valid(row) {
		return nil, errNotText
	}
	return row.text("ts", now.UTC().Format(ledger.TimeLayout)), nil
}

// record appends a step that does not depend on the tape, without reading that.
func (w Writer) record(step Step, shared object, private []ledger.Field) ([]byte, error) {
	row, err := w.compose(step, shared, private, time.Now())
	if err = cmp.Or(w.validate(), err); err != nil {
		return nil, err
	}
	chain, err := w.ledger().AppendJSON(row)
	if err != nil {
		return nil, err
	}
	return ledger.Merge(row, ledger.StringField("chain", chain))
}

// decide appends a step that depends on the deal's earlier rows. No row can come
// between those that choose sees and its own. now is the new row's "ts".
func (w Writer) decide(step Step, choose func(e *extract, now time.Time) (object, []ledger.Field, error)) ([]byte, error) {
	if err := w.validate(); err != nil {
		return nil, err
	}
	var e extract
	var firstBreak *ledger.Break
	written, err := w.ledger().Guarded(e.options(w.Deal)).Append(func(r *ledger.Report) ([][]byte, error) {
		firstBreak = r.FirstBreak
		if why := e.otherParty(w.Party); why != "" && w.Assumed {
			return nil, refuse("%s: %s, and name the party", w.Tape, why)
		}
		now := time.Now().Truncate(time.Second)
		shared, private, err := choose(&e, now)
		if err != nil {
			return nil, err
		}
		row, err := w.compose(step, shared, private, now)
		return [][]byte{row}, err
	})
	if err != nil {
		return nil, err
	}
	if firstBreak != nil {
		w.warnf("the tape is broken (%v), so the rows that this step relied on may have been changed", firstBreak)
	}
	if why := e.otherParty(w.Party); why != "" {
		w.warnf("%s", why)
	}
	return written[len(written)-1].Text, nil
}
