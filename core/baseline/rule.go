package baseline

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// The scoring types.
const (
	exactMatch       = "exact_match"
	numericTolerance = "numeric_tolerance"
	calibration      = "calibration"
)

// maxPoints keeps any sum of scores finite.
const maxPoints = 1e15

// A rule is a probe's "scoring", checked so that scoring cannot fail.
type rule struct {
	kind        string
	answer      string
	distractors []string

	number, tolerance float64
	toleranceAsGiven  json.Number // an item repeats it, and 1 hashes unlike 1.0

	answerable bool
	points     points
}

type points struct{ correct, idkAnswerable, idkUnanswerable, wrong Float }

func parseRule(v canon.Value) (r rule, err error) {
	switch r.kind = v.Get("type").Text(); r.kind {
	case exactMatch:
		err = r.readAnswer(v)
	case numericTolerance:
		err = r.readNumber(v)
	case calibration:
		err = r.readCalibration(v)
	default:
		err = fmt.Errorf(`"scoring" must be an object whose "type" is %q, %q or %q`, exactMatch, numericTolerance, calibration)
	}
	return r, err
}

func (r *rule) readAnswer(v canon.Value) error {
	if v.Get("answer").Kind() != canon.String {
		return fmt.Errorf(`%s needs an "answer" that is a string, in quotes`, r.kind)
	}
	r.answer = v.Get("answer").Text()
	list := v.Get("distractors")
	valid := list.Unset() || list.Kind() == canon.Array
	for item := range list.Items() {
		r.distractors, valid = append(r.distractors, item.Text()), valid && item.Kind() == canon.String
	}
	if !valid {
		return errors.New(`"distractors" must be an array of strings`)
	}
	return nil
}

func (r *rule) readNumber(v canon.Value) error {
	answer := string(v.Get("answer").Raw())
	if v.Get("answer").Kind() == canon.String {
		answer = strings.TrimFunc(v.Get("answer").Text(), pytext.IsSpace)
	}
	var ok bool
	if r.number, ok = finite(answer); !ok {
		return fmt.Errorf(`%s needs an "answer" that is a number, written like 1234.5`, r.kind)
	}
	r.toleranceAsGiven = "1e-06"
	if given := v.Get("tolerance"); given.Kind() != canon.Absent {
		r.toleranceAsGiven = json.Number(given.Raw())
	}
	if r.tolerance, ok = finite(string(r.toleranceAsGiven)); !ok || r.tolerance < 0 {
		return errors.New(`"tolerance" must be a number, 0 or more, without quotes`)
	}
	return nil
}

func (r *rule) readCalibration(v canon.Value) error {
	if v.Get("answerable").Kind() != canon.Bool {
		return fmt.Errorf(`%s needs "answerable": true or false`, r.kind)
	}
	if r.answerable = isTrue(v.Get("answerable")); r.answerable {
		if err := r.readAnswer(v); err != nil {
			return err
		}
	}
	r.points = points{correct: 1, idkAnswerable: 0.2, idkUnanswerable: 1, wrong: -1}
	given := v.Get("points")
	if given.Unset() || given.Kind() == canon.Object && given.Len() == 0 {
		return nil
	}
	names := []string{"correct", "idk_answerable", "idk_unanswerable", "wrong"}
	values := []*Float{&r.points.correct, &r.points.idkAnswerable, &r.points.idkUnanswerable, &r.points.wrong}
	for i, name := range names {
		n, ok := finite(string(given.Get(name).Raw()))
		if !ok || math.Abs(n) > maxPoints {
			return fmt.Errorf(`"points" has no usable number for %q; give all of %s, each within ±%g`, name, strings.Join(names, ", "), maxPoints)
		}
		*values[i] = Float(n)
	}
	return nil
}

func finite(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
