package proxy

import (
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
)

// noSession is the scope of the clients that nothing tells apart.
const noSession = ""

// scopes keeps clients that use the same ids from closing each other's calls.
// Streamable HTTP names a client in a header. In HTTP+SSE, a client posts to the
// endpoint that its own stream announced.
type scopes struct {
	mu        sync.Mutex
	endpoints map[string]int // how many open streams announced each
	private   atomic.Int64
}

func sessionScope(header http.Header) string {
	if id := header.Get("Mcp-Session-Id"); id != "" {
		return "session " + id
	}
	return noSession
}

// endpointScope does not depend on how a client escapes the URL.
func endpointScope(u *url.URL) string { return "endpoint " + u.Path + "?" + u.Query().Encode() }

// of returns a request's scope, and whether it is posted to an endpoint.
func (s *scopes) of(r *http.Request) (scope string, toEndpoint bool) {
	if scope = sessionScope(r.Header); scope != noSession || r.Method != http.MethodPost {
		return scope, false
	}
	scope = endpointScope(r.URL)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoints[scope] > 0 {
		return scope, true
	}
	return noSession, false
}

// announce makes an endpoint's scope known, until withdraw is called.
func (s *scopes) announce(scope string) (withdraw func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoints == nil {
		s.endpoints = map[string]int{}
	}
	s.endpoints[scope]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.endpoints[scope]--; s.endpoints[scope] == 0 {
			delete(s.endpoints, scope)
		}
	}
}

// unique returns a scope that nothing else has.
func (s *scopes) unique() string { return "exchange " + strconv.FormatInt(s.private.Add(1), 10) }
