// Package post makes the one kind of request that this plugin sends: a POST with
// a time limit, a capped answer and no redirects.
package post

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"
)

// Timeout is the limit for a request and its answer. Tests shorten it.
var Timeout = 10 * time.Second

// MaxBody is the longest answer that is read, in bytes.
const MaxBody = 256 << 10

// ErrRedirect reports an answer that points elsewhere.
var ErrRedirect = errors.New("it answered with a redirect, which is never followed; give the final URL")

var client = http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// An Answer is a whole response.
type Answer struct {
	Status    int
	MediaType string
	Body      []byte
}

// ParseURL reads the address of a service. Its error does not quote it.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL must begin with https:// or http:// and a host")
	}
	return u, nil
}

// Send posts body. Its errors leave out the URL, which may hold a password.
func Send(ctx context.Context, to *url.URL, mediaType string, body []byte) (*Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, Timeout, fmt.Errorf("no answer within %v", Timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", mediaType)
	response, err := client.Do(request)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return nil, ErrRedirect
	}
	answer := &Answer{Status: response.StatusCode}
	answer.MediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	if answer.Body, err = io.ReadAll(io.LimitReader(response.Body, MaxBody+1)); err != nil {
		return nil, err
	}
	if len(answer.Body) > MaxBody {
		return nil, fmt.Errorf("its answer is longer than %d bytes", MaxBody)
	}
	return answer, nil
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
