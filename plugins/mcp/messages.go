package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// maxMessage leaves room around the longest row.
const maxMessage = ledger.MaxLine + 1<<20

// A badLine is a line that holds no message. Reading can go on after it.
type badLine struct {
	text []byte
	code int
	why  string
}

func (b *badLine) Error() string { return b.why }

// answer returns the JSON-RPC error for the line. It has the request's id if
// that can be read, as beside a NaN, so that the client does not wait in vain.
func (b *badLine) answer() []byte {
	id := []byte("null")
	if doc, err := canon.Parse(b.text); err == nil && doc.Root().Get("method").Kind() != canon.Absent {
		given := doc.Root().Get("id")
		if _, isInteger := given.Int(); isInteger || given.Kind() == canon.String && doc.Flaws()&canon.InvalidUTF8 == 0 {
			id = given.Raw()
		}
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, b.code, b.why)
}

// readMessage decodes the next line that is not blank. The error is a *badLine,
// or that of the reader.
func readMessage(in *bufio.Reader) (jsonrpc.Message, error) {
	for {
		line, err := readLine(in, maxMessage)
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			return decode(line)
		}
		if err != nil {
			return nil, err
		}
	}
}

func decode(line []byte) (jsonrpc.Message, error) {
	// DecodeMessage alone would ignore all that follows a first message.
	if !json.Valid(line) {
		return nil, &badLine{line, jsonrpc.CodeParseError, "the line is not one JSON value"}
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return nil, &badLine{line, jsonrpc.CodeInvalidRequest, "each line must be one JSON-RPC 2.0 message, and not a batch"}
	}
	// The SDK reads an id as a float64, and would answer to another.
	if request, ok := message.(*jsonrpc.Request); ok {
		if id, isNumber := request.ID.Raw().(int64); isNumber && (id >= 1<<53 || id <= -1<<53) {
			return nil, &badLine{line, jsonrpc.CodeInvalidRequest, "an id this large must be a string"}
		}
	}
	return message, nil
}

// readLine reads to the end of a line, but keeps none of one that is over limit.
func readLine(in *bufio.Reader, limit int) (line []byte, err error) {
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = in.ReadSlice('\n')
		if size += len(part); size <= limit {
			line = append(line, part...)
		}
	}
	if size > limit {
		return nil, &badLine{nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d MiB", limit>>20)}
	}
	return line, err
}
