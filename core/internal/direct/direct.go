// Package direct sends a request to the address it names and to no other: over
// HTTPS, or plain HTTP to this machine, and never on to where a redirect points.
package direct

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/arcaeon-go/arcaeon/core/loopback"
)

// ErrRedirect reports an answer that points elsewhere.
var ErrRedirect = errors.New("it answered with a redirect, which is never followed; if it has moved, give its new URL")

// CheckURL says what is wrong with a service's URL, without repeating it.
func CheckURL(address string) error {
	switch u, err := url.Parse(address); {
	case err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "":
		return errors.New("the URL is not valid; give one that starts with https://")
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return errors.New("the URL must have no user, password, query or fragment")
	case u.Scheme == "http" && !loopback.Is(u.Hostname()):
		return errors.New("the URL must be https; plain http is for loopback only")
	}
	return nil
}

// An Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do makes one request. It fails if the answer takes longer than timeout, is
// longer than limit bytes, or is a redirect.
func Do(request *http.Request, timeout time.Duration, limit int64) (*Answer, error) {
	if err := CheckURL(request.URL.String()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), timeout)
	defer cancel()
	answer, err := exchange(request.WithContext(ctx), limit)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("it did not answer within %v", timeout)
	}
	return answer, err
}

// exchange uses a transport directly, which knows nothing of redirects.
func exchange(request *http.Request, limit int64) (*Answer, error) {
	transport := &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20, Proxy: http.ProxyFromEnvironment}
	if loopback.Is(request.URL.Hostname()) {
		transport.Proxy, transport.DialContext = nil, (&net.Dialer{Control: stayHere}).DialContext
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return nil, ErrRedirect
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, fmt.Errorf("its answer is longer than %d bytes", limit)
	}
	return &Answer{response.StatusCode, response.Header, body}, err
}

// stayHere stops a connection to a "localhost" that resolves elsewhere.
func stayHere(_, address string, _ syscall.RawConn) error {
	if host, _, _ := net.SplitHostPort(address); !loopback.Is(host) {
		return errors.New("that address is not loopback; use 127.0.0.1")
	}
	return nil
}
