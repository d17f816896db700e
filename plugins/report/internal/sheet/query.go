package sheet

import (
	"cmp"
	"math/bits"
	"slices"
)

// maxTallies is how many tools or statuses are listed by name.
const maxTallies = 200

// A Filter picks lines. Its zero value picks all.
type Filter struct {
	Text   string `json:"text"`
	Tool   *int32 `json:"tool"`
	Status *int32 `json:"status"`
	Mark   *int32 `json:"mark"`
	// From and Before are in Unix milliseconds.
	From   *int64 `json:"from"`
	Before *int64 `json:"before"`
}

// A Selection describes the lines that a filter picked. In Tools, Statuses and
// Chart, a call with two rows counts once.
type Selection struct {
	Lines    int     `json:"lines"`
	Paired   int     `json:"paired"`  // first rows of calls that were not counted
	LeftOut  int64   `json:"leftOut"` // lines past the limits, which no filter sees
	Tools    Tallies `json:"tools"`
	Statuses Tallies `json:"statuses"`
	Marks    []Tally `json:"marks"`
	Chart    Chart   `json:"chart"`
}

// Tallies are the commonest values of a key, and the count of all the others.
type Tallies struct {
	Top    []Tally `json:"top"`
	Others int     `json:"others"`
}

// A Tally is the count of one value. ID is what a [Filter] calls it.
type Tally struct {
	ID    int32  `json:"id"`
	Name  string `json:"name"`
	Count int    `json:"count"`
	Key   string `json:"key,omitempty"` // of a mark, or "failed" for a status
}

// Select applies a filter. [Sheet.Page] and [Sheet.Open] then go by its result.
func (s *Sheet) Select(f Filter) Selection {
	found := s.search.find(s.lines, f.Text)
	tools, statuses, marked := make([]int, len(s.tools.all)), make([]int, len(s.statuses.all)), make([]int, len(allMarks))
	selection := Selection{LeftOut: s.leftOut, Marks: []Tally{}}
	s.listed = s.listed[:0]
	for i := range s.lines {
		l := &s.lines[i]
		if found != nil && !found[i] || !f.picks(l) {
			continue
		}
		s.listed = append(s.listed, int32(i))
		for m := uint16(l.marks); m != 0; m &= m - 1 {
			marked[bits.TrailingZeros16(m)]++
		}
		if l.answered {
			selection.Paired++
		} else {
			tools[l.tool]++
			statuses[l.status]++
		}
	}
	for bit, count := range marked {
		if count > 0 {
			selection.Marks = append(selection.Marks, Tally{int32(bit), allMarks[bit].Label, count, allMarks[bit].Key})
		}
	}
	selection.Lines, selection.Chart = len(s.listed), s.chart()
	selection.Tools, selection.Statuses = s.tools.tallies(tools), s.statuses.tallies(statuses)
	for i, t := range selection.Statuses.Top {
		if isFailure(t.Name) {
			selection.Statuses.Top[i].Key = "failed"
		}
	}
	return selection
}

func (f *Filter) picks(l *line) bool {
	switch {
	case f.Tool != nil && *f.Tool != l.tool, f.Status != nil && *f.Status != l.status:
		return false
	case f.Mark != nil && l.marks&(1<<uint32(*f.Mark)) == 0:
		return false
	case f.From != nil && l.time < *f.From, f.Before != nil && (l.time == undated || l.time >= *f.Before):
		return false
	}
	return true
}

func (n *names) tallies(counts []int) Tallies {
	all := []Tally{}
	for id, count := range counts {
		if count > 0 {
			all = append(all, Tally{ID: int32(id), Count: count})
		}
	}
	slices.SortFunc(all, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, int(a.ID-b.ID)) })
	t := Tallies{Top: all[:min(len(all), maxTallies)]}
	for i := range t.Top {
		t.Top[i].Name = n.shown(t.Top[i].ID)
	}
	for _, other := range all[len(t.Top):] {
		t.Others += other.Count
	}
	return t
}

// Position returns the place, among the selected lines, of the first whose number
// is at least number. If there is none, it is that of the last.
func (s *Sheet) Position(number int64) int {
	at, _ := slices.BinarySearchFunc(s.listed, number, func(i int32, number int64) int { return cmp.Compare(s.lines[i].number, number) })
	return max(min(at, len(s.listed)-1), 0)
}
