package proxy

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/loopback"
)

var forwardedMethods = map[string]bool{
	"GET": true, "POST": true, "PUT": true, "DELETE": true, "PATCH": true, "OPTIONS": true, "HEAD": true,
}

var hopByHop = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
	"TE", "Trailer", "Trailers", "Transfer-Encoding", "Upgrade",
}

// endToEnd returns the headers that are not about one connection.
func endToEnd(header http.Header) http.Header {
	kept := header.Clone()
	for _, name := range slices.Concat(hopByHop, listed(header, "Connection")) {
		kept.Del(name)
	}
	return kept
}

// listed returns the items of a comma-separated header, in lower case.
func listed(header http.Header, name string) []string {
	text := strings.ToLower(strings.Join(header.Values(name), ","))
	return strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ' ' || c == '\t' })
}

func isEventStream(header http.Header) bool {
	return strings.Contains(strings.ToLower(header.Get("Content-Type")), "text/event-stream")
}

// fromLoopback reports whether a request names only this machine. One from a web
// page elsewhere does not, even if the page's own name resolves to loopback.
func fromLoopback(r *http.Request) bool {
	for _, text := range r.Header.Values("Origin") {
		if origin, err := url.Parse(text); err != nil || !loopback.Is(origin.Hostname()) {
			return false
		}
	}
	return r.Host == "" || loopback.Is((&url.URL{Host: r.Host}).Hostname())
}
