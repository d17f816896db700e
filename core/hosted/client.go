// Package hosted is the client of the hosted witness, a service that keeps
// pins and file stamps out of their owner's reach.
//
// The key goes only to the base URL, over HTTPS or to loopback. No redirect is
// followed, and whatever the service sends back has the key taken out. Success
// needs an answer that repeats what was sent.
//
// A call returns a [Reply] if it made a request, whatever came of it. Its error
// is one of:
//
//   - a [UsageError]: nothing was sent
//   - a [verdict.Refusal]: the service said no (4xx), or the ledger is broken
//   - a [*verdict.GapError]: no usable answer came, or a file could not be checked
//
// After a request that got no usable answer, the service may still have acted.
package hosted

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/arcaeon-go/arcaeon/core/loopback"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// The variables that set up a client, and the base URL if none is set.
const (
	KeyVariable = "ARCAEON_KEY"
	URLVariable = "ARCAEON_WITNESS_URL"
	DefaultURL  = "https://witness.arcaeon.io"
)

// maxBody is the longest answer that is read. Real ones are about a kilobyte.
const maxBody = 1 << 20

// A UsageError is a fault in the settings or the arguments.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// ErrNoKey is returned by the calls that need a key.
const ErrNoKey UsageError = "no key, so nothing was sent; set " + KeyVariable + ` to your key for the hosted witness ("arcaeon buy" lists the plans)`

// A Client talks to one witness. It is safe for many goroutines.
type Client struct {
	// Timeout limits each request, from connecting to the last byte.
	Timeout time.Duration

	base, key string
	hide      func(string) string
	transport http.RoundTripper
}

// EnvKey returns the key that the environment gives, or "".
func EnvKey() string { return strings.TrimSpace(os.Getenv(KeyVariable)) }

// EnvURL returns the base URL that the environment gives, or [DefaultURL].
func EnvURL() string {
	return strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv(URLVariable)), DefaultURL), "/")
}

// FromEnv is [New] with [EnvURL] and [EnvKey].
func FromEnv() (*Client, error) { return New(EnvURL(), EnvKey()) }

// New returns a client, and connects to nothing. key may be blank. The error is
// a [UsageError] that repeats neither argument.
func New(baseURL, key string) (*Client, error) {
	baseURL, key = strings.TrimRight(baseURL, "/"), strings.TrimSpace(key)
	u, err := url.Parse(baseURL)
	switch {
	case err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "":
		return nil, UsageError("the witness's URL is not valid; give one such as https://witness.example")
	case u.User != nil || strings.ContainsAny(baseURL, "?#"):
		return nil, UsageError("the witness's URL must have no user, password, query or fragment; the key goes in " + KeyVariable)
	case u.Scheme == "http" && !loopback.Is(u.Hostname()):
		return nil, UsageError("the witness's URL must be https; plain http is for loopback only")
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, UsageError("the key holds a space, a control code or a non-ASCII character; copy it again")
	}
	// On a reused connection, net/http may repeat a request and log stray bytes.
	transport := &http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: maxBody}
	if loopback.Is(u.Hostname()) {
		transport.DialContext = (&net.Dialer{Control: onlyLoopback}).DialContext
	} else {
		transport.Proxy = http.ProxyFromEnvironment // which sees only a TLS tunnel
	}
	return &Client{Timeout: 20 * time.Second, base: baseURL, key: key, hide: hider(key), transport: transport}, nil
}

// onlyLoopback stops a connection to a "localhost" that resolves elsewhere.
func onlyLoopback(_, address string, _ syscall.RawConn) error {
	if host, _, _ := net.SplitHostPort(address); !loopback.Is(host) {
		return errors.New("that address is not loopback; use 127.0.0.1")
	}
	return nil
}

// URL returns the base URL.
func (c *Client) URL() string { return c.hide(c.base) }

// HasKey reports whether the client can pin.
func (c *Client) HasKey() bool { return c.key != "" }

// call makes one request: a POST of body or, if that is nil, a GET. The reply
// has no error only if it is a 200 or 201 with a JSON object.
func (c *Client) call(ctx context.Context, lookedFor, path string, body any) *Reply {
	r := &Reply{Endpoint: c.hide(c.base + path), lookedFor: lookedFor, hide: c.hide}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	text, err := c.exchange(ctx, path, body, &r.Status)
	switch _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); {
	case untrusted:
		r.fail(verdict.ReasonNetwork, fmt.Sprintf(
			"the witness's certificate is not trusted, so the request was not sent (%s); check its URL, and this machine's clock and root certificates", r.quote(err.Error())))
	case r.Status/100 == 3:
		r.fail(verdict.ReasonRedirectRefused, "the witness answered with a redirect, which is never followed; if it has moved, give its new URL")
	case errors.Is(err, context.DeadlineExceeded) && body != nil:
		r.fail(verdict.ReasonNetwork, "the witness did not answer in time, but may still have recorded and charged the request; try again later")
	case errors.Is(err, context.DeadlineExceeded):
		r.fail(verdict.ReasonNetwork, "the witness did not answer in time; try again later")
	case err != nil:
		r.fail(verdict.ReasonNetwork, fmt.Sprintf("no whole answer from the witness (%s); check its URL and the network", r.quote(err.Error())))
	case len(text) > maxBody:
		r.fail(verdict.ReasonUnreadable, "the answer is larger than 1 MiB; check the witness's URL")
	default:
		r.read(text)
	}
	return r
}

// exchange uses the transport directly, which knows nothing of redirects.
func (c *Client) exchange(ctx context.Context, path string, body any, status *int) (text []byte, err error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		if text, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.HasKey() {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	*status = response.StatusCode
	return io.ReadAll(io.LimitReader(response.Body, maxBody+1))
}
