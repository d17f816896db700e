package verbs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/distill"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var errDistillTooLarge = errors.New("the input is larger than 1 GiB; split it")

// readDistillInput returns the bytes of a file or of stdin. They are not
// transcoded, since a receipt names them by digest.
func readDistillInput(env *verb.Env, path string) (input []byte, err error) {
	if path == stdinPath {
		return readSized(env.Stdin)
	}
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		input, err = readSized(file)
	}
	if wrongPath(err) || err != nil && isFolder(path) {
		err = verb.BadInput(verdict.FileGap("INPUT", path, err).AsError())
	}
	return input, err
}

// readSized reads all of r, with one allocation if it is a regular file.
func readSized(r io.Reader) (input []byte, err error) {
	var size int64
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	limited := io.LimitReader(r, distill.MaxInput+1)
	switch {
	case size > distill.MaxInput:
		return nil, errDistillTooLarge
	case size == 0:
		input, err = io.ReadAll(limited)
	default:
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(limited)
		input = buffer.Bytes()
	}
	if len(input) > distill.MaxInput {
		return nil, errDistillTooLarge
	}
	return input, err
}
