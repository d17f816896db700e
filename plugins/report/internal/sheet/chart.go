package sheet

import "time"

const (
	maxBars = 90
	day     = 24 * time.Hour
)

// steps are the widths that a bar may have. Past the last, it doubles.
var steps = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day, 14 * day, 28 * day,
}

// A Chart counts lines by the time that they state. Times are Unix milliseconds.
type Chart struct {
	Start   int64 `json:"start"`
	Step    int64 `json:"step"`
	Bars    []Bar `json:"bars"`
	Undated int   `json:"undated"`
}

// A Bar is one step of a [Chart].
type Bar struct {
	Count  int `json:"count"`
	Failed int `json:"failed"` // of Count
	Breaks int `json:"breaks"`
}

func (s *Sheet) chart() Chart {
	c := Chart{Bars: []Bar{}}
	var first, last int64 = undated, undated
	for _, i := range s.listed {
		switch at := s.lines[i].time; {
		case at == undated:
			c.Undated++
		case first == undated:
			first, last = at, at
		default:
			first, last = min(first, at), max(last, at)
		}
	}
	if first == undated {
		return c
	}
	for i := 0; c.Step == 0 || (last-c.Start)/c.Step >= maxBars; i++ {
		if c.Step *= 2; i < len(steps) {
			c.Step = steps[i].Milliseconds()
		}
		c.Start = first - (first%c.Step+c.Step)%c.Step
	}

	failure := make([]bool, len(s.statuses.all))
	for id, status := range s.statuses.all {
		failure[id] = isFailure(status)
	}
	c.Bars = make([]Bar, (last-c.Start)/c.Step+1)
	for _, i := range s.listed {
		l := &s.lines[i]
		if l.time == undated {
			continue
		}
		bar := &c.Bars[(l.time-c.Start)/c.Step]
		if l.marks&markBroken != 0 {
			bar.Breaks++
		}
		if !l.answered {
			bar.Count++
			if failure[l.status] {
				bar.Failed++
			}
		}
	}
	return c
}
