// Package otstest is an OpenTimestamps calendar on loopback, for tests.
package otstest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/ots"
)

// The height and the Unix time of every block that a Calendar mines.
const (
	Height = 900_001
	Time   = 1_750_000_000
)

// A Calendar promises to attest each digest, and does so in Mine.
type Calendar struct {
	*httptest.Server

	mu      sync.Mutex
	waiting [][]byte
	mined   map[string]ots.Node
}

// NewCalendar starts a calendar, which the caller closes.
func NewCalendar() *Calendar {
	c := &Calendar{mined: map[string]ots.Node{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /digest", c.promise)
	routes.HandleFunc("GET /timestamp/{message}", c.redeem)
	c.Server = httptest.NewUnstartedServer(routes)
	c.Start()
	return c
}

func (c *Calendar) promise(w http.ResponseWriter, r *http.Request) {
	digest, _ := io.ReadAll(r.Body)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiting = append(c.waiting, slices.Concat([]byte(c.URL), digest))
	_, _ = w.Write(ots.Node{{Op: ots.Prepend, Data: []byte(c.URL), Next: ots.Node{ots.PendingAt(c.URL)}}}.Append(nil))
}

func (c *Calendar) redeem(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	path := c.mined[r.PathValue("message")]
	if path == nil {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(path.Append(nil))
}

// Mine puts the waiting digests, of which 70 fit, in a block, and returns its header.
func (c *Calendar) Mine() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, message := range c.waiting {
		path := ots.Node{{Op: ots.SHA256, Next: ots.Node{ots.InBlock(Height)}}}
		path = ots.Node{{Op: ots.Prepend, Data: append([]byte("("), slices.Concat(c.waiting[:i]...)...), Next: path}}
		path = ots.Node{{Op: ots.Append, Data: append(slices.Concat(c.waiting[i+1:]...), ')'), Next: path}}
		c.mined[hex.EncodeToString(message)] = path
	}
	root := sha256.Sum256([]byte("(" + string(slices.Concat(c.waiting...)) + ")"))
	c.waiting = nil
	header := make([]byte, ots.HeaderSize)
	copy(header[36:], root[:])
	binary.LittleEndian.PutUint32(header[68:], Time)
	return header
}
