package proxy

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

// decodeSlack is how far past its limit a frame is decompressed, only to be
// measured and hashed, before the body is given up.
const decodeSlack = 16 << 20

var errTooLarge = errors.New("too large to decompress")

// contentEncoding is empty for a body that needs no decoding.
func contentEncoding(header http.Header) string {
	return strings.Join(slices.DeleteFunc(listed(header, "Content-Encoding"), func(name string) bool { return name == "identity" }), ",")
}

// decode copies a body to a writer that fills frame, undoing its encoding. It
// writes what it has decoded before it reads more, wherever the sender flushed.
func decode(to io.Writer, frame *seam.Frame, body io.Reader, encoding string) error {
	from := bufio.NewReader(body)
	if encoding == "" {
		_, err := from.WriteTo(to)
		return err
	}
	to = boundedWriter{to, frame}
	// Streams may follow one another, and there may be none, as after a HEAD.
	for {
		if _, err := from.Peek(1); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		stream, err := decompressor(from, encoding)
		if err != nil {
			return err
		}
		if _, err := io.Copy(to, stream); err != nil {
			return err
		}
	}
}

func decompressor(from *bufio.Reader, encoding string) (io.Reader, error) {
	switch encoding {
	case "gzip", "x-gzip":
		stream, err := gzip.NewReader(from)
		if err == nil {
			stream.Multistream(false) // or it holds its last bytes while it waits for another
		}
		return stream, err
	case "deflate": // which some send without its zlib wrapper
		if head, _ := from.Peek(2); len(head) == 2 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return zlib.NewReader(from)
		}
		return flate.NewReader(from), nil
	}
	return nil, errors.New("unknown content encoding")
}

type boundedWriter struct {
	to    io.Writer
	frame *seam.Frame
}

func (w boundedWriter) Write(p []byte) (int, error) {
	if w.frame.Room() < -decodeSlack {
		return 0, errTooLarge
	}
	return w.to.Write(p)
}
