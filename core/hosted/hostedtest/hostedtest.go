// Package hostedtest is a hosted witness on loopback, for tests. It keeps pins,
// stamps and credit as the service does, and can be made to misbehave.
package hostedtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Key is the one key that a Witness knows.
const Key = "wk_0123456789abcdef0123456789abcdef0123456789abcdef"

// Settings are the state of the account and the service.
type Settings struct {
	Prefix     string  // what the key's namespaces must start with
	Used, Cap  int     // this month's free pins; with Cap 0 the key has only Credits
	Credits    float64 // a pin past Cap costs 1, a stamp past FreeStamps 0.25
	FreeStamps int
	// Extras is what becomes of a pin's "record_format" and "pair": they are
	// recorded, unless it is "drop" or "refuse".
	Extras string
}

// A Request is one that a Witness got.
type Request struct {
	Method, Target, Body string
	Header               http.Header
}

// A Witness is a running fake.
type Witness struct {
	URL    string
	server *httptest.Server

	mu       sync.Mutex
	settings Settings
	pins     map[string][]object
	stamps   map[string]object
	requests []Request
	faults   map[string][]Fault
}

type object = map[string]any

// Start returns a witness with no pins, whose key may use any namespace.
func Start() *Witness {
	w := &Witness{
		settings: Settings{Cap: 100, FreeStamps: 3},
		pins:     map[string][]object{}, stamps: map[string]object{}, faults: map[string][]Fault{},
	}
	w.server = httptest.NewUnstartedServer(http.HandlerFunc(w.receive))
	w.URL = "http://" + w.server.Listener.Addr().String()
	w.server.Start()
	return w
}

// Close stops the witness. Its URL then refuses connections.
func (w *Witness) Close() {
	w.server.CloseClientConnections()
	w.server.Close()
}

// Set changes the settings.
func (w *Witness) Set(change func(*Settings)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.settings)
}

// Next has the coming requests for a path, such as "/api/pin", meet one fault each.
func (w *Witness) Next(path string, faults ...Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults[path] = append(w.faults[path], faults...)
}

// Requests returns those received since it was last called.
func (w *Witness) Requests() (got []Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	got, w.requests = w.requests, nil
	return got
}

func (w *Witness) receive(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fault := Before(func() {})
	w.mu.Lock()
	w.requests = append(w.requests, Request{r.Method, r.RequestURI, string(body), r.Header.Clone()})
	if queued := w.faults[r.URL.Path]; len(queued) > 0 {
		fault, w.faults[r.URL.Path] = queued[0], slices.Clone(queued[1:])
	}
	w.mu.Unlock()
	fault(out, r, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		status, answer := w.answer(r, body)
		out.Header().Set("Content-Type", "application/json")
		out.WriteHeader(status)
		_ = json.NewEncoder(out).Encode(answer)
	})
}

// A Fault deals with one request. usual gives the witness's proper answer.
type Fault func(out http.ResponseWriter, r *http.Request, usual func())

// Before runs f between a request's arrival and its usual answer, to stage a race.
func Before(f func()) Fault {
	return func(_ http.ResponseWriter, _ *http.Request, usual func()) {
		f()
		usual()
	}
}

// Answer gives a fixed answer, with the request's key in place of each "{key}".
func Answer(status int, body string) Fault {
	return func(out http.ResponseWriter, r *http.Request, _ func()) {
		out.WriteHeader(status)
		_, _ = io.WriteString(out, strings.ReplaceAll(body, "{key}", bearer(r)))
	}
}

// Redirect points to the path "/moved" of the same witness.
func Redirect(status int) Fault {
	return func(out http.ResponseWriter, r *http.Request, _ func()) { http.Redirect(out, r, "/moved", status) }
}

// Faults are the usual ways to go wrong, by name.
var Faults = map[string]Fault{
	"html":         Answer(http.StatusOK, "<!DOCTYPE html><title>Sign in</title>"),
	"down":         Answer(http.StatusServiceUnavailable, `{"error": "the store is down"}`),
	"bad-gateway":  Answer(http.StatusBadGateway, "<h1>Bad gateway</h1>"),
	"rate-limited": Answer(http.StatusTooManyRequests, `{"error": "too many requests", "retry_after_seconds": 60}`),
	"echo-key":     Answer(http.StatusUnauthorized, `{"error": "{key} is unknown", "{key}": ["Bearer {key}"]}`),
	"redirect":     Redirect(http.StatusTemporaryRedirect),
	// The proper answer, made too long by white space.
	"oversize": func(out http.ResponseWriter, _ *http.Request, usual func()) {
		usual()
		_, _ = io.WriteString(out, strings.Repeat(" ", 2<<20))
	},
	"silent": func(_ http.ResponseWriter, r *http.Request, _ func()) { <-r.Context().Done() },
	"stalled": func(out http.ResponseWriter, r *http.Request, _ func()) {
		_, _ = io.WriteString(out, `{"ok": true`)
		_ = http.NewResponseController(out).Flush()
		<-r.Context().Done()
	},
	"hang-up": func(http.ResponseWriter, *http.Request, func()) { panic(http.ErrAbortHandler) },
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
