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
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	workers := min(runtime.GOMAXPROCS(0), n)
	for range workers {
		group.Go(func() {
			var state State
			step := min(n/(workers*64)+1, 256)
			for {
				end := int(next.Add(int64(step)))
				if end-step >= n {
					return
				}
				for i := end - step; i < min(end, n); i++ {
					do(&state, i)
				}
			}
		})
	}
	group.Wait()
}
