package badge

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// CutCard splits what "badge" printed. card is "" if text has no such line.
func CutCard(text []byte) (card string, report []byte) {
	text = bytes.TrimSpace(text)
	if !bytes.HasPrefix(text, []byte("![")) {
		return "", text
	}
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 {
		return string(text), nil
	}
	return string(bytes.TrimSpace(text[:end])), text[end:]
}

// GradeIn returns the grade inside a badge or its report. Other text comes back
// as it is. The error is for a report that holds no grade.
func GradeIn(text []byte) (grade []byte, inReport bool, err error) {
	_, report := CutCard(text)
	doc, _ := canon.Parse(report)
	if doc == nil || doc.Root().Get("artifact_digest").Unset() {
		return text, false, nil
	}
	inner := doc.Root().Get("grade")
	if inner.Unset() {
		return nil, true, errors.New(`it holds no grade; give a signed badge from "arcaeon badge --receipt", or what "arcaeon vet" printed`)
	}
	return inner.Raw(), true, doc.Refuse(canon.DuplicateKey)
}

// Signed is what a receipt that holds vouches for.
type Signed struct {
	Payload canon.Value
	Grade   *Grade // nil if the checker does not have it
	Receipt Receipt
}

// A Comparison says how what is shown stands to what was signed.
type Comparison struct {
	Differ     []string // keys that contradict it, and "card"
	NotCovered []string // keys that no signature speaks for
	Unchecked  string   // why something that matters could not be compared
}

var (
	// inPayload are the keys of a report that can be checked without the grade.
	inPayload = []string{"tool_version", "target", "verdict", "checks_run", "artifact_digest"}
	// inAnyGrade adds those that follow from the Python release's grades too.
	inAnyGrade = []string{"files_scanned", "files_scanned_count", "result", "findings_by_severity"}
	// inOurGrade adds those that follow from a grade with a battery digest.
	inOurGrade = []string{
		"tool", "fixture_test_files_pruned", "record_static", "record_dynamic", "battery_digest", "scanned_at", "incomplete", "suppressed",
	}
	// notInRow are those of them that a row of sealed scans lacks.
	notInRow = slices.Concat(inAnyGrade, []string{"checks_run", "tool", "fixture_test_files_pruned", "record_static", "record_dynamic"})
)

// Compare holds a report or a row of sealed scans, and the card if it is not "",
// against what was signed.
func Compare(card string, shown canon.Value, signed Signed) (c Comparison, err error) {
	g, covered := signed.Grade, inPayload
	switch {
	case g == nil:
		c.Unchecked = "the receipt holds only a hash of the findings, so what is said of them was not checked; give --grade with the grade that was signed"
		if g, err = ParseGrade(signed.Payload.Raw()); err != nil {
			return c, err
		}
	case g.BatteryDigest == "":
		covered = slices.Concat(inPayload, inAnyGrade)
	default:
		covered = slices.Concat(inPayload, inAnyGrade, inOurGrade)
	}
	ts, _ := signed.Payload.Get("ts").Int()
	report := New(g, time.Unix(ts, 0))
	report.Receipt = signed.Receipt
	drawn := report.Markdown()
	// A tool that reads and writes JSON may spell the same moment otherwise.
	if at, err := time.Parse(time.RFC3339, shown.Get("scanned_at").Text()); err == nil && at.Equal(time.Unix(ts, 0)) {
		report.ScannedAt = shown.Get("scanned_at").Text()
	}
	want, err := canon.ValueOf(report)
	if err != nil {
		return c, err
	}
	isRow := shown.Get("op").Text() == SealOp && !shown.Get("receipt").Get("payload").Unset()
	for _, key := range covered {
		got := shown.Get(key)
		if excused := isRow && got.Unset() && slices.Contains(notInRow, key); !excused && !same(got, want.Get(key)) {
			c.Differ = append(c.Differ, key)
		}
	}
	for key := range shown.Members() {
		if key != "receipt" && key != "grade" && !slices.Contains(covered, key) {
			c.NotCovered = append(c.NotCovered, key)
		}
	}
	slices.Sort(c.NotCovered)
	switch {
	case card == "" || signed.Grade == nil || card == drawn:
	case strings.HasPrefix(card, linePrefix) && isOurLayout(card[len(linePrefix):]):
		c.Differ = append(c.Differ, "card")
	default:
		c.Unchecked = "this version did not draw the card, so it cannot be compared; to check the report alone, remove the first line"
	}
	return c, nil
}

func same(a, b canon.Value) bool {
	if a.Unset() || b.Unset() {
		return a.Unset() == b.Unset()
	}
	return bytes.Equal(canon.Form{}.Append(nil, a), canon.Form{}.Append(nil, b))
}

func isOurLayout(encoded string) bool {
	svg, _ := base64.StdEncoding.DecodeString(encoded) // it stops at the ")"
	return bytes.HasPrefix(svg, []byte(cardStart))
}
