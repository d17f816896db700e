package verbs

import (
	"errors"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// vetOptions returns options for a scan, which start the TypeScript plugin
// when it is first needed. done stops it.
func vetOptions(env *verb.Env) (opts vet.Options, done func()) {
	readyHeap()
	var ask func([]byte) ([]byte, error)
	var stop func()
	var failed error
	opts.PrepareJS = sync.OnceFunc(func() {
		if ask, stop, failed = env.Service("lower-js"); errors.Is(failed, verb.ErrNoPlugin) {
			failed = errors.New("TypeScript and JavaScript need a plugin; to get it, run: arcaeon plugin add vet-ts")
		}
	})
	opts.LowerJS = func(batch []tree.Source) ([]*tree.File, error) {
		if failed != nil {
			return nil, failed
		}
		reply, err := ask(tree.EncodeSources(batch))
		if err != nil {
			return nil, err
		}
		return tree.DecodeFiles(reply)
	}
	return opts, func() {
		if stop != nil {
			stop()
		}
	}
}
