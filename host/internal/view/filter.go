package view

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/when"
)

// A Filter picks rows. Its zero value picks all.
type Filter struct {
	from, before *time.Time
	conditions   []condition
	undated      atomic.Int64
}

type condition struct {
	key, text string
	json      string // text as comparable JSON, if it is JSON
	typed     bool   // a string that merely spells the JSON does not match
}

// Where adds the condition KEY=VALUE, or KEY:=JSON.
func (f *Filter) Where(given string) error {
	left, text, found := strings.Cut(given, "=")
	c := condition{text: text}
	if c.key, c.typed = strings.CutSuffix(left, ":"); !found || c.key == "" {
		return errors.New("it must be KEY=VALUE or KEY:=JSON")
	}
	if doc, err := canon.Parse([]byte(text)); err == nil {
		c.json = string(appendComparable(nil, doc.Root()))
	} else if c.typed {
		return err
	}
	f.conditions = append(f.conditions, c)
	return nil
}

// Args adds the condition that a call's arguments were this JSON, by its digest.
func (f *Filter) Args(given string) error {
	var doc canon.Doc
	if err := seam.Parse(&doc, []byte(given)); err != nil {
		return err
	}
	digest := seam.ArgsDigest(doc.Root())
	if !seam.IsDigest(digest) {
		return errors.New("arguments with NaN, an infinity or a lone surrogate have no digest")
	}
	return f.Where("args_digest=" + digest)
}

// appendComparable appends v in canonical form, but with 49.0 as 49.
func appendComparable(dst []byte, v canon.Value) []byte {
	return bytes.TrimSuffix(canon.Form{}.Append(dst, v), []byte(".0"))
}

// Since leaves out rows from before a time or an age.
func (f *Filter) Since(given string, now time.Time) error {
	start, _, err := parseBound(given, now)
	f.from = &start
	return errors.Join(err, f.checkRange())
}

// Until leaves out rows from after a time or an age. A day or a minute is
// included to its end.
func (f *Filter) Until(given string, now time.Time) error {
	start, span, err := parseBound(given, now)
	f.before = new(start.Add(span))
	if err != nil {
		return err
	}
	return f.checkRange()
}

func (f *Filter) checkRange() error {
	if f.from != nil && f.before != nil && !f.from.Before(*f.before) {
		return errors.New("--since is later than --until")
	}
	return nil
}

// Empty reports whether the filter picks every line.
func (f *Filter) Empty() bool { return f.from == nil && f.before == nil && len(f.conditions) == 0 }

// Undated counts the rows that were left out only because their time is unknown.
func (f *Filter) Undated() int64 { return f.undated.Load() }

// Select returns the function for [ledger.Options].
func (f *Filter) Select() func(canon.Value) bool {
	if f.Empty() {
		return nil
	}
	return f.match
}

func (f *Filter) match(row canon.Value) bool { return f.matchAs(row, "") }

// matchUnfinished reports whether the filter asks for unfinished calls, and
// picks this begin row as one.
func (f *Filter) matchUnfinished(row canon.Value) bool {
	return f.WantsUnfinished() && f.matchAs(row, unfinished)
}

// WantsUnfinished reports whether the filter asks for a status that only a
// [Timeline] can tell.
func (f *Filter) WantsUnfinished() bool {
	return slices.ContainsFunc(f.conditions, func(c condition) bool { return c.asksFor(unfinished) })
}

func (c condition) asksFor(status string) bool {
	return status != "" && c.key == "status" && strings.EqualFold(c.text, status)
}

// matchAs matches a row as if it also had status.
func (f *Filter) matchAs(row canon.Value, status string) bool {
	for _, c := range f.conditions {
		if !c.asksFor(status) && !c.holds(row, c.key) {
			return false
		}
	}
	if f.from == nil && f.before == nil {
		return true
	}
	ts, ok := when.Of(row.Get("ts"))
	if !ok {
		f.undated.Add(1)
	}
	return ok && (f.from == nil || !ts.Before(*f.from)) && (f.before == nil || ts.Before(*f.before))
}

// holds tries every reading of a dotted key, since a key may itself hold dots.
func (c condition) holds(v canon.Value, key string) bool {
	if v.Kind() != canon.Object && v.Kind() != canon.Array {
		return false
	}
	for i := range len(key) {
		if key[i] == '.' && c.holds(child(v, key[:i]), key[i+1:]) {
			return true
		}
	}
	var buffer [64]byte
	if v = child(v, key); v.Kind() == canon.String && !c.typed {
		return string(v.AppendText(buffer[:0])) == c.text
	}
	return v.Kind() != canon.Absent && string(appendComparable(buffer[:0], v)) == c.json
}

func child(v canon.Value, key string) canon.Value {
	if v.Kind() == canon.Array {
		if index, err := strconv.Atoi(key); err == nil {
			for item := range v.Items() {
				if index--; index == -1 {
					return item
				}
			}
		}
	}
	return v.Get(key)
}
