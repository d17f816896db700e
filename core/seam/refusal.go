package seam

import (
	"bytes"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Refusal returns the answer to a frame that is not forwarded because it could
// not be recorded: a JSON-RPC error for each request in it. It is never nil.
func (r *Recorder) Refusal(f *Frame) []byte {
	const before, after = `{"jsonrpc":"2.0","id":`,
		`,"error":{"code":-32603,"message":"arcaeon could not record this call, so it was not run"}}`
	var answers [][]byte
	batch := false
	read := f.hash == nil && r.eachMessage(f.data, canon.InvalidUTF8, func(message canon.Value, inBatch bool) {
		if id := message.Get("id"); !id.Unset() && message.Get("method").Kind() == canon.String {
			answers, batch = append(answers, []byte(before+string(id.Raw())+after)), inBatch
		}
	})
	joined := append([]byte{}, bytes.Join(answers, []byte(","))...)
	switch {
	case !read:
		return []byte(before + "null" + after)
	case batch:
		return []byte("[" + string(joined) + "]")
	}
	return joined
}
