// Package parallel spreads work over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each i below n, in no fixed order. Each worker has a State of
// its own, for scratch space.
func Each[State any](n int, do func(state *State, i int)) {
	_ = Try(n, func(state *State, i int) error { do(state, i); return nil })
}

// Try is [Each] for work that can fail. It returns the failure of the lowest i,
// and starts no higher i once it has one.
func Try[State any](n int, do func(state *State, i int) error) error {
	return TryOn(runtime.GOMAXPROCS(0), n, do)
}

// TryOn is [Try] on so many workers, for work that mostly waits.
func TryOn[State any](workers, n int, do func(state *State, i int) error) (failure error) {
	var (
		next, limit atomic.Int64
		failing     sync.Mutex
		group       sync.WaitGroup
	)
	limit.Store(int64(n))
	fail := func(i int64, err error) {
		failing.Lock()
		defer failing.Unlock()
		if i < limit.Load() {
			limit.Store(i)
			failure = err
		}
	}
	workers = min(workers, n)
	for range workers {
		group.Go(func() {
			var state State
			step := int64(min(n/(workers*64)+1, 256))
			for {
				end := next.Add(step)
				for i := end - step; i < end; i++ {
					if i >= limit.Load() {
						return
					}
					if err := do(&state, int(i)); err != nil {
						fail(i, err)
					}
				}
			}
		})
	}
	group.Wait()
	return failure
}
