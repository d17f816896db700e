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
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/direct"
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
	tls       *tls.Config // nil but in tests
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
	if err := direct.CheckURL(baseURL); err != nil {
		return nil, UsageError("the witness's " + strings.TrimPrefix(err.Error(), "the "))
	}
	if !direct.FitsHeader(key) {
		return nil, UsageError("the key holds a space, a control code or a non-ASCII character; copy it again")
	}
	return &Client{Timeout: 20 * time.Second, base: baseURL, key: key, hide: hider(key)}, nil
}

// URL returns the base URL.
func (c *Client) URL() string { return c.hide(c.base) }

// HasKey reports whether the client can pin.
func (c *Client) HasKey() bool { return c.key != "" }

// call makes one request: a POST of body or, if that is nil, a GET. The reply
// has no error only if it is a 200 or 201 with a JSON object.
func (c *Client) call(ctx context.Context, lookedFor, path string, body any) *Reply {
	r := &Reply{Endpoint: c.hide(c.base + path), lookedFor: lookedFor, hide: c.hide}
	answer, err := c.exchange(ctx, path, body)
	r.Status = answer.Status
	switch _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); {
	case untrusted:
		r.fail(verdict.ReasonNetwork, fmt.Sprintf(
			"the witness's certificate is not trusted, so the request was not sent (%s); check its URL, and this machine's clock and root certificates", r.quote(err.Error())))
	case errors.Is(err, direct.ErrRedirect):
		r.fail(verdict.ReasonRedirectRefused, "the witness answered with a redirect, which is never followed; if it has moved, give its new URL")
	case errors.Is(err, context.DeadlineExceeded) && body != nil:
		r.fail(verdict.ReasonNetwork, "the witness did not answer in time, but may still have recorded and charged the request; try again later")
	case errors.Is(err, context.DeadlineExceeded):
		r.fail(verdict.ReasonNetwork, "the witness did not answer in time; try again later")
	case errors.Is(err, direct.ErrTooLong):
		r.fail(verdict.ReasonUnreadable, "the answer is larger than 1 MiB; check the witness's URL")
	case err != nil:
		r.fail(verdict.ReasonNetwork, fmt.Sprintf("no whole answer from the witness (%s); check its URL and the network", r.quote(err.Error())))
	default:
		r.read(answer.Body)
	}
	return r
}

func (c *Client) exchange(ctx context.Context, path string, body any) (none direct.Answer, err error) {
	var text []byte
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		if text, err = json.Marshal(body); err != nil {
			return none, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(text))
	if err != nil {
		return none, err
	}
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.HasKey() {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return direct.Client{Timeout: c.Timeout, Limit: maxBody, TLS: c.tls}.Do(request)
}
