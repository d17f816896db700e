package proxy

import (
	"io"
	"net/http"
	"time"
)

// A client is the near end of an exchange. Each read and write has its own limit.
type client struct {
	http.ResponseWriter
	control *http.ResponseController
	body    io.Reader
	limit   time.Duration
}

func newClient(w http.ResponseWriter, r *http.Request, limit time.Duration) *client {
	return &client{ResponseWriter: w, control: http.NewResponseController(w), body: r.Body, limit: limit}
}

// Read reads the request's body.
func (c *client) Read(p []byte) (int, error) {
	_ = c.control.SetReadDeadline(time.Now().Add(c.limit))
	n, err := c.body.Read(p)
	if err == io.EOF {
		// net/http now waits for a hang-up, and would take a timeout for one.
		_ = c.control.SetReadDeadline(time.Time{})
	}
	return n, err
}

// send writes to the response at once, and before that its headers.
func (c *client) send(p []byte) error {
	_ = c.control.SetWriteDeadline(time.Now().Add(c.limit))
	if len(p) > 0 {
		if _, err := c.Write(p); err != nil {
			return err
		}
	}
	return c.control.Flush()
}

// hangUp ends a handler by closing its connection, so that the client cannot
// take what it has for a whole response.
func hangUp() { panic(http.ErrAbortHandler) }

// A tap relays a body as it is read. What one read took from the upstream is
// sent on only when the reader wants more, and so has dealt with it.
type tap struct {
	from           io.Reader
	to             *client
	buffer         []byte
	unread, unsent []byte

	readErr, writeErr error
}

func (t *tap) Read(p []byte) (int, error) {
	for len(t.unread) == 0 {
		if t.readErr != nil {
			return 0, t.readErr
		}
		if len(t.unsent) > 0 {
			t.flush()
		}
		if t.writeErr != nil {
			return 0, t.writeErr
		}
		var n int
		n, t.readErr = t.from.Read(t.buffer)
		t.unread, t.unsent = t.buffer[:n], t.buffer[:n]
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

// flush sends what is held. The last bytes of a sized body wait for it, because
// net/http returns them together with io.EOF.
func (t *tap) flush() {
	if t.writeErr == nil {
		t.writeErr = t.to.send(t.unsent)
	}
	t.unsent = nil
}
