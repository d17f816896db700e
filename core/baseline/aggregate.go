package baseline

import (
	"encoding/json"
	"math"
)

// An Aggregate sums up the scored items of a run.
type Aggregate struct {
	N           int                  `json:"n"`
	Scored      int                  `json:"n_scored"`
	Errors      int                  `json:"n_errors"`
	Sum         json.Number          `json:"sum"` // the integer 0 if none was scored
	Mean        *Float               `json:"mean"`
	ByType      map[string]TypeTotal `json:"by_type"`
	Calibration *Calibration         `json:"calibration,omitempty"`
}

// A TypeTotal sums up one scoring type.
type TypeTotal struct {
	N    int   `json:"n"`
	Sum  Float `json:"sum"`
	Mean Float `json:"mean"`
}

// A Calibration says how often the model declined to answer. A rate over no
// items is nil.
type Calibration struct {
	Answerable       int    `json:"n_answerable"`
	Unanswerable     int    `json:"n_unanswerable"`
	RateAnswerable   *Float `json:"abstention_rate_answerable"`
	RateUnanswerable *Float `json:"abstention_rate_unanswerable"`
	ConfidentWrong   int    `json:"confident_wrong_count"`
}

// A total adds with Neumaier's compensation, as Python's sum does since 3.12.
type total struct {
	n         int
	high, low float64
}

func (t total) plus(score Float) total {
	x := float64(score)
	sum := t.high + x
	if math.Abs(t.high) >= math.Abs(x) {
		return total{t.n + 1, sum, t.low + ((t.high - sum) + x)}
	}
	return total{t.n + 1, sum, t.low + ((x - sum) + t.high)}
}

func (t total) sum() Float { return Float(t.high + t.low) }

func (t total) mean() *Float {
	if t.n == 0 {
		return nil
	}
	return new(t.sum() / Float(t.n))
}

func aggregate(items []Item) Aggregate {
	var all total
	byType, declined, wrong := map[string]total{}, map[bool]total{}, 0
	for _, item := range items {
		if item.Score == nil {
			continue
		}
		all, byType[item.ScoringType] = all.plus(*item.Score), byType[item.ScoringType].plus(*item.Score)
		if d := item.Detail; item.ScoringType == calibration {
			var abstained Float
			if *d.Abstained {
				abstained = 1
			} else if !*d.Correct {
				wrong++
			}
			declined[*d.Answerable] = declined[*d.Answerable].plus(abstained)
		}
	}
	a := Aggregate{N: len(items), Scored: all.n, Errors: len(items) - all.n, Sum: "0", Mean: all.mean(), ByType: map[string]TypeTotal{}}
	if all.n > 0 {
		a.Sum = all.sum().number()
	}
	for kind, t := range byType {
		a.ByType[kind] = TypeTotal{t.n, t.sum(), *t.mean()}
	}
	if len(declined) > 0 {
		a.Calibration = &Calibration{declined[true].n, declined[false].n, declined[true].mean(), declined[false].mean(), wrong}
	}
	return a
}
