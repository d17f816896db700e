package proxy

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/seam"
)

// An exchange is one request and its response.
type exchange struct {
	*forwarder
	client  *client
	request *http.Request

	scope      string
	toEndpoint bool // the request is a post of the HTTP+SSE transport
	admission  seam.Admission
	withdraw   func() // the endpoint that the response announced, if any
}

func (x *exchange) run() {
	body := newRequest(x.Recorder)
	defer body.reset()
	if _, err := io.CopyBuffer(body, x.client, make([]byte, 8<<10)); err != nil {
		x.relayErrors.Add(1)
		http.Error(x.client, "arcaeon: the request's body could not be read", http.StatusBadRequest)
		return
	}
	x.scope, x.toEndpoint = x.scopes.of(x.request)
	if refusal := x.admit(body); refusal != nil {
		x.refuse(refusal)
		return
	}

	response, err := x.transport.RoundTrip(x.Upstream.outgoing(x.request, body))
	if err == nil {
		defer response.Body.Close()
		if response.StatusCode < http.StatusOK {
			err = errors.New("a status that ends no exchange")
		}
	}
	switch {
	case err == nil:
		x.relay(response)
	case x.request.Context().Err() != nil:
		x.abandon("upstream_error:ClientDisconnected")
		hangUp()
	default:
		http.Error(x.client, "arcaeon: "+x.upstreamFailed(err), http.StatusBadGateway)
	}
}

// admit records a request. It returns nil if that may now be forwarded.
func (x *exchange) admit(body *request) (refusal []byte) {
	if body.err != nil {
		x.Warn("an oversize request could not be held, and was refused: " + body.err.Error())
		return x.Recorder.Refusal(body.frame)
	}
	if x.request.Method != http.MethodPost {
		return nil
	}
	frame, err := body.frame, error(nil)
	if encoding := contentEncoding(x.request.Header); encoding != "" {
		frame = x.Recorder.NewFrame()
		err = decode(frame, frame, body.content(), encoding)
	}
	if err != nil {
		x.admission = x.Recorder.Undecoded(body.frame)
	} else {
		x.admission = x.Recorder.Requests(x.scope, frame)
	}
	if x.admission.Refused != nil {
		return x.admission.Refused[0]
	}
	return nil
}

// refuse answers in the server's place. The status is a failure where a client
// would otherwise wait for ever: when it looks for answers only on its stream,
// or the error has no id to match.
func (x *exchange) refuse(refusal []byte) {
	x.client.Header().Set("Content-Type", "application/json")
	if doc, err := canon.Parse(refusal); x.toEndpoint || err != nil || doc.Root().Get("id").Kind() == canon.Null {
		x.client.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = x.client.send(refusal)
}

func (x *exchange) relay(response *http.Response) {
	x.narrowScope(response)
	body := &tap{from: response.Body, to: x.client, buffer: make([]byte, 32<<10)}
	maps.Copy(x.client.Header(), endToEnd(response.Header))
	x.client.WriteHeader(response.StatusCode)
	body.flush()

	if err := x.observe(response, body); err != nil && !errors.Is(err, body.readErr) && !errors.Is(err, body.writeErr) {
		x.Recorder.ObserveFailed()
		x.Warn("a response could not be decompressed, so its answers are not recorded")
	}
	if x.withdraw != nil {
		x.withdraw()
	}
	_, _ = io.Copy(io.Discard, body) // what the decoder left

	whole := errors.Is(body.readErr, io.EOF)
	switch {
	case !whole && body.writeErr == nil && x.request.Context().Err() == nil:
		x.upstreamFailed(body.readErr)
	case response.StatusCode != http.StatusAccepted: // whose answers come on another stream
		x.abandon("no_answer_in_response:" + strconv.Itoa(response.StatusCode))
	}
	if body.flush(); body.writeErr != nil {
		x.relayErrors.Add(1)
	}
	if !whole {
		hangUp()
	}
}

// narrowScope takes calls that came with no session away from other clients':
// to the session that the response begins, or else to the response alone.
func (x *exchange) narrowScope(response *http.Response) {
	if x.scope != noSession {
		return
	}
	scope := sessionScope(response.Header)
	if scope == noSession && response.StatusCode != http.StatusAccepted {
		scope = x.scopes.unique()
	}
	if scope != noSession && x.Recorder.Rescope(x.admission, scope) {
		x.scope = scope
	}
}

// observe gives the recorder the frames of a body, as far as it can be read.
func (x *exchange) observe(response *http.Response, body io.Reader) error {
	frame, encoding := x.Recorder.NewFrame(), contentEncoding(response.Header)
	if isEventStream(response.Header) {
		events := &sseParser{data: frame, dispatch: func(event string) {
			if event == "endpoint" {
				x.followEndpoint(string(frame.Bytes()))
			} else {
				x.Recorder.Answers(x.scope, frame)
			}
		}}
		err := decode(events, frame, body, encoding)
		if !errors.Is(err, errTooLarge) {
			events.finish()
		}
		return err
	}
	err := decode(frame, frame, body, encoding)
	// A 202 often says "Accepted", which is no message gone unread. Nor is the
	// start of a body that was given up, whose size and digest would mislead.
	if bytes.Contains(frame.Bytes(), []byte("{")) || err == nil && response.StatusCode != http.StatusAccepted {
		x.Recorder.Answers(x.scope, frame)
	}
	return err
}

// followEndpoint makes this stream the one that answers what is posted to an endpoint.
func (x *exchange) followEndpoint(reference string) {
	endpoint, err := x.request.URL.Parse(strings.TrimSpace(reference))
	if err != nil || sessionScope(x.request.Header) != noSession {
		return
	}
	if endpoint.Host != "" && endpoint.Host != x.request.Host {
		x.Warn("the server told a client to post to another address; calls that go there are not recorded")
	}
	if x.withdraw != nil {
		x.withdraw()
	}
	x.scope = endpointScope(endpoint)
	x.withdraw = x.scopes.announce(x.scope)
}

// upstreamFailed closes the request's calls, and returns what to tell the client.
func (x *exchange) upstreamFailed(err error) (message string) {
	name := errorName(err)
	x.upstreamErrors.Add(1)
	x.abandon("upstream_error:" + name)
	message = "the exchange with " + x.Upstream.Label() + " failed: " + name + remedies[name]
	x.Warn(message)
	return message
}

// abandon closes the request's calls, unless the session's end is about to.
func (x *exchange) abandon(reason string) {
	if x.alive.Err() == nil {
		x.Recorder.Abandon(x.admission, reason)
	}
}
