//go:build js && wasm

// Verifier is the WebAssembly in the page. It only connects a [desk.Desk] to
// web/src/worker.ts.
package main

import (
	"errors"
	"io"
	"runtime/debug"
	"syscall/js"

	"github.com/arcaeon-go/arcaeon/plugins/report/internal/desk"
)

func main() {
	// A browser gives 4 GB at most, and a full table holds about one.
	debug.SetMemoryLimit(1500 << 20)
	worker := js.Global().Get("arcaeon")
	d := desk.New(func(id int) io.Reader { return &file{worker: worker, id: id} })
	worker.Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(d.Answer([]byte(args[0].String())))
	}))
	select {}
}

// A file reads one of the worker's files from its start.
type file struct {
	worker js.Value
	id     int
	offset int64
}

func (f *file) Read(p []byte) (int, error) {
	got := f.worker.Call("read", f.id, f.offset, len(p))
	if got.Type() == js.TypeString {
		return 0, errors.New(got.String())
	}
	n := js.CopyBytesToGo(p, got)
	if f.offset += int64(n); n == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return n, nil
}
