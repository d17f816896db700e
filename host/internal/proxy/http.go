package proxy

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcaeon-go/arcaeon/core/loopback"
	"github.com/arcaeon-go/arcaeon/core/redact"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

const exitCannotListen = 1

// shutdownWait is how long running exchanges have to finish.
const shutdownWait = 5 * time.Second

// HTTP listens for clients, and forwards their requests to one server.
type HTTP struct {
	Session
	Upstream Upstream
	Listen   string // "host:port"
	// Timeout is how long one operation on a socket may take.
	Timeout time.Duration
}

// A forwarder is the handler of a running HTTP proxy.
type forwarder struct {
	HTTP
	transport *http.Transport
	local     bool // the listener is on loopback
	scopes    scopes

	alive   context.Context // done once exchanges are being cut off
	running sync.RWMutex    // each exchange holds it for reading

	exchanges, upstreamErrors, relayErrors atomic.Int64
}

// Run forwards until ctx is done, and returns the exit code.
func (h HTTP) Run(ctx context.Context) (exit int) {
	listener, err := net.Listen("tcp", h.Listen)
	if err != nil {
		h.beginAt(h.Listen)
		return h.failToListen(&seam.Ending{}, err)
	}
	address := listener.Addr().String()
	h.beginAt(address)

	alive, cutOff := context.WithCancel(context.Background())
	f := &forwarder{
		HTTP: h, transport: h.Upstream.transport(h.Timeout), alive: alive,
		local: loopback.Is((&url.URL{Host: address}).Hostname()),
	}
	server := &http.Server{
		Handler: f, DisableGeneralOptionsHandler: true, ReadHeaderTimeout: h.Timeout,
		BaseContext: func(net.Listener) context.Context { return alive },
	}
	h.Warn("http-forward listening on http://" + address)
	if !f.local {
		h.Warn("that address is not loopback: whoever can reach it can reach the upstream")
	}
	if h.Upstream.url.User != nil {
		h.Warn("the user and password in the URL are not sent; have the client send an Authorization header")
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	patience, cancel := context.WithTimeout(alive, shutdownWait)
	defer cancel()
	_ = server.Shutdown(patience) // what outlasts it is cut off
	cutOff()
	_ = server.Close()
	f.running.Lock() // for good, so that nothing is relayed after the last row
	f.transport.CloseIdleConnections()

	ending := &seam.Ending{Reason: "interrupt"}
	ending.Counts.Count("relay_errors", f.relayErrors.Load()).Int("exchanges", f.exchanges.Load()).
		Count("upstream_errors", f.upstreamErrors.Load())
	if err != nil {
		return h.failToListen(ending, err)
	}
	h.end(ending)
	return 0
}

func (h HTTP) beginAt(address string) {
	safe := redact.Word(h.Upstream.given)
	row := new(seam.Row).Text("transport", "http-forward").Text("upstream", safe)
	if safe != h.Upstream.given {
		row.Int("command_redactions", 1)
	}
	h.begin(row.Text("upstream_digest", seam.TextDigest(h.Upstream.given)).Text("listen", "http://"+address))
}

func (h HTTP) failToListen(ending *seam.Ending, err error) (exit int) {
	message := "cannot listen on " + h.Listen + ": " + cause(err).Error()
	h.Warn(message)
	ending.Reason = "listen_failed"
	ending.Outcome.Int("exit_code", exitCannotListen)
	ending.Counts.Text("error", message)
	h.end(ending)
	return exitCannotListen
}

func (f *forwarder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !f.running.TryRLock() {
		hangUp()
	}
	defer f.running.RUnlock()
	// A key with no value keeps net/http from supplying one.
	w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
	switch {
	case f.local && !fromLoopback(r):
		http.Error(w, "arcaeon: the Host and Origin must be loopback", http.StatusForbidden)
	case !forwardedMethods[r.Method]:
		http.Error(w, "arcaeon: this method is not forwarded", http.StatusNotImplemented)
	default:
		f.exchanges.Add(1)
		(&exchange{forwarder: f, client: newClient(w, r, f.Timeout), request: r}).run()
	}
}
