// Package direct sends a request to the address it names and to no other: over
// HTTPS, or plain HTTP to this machine, and never on to where a redirect points.
package direct

import (
	"context"
	"crypto/tls"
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

// ErrTooLong reports an answer past a client's limit.
var ErrTooLong = errors.New("its answer is longer")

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

// An Answer is a response. With an error, only its Status counts: 0 if none came.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// A Client makes requests, each on a connection of its own.
type Client struct {
	Timeout time.Duration // from connecting to the last byte
	Limit   int64         // of an answer's body, in bytes
	TLS     *tls.Config   // nil trusts the system's roots
}

// A timeoutError is a [context.DeadlineExceeded] in a user's words.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("it did not answer within %v", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// Do makes one request. It fails if the answer is late ([context.DeadlineExceeded]),
// too long ([ErrTooLong]) or a redirect ([ErrRedirect]).
func (c Client) Do(request *http.Request) (Answer, error) {
	service := *request.URL
	service.RawQuery = ""
	if err := CheckURL(service.String()); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), c.Timeout)
	defer cancel()
	answer, err := c.exchange(request.WithContext(ctx))
	if errors.Is(err, context.DeadlineExceeded) {
		err = timeoutError(c.Timeout)
	}
	return answer, err
}

// exchange uses a transport directly, which knows nothing of redirects.
func (c Client) exchange(request *http.Request) (Answer, error) {
	response, err := c.transport(request.URL.Hostname()).RoundTrip(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	answer := Answer{Status: response.StatusCode, Header: response.Header}
	if answer.Status/100 == 3 {
		return answer, ErrRedirect
	}
	answer.Body, err = io.ReadAll(io.LimitReader(response.Body, c.Limit+1))
	if int64(len(answer.Body)) > c.Limit {
		err = fmt.Errorf("%w than %d bytes", ErrTooLong, c.Limit)
	}
	return answer, err
}

func (c Client) transport(host string) *http.Transport {
	// On a reused connection, net/http may repeat a request and log stray bytes.
	transport := &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: 1 << 20, TLSClientConfig: c.TLS}
	if loopback.Is(host) {
		transport.DialContext = (&net.Dialer{Control: stayHere}).DialContext
	} else {
		transport.Proxy = http.ProxyFromEnvironment // which sees only a TLS tunnel
	}
	return transport
}

// stayHere stops a connection to a "localhost" that resolves elsewhere.
func stayHere(_, address string, _ syscall.RawConn) error {
	if host, _, _ := net.SplitHostPort(address); !loopback.Is(host) {
		return errors.New("that address is not loopback; use 127.0.0.1")
	}
	return nil
}
