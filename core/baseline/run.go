package baseline

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxRunBytes bounds the answers of one run together, so that its registration
// can be read back. Answers past it are unscored.
const MaxRunBytes = 128 << 20

// A Runner answers probes.
type Runner interface {
	// Answer returns the answer to p. An error leaves p unscored, and is recorded.
	Answer(ctx context.Context, p Probe) (string, error)
	Describe() RunnerInfo
}

// A RunnerInfo is what reports say of a runner.
type RunnerInfo struct {
	Type    string `json:"type"`
	Cmd     string `json:"cmd,omitempty"`
	Timeout Float  `json:"timeout,omitempty"`
	Label   string `json:"label,omitempty"`
}

// Func returns a runner that calls answer, and is recorded under label.
func Func(label string, answer func(context.Context, Probe) (string, error)) Runner {
	return callable{label, answer}
}

type callable struct {
	label  string
	answer func(context.Context, Probe) (string, error)
}

func (c callable) Answer(ctx context.Context, p Probe) (string, error) { return c.answer(ctx, p) }

func (c callable) Describe() RunnerInfo { return RunnerInfo{Type: "callable", Label: c.label} }

// A Run says how a set is answered.
type Run struct {
	Runner Runner
	// Jobs is how many probes are asked at once; 0 means 1. They start in id
	// order, and their items are in id order however they finish.
	Jobs int
	// Done, if set, gets each item as it finishes, and is never called concurrently.
	Done func(Item)
}

// Items has each probe answered, and scores it by s. It fails only if s is
// unknown or ctx ends.
func (r Run) Items(ctx context.Context, set *Set, s Semantics) ([]Item, error) {
	if !s.Known() {
		return nil, fmt.Errorf("the scoring %q is unknown", s)
	}
	items := make([]Item, len(set.Probes))
	var (
		workers     sync.WaitGroup
		reporting   sync.Mutex
		taken, size atomic.Int64
	)
	for range min(max(r.Jobs, 1), len(items)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				items[i] = r.ask(ctx, set.Probes[i], s, &size)
				if r.Done != nil && ctx.Err() == nil {
					reporting.Lock()
					r.Done(items[i])
					reporting.Unlock()
				}
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return items, nil
}

func (r Run) ask(ctx context.Context, p Probe, s Semantics, size *atomic.Int64) Item {
	output, err := r.Runner.Answer(ctx, p)
	if err != nil {
		return unscored(p, cmp.Or(err.Error(), "the runner failed"))
	}
	if size.Add(int64(len(output))) > MaxRunBytes {
		return unscored(p, fmt.Sprintf("the answers together are longer than %d MiB; split the set", MaxRunBytes>>20))
	}
	return s.Score(p, strings.ToValidUTF8(output, "\ufffd"))
}
