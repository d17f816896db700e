package main

import (
	"fmt"
	"slices"
	"time"
)

// A benchCase is one row of the table.
type benchCase struct {
	work     string
	baseline string // empty if there is none
	unit     unit
	goal     goal
	pace     pace
	builds   bool // it needs the catalogue or a compiler, which tests do without
	// setUp makes what the case needs, and returns its two sides.
	setUp func(b *bench) (ours, baseline sampler)
}

// A sampler does some work once, checks the result, and returns a figure.
type sampler func() (float64, error)

// A pace says how many runs a case is worth.
type pace int

const (
	usual        pace = iota
	brief             // a few milliseconds, which take many runs to settle
	slowBaseline      // many seconds, so the baseline is run once
)

type result struct {
	benchCase
	ours, theirs float64
}

func (b *bench) measure(c benchCase) (result, error) {
	ours, baseline := c.setUp(b)
	if b.err != nil {
		return result{}, b.err
	}
	runs := b.runs
	if c.pace == brief {
		runs *= 15
	}
	var our, their []float64
	for run := range runs {
		if err := b.ctx.Err(); err != nil {
			return result{}, err
		}
		figure, err := ours()
		if err != nil {
			return result{}, err
		}
		our = append(our, figure)
		if baseline == nil || c.pace == slowBaseline && run != runs/2 {
			continue
		}
		if figure, err = baseline(); err != nil {
			return result{}, fmt.Errorf("the baseline: %w", err)
		}
		their = append(their, figure)
	}
	return result{c, median(our), median(their)}, nil
}

func median(figures []float64) float64 {
	if len(figures) == 0 {
		return 0
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

// timed returns a sampler of the seconds that work takes.
func timed(work func() error) sampler {
	return func() (float64, error) {
		start := time.Now()
		err := work()
		return time.Since(start).Seconds(), err
	}
}

// writingRate turns s, which times the writing of a new file, into rows a
// second. It checks that path has those rows.
func writingRate(path string, rows int, s sampler) sampler {
	return fromScratch(path, func() (float64, error) {
		seconds, err := s()
		if err != nil {
			return 0, err
		}
		written, err := survey(path)
		if err == nil && written.rows != rows {
			err = fmt.Errorf("%s has %d rows, want %d", path, written.rows, rows)
		}
		return float64(rows) / seconds, err
	})
}
