package meter

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Reasons that only the middleware gives.
const (
	unavailable Reason = "meter_unavailable"
	noWebSocket Reason = "websocket_unsupported"
)

type decisionKey struct{}

// FromContext returns the grant of a request that passed the middleware.
func FromContext(ctx context.Context) (Decision, bool) {
	d, ok := ctx.Value(decisionKey{}).(Decision)
	return d, ok
}

// Middleware counts one use of a request's bearer token, and then calls next.
//
// It answers 429 over the cap, 503 if the keys file, the database or the ledger
// fails, and 401 for other denials. OPTIONS requests reach next with no key and
// no count. WebSockets get 403, as one use would buy any number of messages.
func (m *Meter) Middleware(next http.Handler) http.Handler {
	return m.Priced(func(*http.Request) int64 { return 1 }, next)
}

// Priced is [Meter.Middleware] with a cost, of 1 or more, for each request.
func (m *Meter) Priced(cost func(*http.Request) int64, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isWebSocket(r) {
			deny(w, Decision{Reason: noWebSocket, Month: m.config.thisMonth()})
			return
		} else if r.Method == http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		d, err := m.Check(r.Context(), bearer(r), cost(r))
		if err != nil {
			d = Decision{Reason: unavailable, Cause: err, Month: m.config.thisMonth()}
		}
		if d.OK {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), decisionKey{}, d)))
			return
		}
		if d.Cause != nil && r.Context().Err() == nil {
			m.config.warn(d.Cause)
		}
		deny(w, d)
	})
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.Trim(token, " \t")
}

func isWebSocket(r *http.Request) bool {
	named := func(protocols string) bool { return strings.Contains(strings.ToLower(protocols), "websocket") }
	return slices.ContainsFunc(r.Header["Upgrade"], named) || slices.ContainsFunc(r.Header[":protocol"], named) // HTTP/2's way
}

// deny answers a request. The cause stays with us, as it names files.
func deny(w http.ResponseWriter, d Decision) {
	status, header := http.StatusUnauthorized, w.Header()
	switch d.Reason {
	case OverCap:
		status = http.StatusTooManyRequests
		header.Set("X-Meter-Cap", d.Cap.String())
		header.Set("X-Meter-Used", strconv.FormatInt(d.Used, 10))
	case KeysUnreadable, unavailable:
		status = http.StatusServiceUnavailable
	case noWebSocket:
		status = http.StatusForbidden
	default:
		header.Set("WWW-Authenticate", "Bearer")
	}
	header.Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(struct { // the client may have gone
		Error  string `json:"error"`
		Reason Reason `json:"reason"`
		standing
	}{"metering_denied", d.Reason, d.standing()})
}
