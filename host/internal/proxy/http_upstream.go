package proxy

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/arcaeon-go/arcaeon/core/loopback"
	"github.com/arcaeon-go/arcaeon/core/redact"
)

// poolTime is how long an unused connection is kept. Node and uvicorn close
// theirs after five seconds, and a call sent just then would be lost.
const poolTime = 4 * time.Second

// An Upstream is the server that an HTTP proxy forwards to.
type Upstream struct {
	given string
	url   *url.URL
	via   *url.URL // the environment's proxy, if one applies
}

// ParseUpstream reads a URL. Its error does not repeat it, as it may hold a secret.
func ParseUpstream(given string) (Upstream, error) {
	u, err := url.Parse(given)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || !IsPort(cmp.Or(u.Port(), "0")) {
		return Upstream{}, errors.New("it must be an http or https URL")
	}
	upstream := Upstream{given: given, url: u}
	if !loopback.Is(u.Hostname()) {
		if upstream.via, err = http.ProxyFromEnvironment(&http.Request{URL: u}); err != nil {
			return Upstream{}, errors.New("the proxy that the environment names cannot be used")
		}
	}
	return upstream, nil
}

// IsPort reports whether text is the number of a TCP port.
func IsPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// Label names the server as "host:port/path".
func (u Upstream) Label() string {
	port := cmp.Or(u.url.Port(), map[string]string{"http": "80", "https": "443"}[u.url.Scheme])
	return redact.Word(net.JoinHostPort(u.url.Hostname(), port) + cmp.Or(u.url.EscapedPath(), "/"))
}

// target returns where a request goes.
func (u Upstream) target(r *http.Request) *url.URL {
	to := *r.URL
	if to.Path == "/" || to.Path == "" {
		to.Path, to.RawPath, to.RawQuery = u.url.Path, u.url.RawPath, cmp.Or(to.RawQuery, u.url.RawQuery)
	} else if u.via == nil && !strings.HasPrefix(to.RawPath, "//") {
		// Only Opaque is sent with no escaping added. It cannot start with two
		// slashes, or be sent to a proxy.
		to.Opaque = to.RawPath
	}
	to.Scheme, to.Host, to.User = u.url.Scheme, u.url.Host, nil
	return &to
}

// outgoing returns the request to send in place of r. It has no GetBody, so that
// the transport cannot send a call twice.
func (u Upstream) outgoing(r *http.Request, body *request) *http.Request {
	out := &http.Request{Method: r.Method, URL: u.target(r), Header: endToEnd(r.Header), ContentLength: body.frame.Size()}
	out.Header.Del("Expect")
	if _, given := out.Header["User-Agent"]; !given {
		out.Header["User-Agent"] = nil // or net/http sends its own
	}
	if out.ContentLength > 0 {
		out.Body = io.NopCloser(body.content())
	}
	return out.WithContext(r.Context())
}

// transport speaks HTTP/1.1 only, so that a socket is idle when its exchange is.
func (u Upstream) transport(timeout time.Duration) *http.Transport {
	t := &http.Transport{
		DisableCompression: true, MaxIdleConnsPerHost: 128, IdleConnTimeout: min(poolTime, timeout/2),
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return idleConn{conn, timeout}, nil
		},
	}
	if u.via != nil {
		t.Proxy = http.ProxyURL(u.via)
	}
	return t
}

// An idleConn fails an operation that takes longer than limit.
type idleConn struct {
	net.Conn
	limit time.Duration
}

func (c idleConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(c.limit))
	return c.Conn.Read(p)
}

// Write also renews the read that the transport keeps waiting on every connection.
func (c idleConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.limit))
	return c.Conn.Write(p)
}

// windowsRefused is WSAECONNREFUSED.
const windowsRefused = syscall.Errno(10061)

// remedies follow the names that would leave a user guessing.
var remedies = map[string]string{
	"gaierror":                 "; the host's name could not be resolved",
	"SSLCertVerificationError": "; its certificate is expired, for another name, or from an authority that this system does not trust (on Linux, see SSL_CERT_FILE)",
	"SSLError":                 "; it wants a client certificate or an older TLS, or speaks none and needs an http:// URL",
}

// errorName names a failure of the upstream, in Python's terms as other rows do.
// The error's own text can quote the request, and so is never shown.
func errorName(err error) string {
	var network net.Error
	var operation *net.OpError
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "gaierror"
	case errors.As(err, &network) && network.Timeout():
		return "TimeoutError"
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, windowsRefused):
		return "ConnectionRefusedError"
	case errors.Is(err, syscall.ECONNRESET):
		return "ConnectionResetError"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "SSLCertVerificationError"
	case errors.As(err, new(tls.RecordHeaderError)), errors.As(err, &operation) && operation.Op == "remote error": // a TLS alert
		return "SSLError"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "IncompleteRead"
	case errors.Is(err, io.EOF):
		return "RemoteDisconnected"
	case network != nil:
		return "OSError"
	}
	return "HTTPException"
}
