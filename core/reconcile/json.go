package reconcile

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

var limits = []string{
	"Two ends that collude can write matching tapes of calls that never happened.",
	"A call that passed through neither recorder is on neither tape.",
	"Digests compare the JSON content of calls, and not their bytes on the wire.",
	"Without a pin, two tapes that were cut at the same call still match.",
}

// MarshalJSON returns what [Report.WriteJSON] writes.
func (r *Report) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := r.WriteJSON(&text)
	return text.Bytes(), err
}

// WriteJSON writes the report indented by one space, with non-ASCII escaped. It
// streams the findings, so their number adds nothing to the memory it needs.
func (r *Report) WriteJSON(w io.Writer) error {
	const flushAt = 128 << 10
	outline, err := r.outline()
	if err != nil {
		return err
	}
	const opening = "\n \"findings\": ["
	split := bytes.Index(outline, []byte(opening)) + len(opening)
	text := bytes.Clone(outline[:split])
	for i, f := range r.Findings {
		if text = f.appendJSON(text); i < len(r.Findings)-1 {
			text = append(text, ',')
		} else {
			text = append(text, "\n "...)
		}
		if len(text) >= flushAt {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	_, err = w.Write(append(append(text, outline[split:]...), '\n'))
	return err
}

func (f Finding) appendJSON(dst []byte) []byte {
	dst = append(append(dst, "\n  {\n   \"verdict\": \""...), f.Verdict().String()...)
	dst = strconv.AppendInt(append(dst, "\",\n   \"at\": "...), f.At, 10)
	dst = f.Side.appendJSON(append(dst, ",\n   \"side\": "...))
	dst = f.IndexSide.appendJSON(append(dst, ",\n   \"index_side\": "...))
	dst = f.appendReason(append(dst, ",\n   \"reason\": \""...))
	return append(dst, "\",\n   \"looked_for\": null,\n   \"where\": null,\n   \"reason_word\": null\n  }"...)
}

// outline returns the report's JSON with an empty list of findings.
func (r *Report) outline() ([]byte, error) {
	out := struct {
		Verdict   string           `json:"verdict"`
		Summary   string           `json:"summary"`
		At        *int64           `json:"at"`
		Side      Side             `json:"side"`
		Reason    string           `json:"reason"`
		Matched   int64            `json:"matched"`
		Counts    map[string]int64 `json:"counts"`
		Findings  [0]int           `json:"findings"`
		Sentences []string         `json:"could_not_look"`
		Pins      []PinCheck       `json:"pins_checked"`
		Limits    []string         `json:"limits"`
		ExitCode  int              `json:"exit_code"`
		LookedFor *string          `json:"looked_for"`
		Where     *string          `json:"where"`
		Word      *verdict.Reason  `json:"reason_word"`
		Gaps      []verdict.Gap    `json:"could_not_look_detail"`
	}{
		Verdict: strings.ReplaceAll(r.Verdict.String(), " ", "_"), Summary: r.Summary(), Side: r.Side, Reason: r.Reason(),
		Matched: r.Matched, Counts: map[string]int64{}, Sentences: []string{}, Pins: append([]PinCheck{}, r.Pins...),
		Limits: limits, ExitCode: r.Verdict.ExitCode(), Gaps: append([]verdict.Gap{}, r.Gaps...),
	}
	for _, c := range r.Counts {
		out.Counts[c.Tape.String()] = c.Calls
	}
	for _, gap := range r.Gaps {
		out.Sentences = append(out.Sentences, gap.AsError().Error())
	}
	if len(r.Findings) > 0 {
		out.At = &r.Findings[0].At
	} else if len(r.Gaps) > 0 {
		first := &r.Gaps[0]
		out.LookedFor, out.Where, out.Word = &first.LookedFor, &first.Where, &first.Reason
	}
	text, err := json.Marshal(out)
	if err != nil {
		return nil, err
	}
	doc, err := canon.Parse(text)
	if err != nil {
		return nil, err
	}
	return canon.Form{KeepOrder: true, ASCII: true, Indent: 1}.Append(nil, doc.Root()), nil
}
