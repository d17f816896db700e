// The vet-ts plugin is the TypeScript and JavaScript front end of vet. It is a
// plugin because its parser, tree-sitter, needs cgo.
package main

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/lower"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

var plugin = sdk.Plugin{
	Name: "vet-ts", Version: version, Summary: "lets vet read TypeScript and JavaScript",
	Services: []sdk.Service{{Name: "lower-js", Serve: lowerBatch}},
}

// largeFile is the size past which lowering a file leaves much garbage.
const largeFile = 1 << 20

var cores = runtime.GOMAXPROCS(0)

func main() {
	// Little is live between files, and collecting that often would only cost time.
	debug.SetGCPercent(300)
	// Without a processor to spare, the runtime keeps waking to take one from a parse.
	runtime.GOMAXPROCS(cores + 1)
	sdk.Serve(plugin)
}

// lowerBatch answers encoded sources with their encoded files, in the same order.
func lowerBatch(ctx context.Context, _ sdk.Host, request []byte) ([]byte, error) {
	sources, err := tree.DecodeSources(request)
	if err != nil {
		return nil, err
	}
	files := make([][]byte, len(sources))
	queue := largestFirst(sources)
	var workers sync.WaitGroup
	for range cores {
		workers.Go(func() {
			for i := range queue {
				if ctx.Err() == nil {
					files[i] = tree.EncodeFile(lower.File(sources[i]))
				}
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(sources, func(s tree.Source) bool { return len(s.Text) > largeFile }) {
		go debug.FreeOSMemory() // for the host, whose turn it is
	}
	return tree.JoinFiles(files), nil
}

// largestFirst queues the indexes of sources so that no core is left with a large
// file at the end.
func largestFirst(sources []tree.Source) <-chan int {
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(len(sources[b].Text), len(sources[a].Text)) })
	queue := make(chan int, len(order))
	for _, i := range order {
		queue <- i
	}
	close(queue)
	return queue
}
