package verdict

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestWordsAndExitCodes(t *testing.T) {
	for v, want := range map[Verdict]meaning{
		0:                {"COULD NOT LOOK", 3},
		Verified:         {"VERIFIED", 0},
		Matched:          {"MATCHED", 0},
		Compared:         {"COMPARED", 0},
		Broken:           {"BROKEN", 1},
		Missing:          {"MISSING", 1},
		Altered:          {"ALTERED", 1},
		NoGradeableFiles: {"NO GRADEABLE FILES", 3},
	} {
		if v.String() != want.word || v.ExitCode() != want.exit {
			t.Errorf("got %v and %d, want %v", v, v.ExitCode(), want)
		}
		back := Verified
		text, err := json.Marshal(v)
		if err = errors.Join(err, json.Unmarshal(text, &back)); err != nil || string(text) != `"`+want.word+`"` || back != v {
			t.Errorf("%v as JSON is %s, which reads as %v (%v)", v, text, back, err)
		}
	}
}

func TestUnknownVerdictsNeverPass(t *testing.T) {
	if v := NoGradeableFiles + 1; v.String() != "COULD NOT LOOK" || v.ExitCode() != ExitCouldNotLook {
		t.Errorf("got %v and %d", v, v.ExitCode())
	}
	for _, word := range []string{"", "verified", "VERIFIED ", "PASS"} {
		v := Verified
		if err := v.UnmarshalText([]byte(word)); err != nil || v != CouldNotLook {
			t.Errorf("%q: got %v, %v", word, v, err)
		}
	}
}

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		verdicts []Verdict
		worst    Verdict
		summary  string
	}{
		{nil, CouldNotLook, "0 logs: 0 VERIFIED, 0 BROKEN, 0 COULD NOT LOOK"},
		{[]Verdict{Verified}, Verified, "1 log: 1 VERIFIED, 0 BROKEN, 0 COULD NOT LOOK"},
		{[]Verdict{Matched, NoGradeableFiles}, CouldNotLook, "2 logs: 1 VERIFIED, 0 BROKEN, 1 COULD NOT LOOK"},
		{[]Verdict{Verified, Broken, Missing, CouldNotLook}, Broken, "4 logs: 1 VERIFIED, 2 BROKEN, 1 COULD NOT LOOK"},
	} {
		var counts Counts
		for _, v := range c.verdicts {
			counts.Add(v)
		}
		if counts.Worst() != c.worst || counts.Summary("log") != c.summary {
			t.Errorf("%v: got %v and %q", c.verdicts, counts.Worst(), counts.Summary("log"))
		}
	}
}

func TestFileGap(t *testing.T) {
	for _, c := range []struct {
		err    error
		reason Reason
		detail string
	}{
		{&fs.PathError{Op: "open", Path: "/resolved", Err: fs.ErrNotExist}, ReasonMissing, "no such file; check the path"},
		{&fs.PathError{Op: "open", Path: "/resolved", Err: fs.ErrPermission}, ReasonUnreadable, "permission denied; check its permissions, and those of its folder"},
		{errors.New("bad line"), ReasonUnreadable, "bad line"},
	} {
		want := Gap{"a ledger", "as/given", c.reason, c.detail}
		err := fmt.Errorf("wrapped: %w", FileGap("a ledger", "as/given", c.err).AsError())
		if got, ok := errors.AsType[*GapError](err); !ok || got.Gap != want || got.Error() != "as/given: "+c.detail {
			t.Errorf("%v: got %+v", c.err, got)
		}
	}
}
