package hook

import (
	"bytes"
	"crypto/sha256"
	"io"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// pieces holds input of unknown size without the copies that a growing slice makes.
type pieces [][]byte

func (p *pieces) Write(piece []byte) (int, error) {
	*p = append(*p, bytes.Clone(piece))
	return len(piece), nil
}

// read returns a payload, or else the members of the row that stands in for it.
// Past limit, input is only counted and hashed.
func read(input io.Reader, limit int64) (payload canon.Value, unread *seam.Row) {
	var data pieces
	size, err := io.Copy(&data, io.LimitReader(input, limit+1))
	reason := "oversize"
	if err == nil && size <= limit {
		data = pieces{bytes.Join(data, nil)}
		if payload = parse(data[0]); payload.Get(eventKey).Kind() == canon.String {
			return payload, nil
		}
		reason = "unparsed"
	}

	hash := sha256.New()
	for _, piece := range data {
		hash.Write(piece)
	}
	if err == nil && size > limit {
		var rest int64
		rest, err = io.Copy(hash, input)
		size += rest
	}
	if err != nil {
		reason = "read_failed"
	}
	unread = new(seam.Row).Text("direction", "client_to_hook").Int("bytes", size)
	return canon.Value{}, unread.Text("digest", canon.RawDigestOf(hash)).Text("reason", reason)
}

// parse returns the value of a JSON text, which is absent if there is none.
func parse(text []byte) canon.Value {
	var doc canon.Doc
	if seam.Parse(&doc, text) == nil {
		return doc.Root()
	}
	// Decoding takes a copy, so it is left for text that can start with a mark.
	if len(text) == 0 || text[0] < utf8.RuneSelf {
		return canon.Value{}
	}
	decoded, err := io.ReadAll(lines.Decode(bytes.NewReader(text)))
	if err != nil || seam.Parse(&doc, decoded) != nil {
		return canon.Value{}
	}
	return doc.Root()
}
