package cite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/direct"
)

// The variables that set up a client, and the service's URL if none is set.
const (
	TokenVariable = "COURTLISTENER_TOKEN" //nolint:gosec // a name, not a token
	URLVariable   = "ARCAEON_CITE_URL"
	DefaultURL    = "https://www.courtlistener.com/api/rest/v4/citation-lookup/"
)

// DefaultMaxWait is about twice what a full request costs at the service's rate.
const DefaultMaxWait = 10 * time.Minute

const (
	timeout    = 60 * time.Second
	maxRetries = 5
)

var errRateLimited = errors.New("the service's rate limit did not lift in time; try again later, or allow a longer wait")

// A Client asks the look-up service. Its token goes only to the service's URL,
// over HTTPS or to loopback, and is taken out of whatever comes back.
type Client struct {
	// MaxWait bounds the time spent waiting for the rate limit, for each request.
	MaxWait time.Duration
	// Progress, if set, is told how many code points are done before each request,
	// with a wait of 0, and before each wait.
	Progress func(done, total int, wait time.Duration)

	source
	token string
}

// FromEnv is [NewClient] with the URL and token that the environment gives.
func FromEnv() (*Client, error) {
	return NewClient(cmp.Or(strings.TrimSpace(os.Getenv(URLVariable)), DefaultURL), os.Getenv(TokenVariable))
}

// NewClient connects to nothing. Its error repeats neither argument.
func NewClient(service, token string) (*Client, error) {
	token = strings.TrimSpace(token)
	switch err := direct.CheckURL(service); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", URLVariable, err)
	case token == "":
		return nil, errors.New("no token, so nothing was sent; set " + TokenVariable + " to the API token of your CourtListener account")
	case !direct.FitsHeader(token):
		return nil, errors.New(TokenVariable + " holds a space, a control code or a non-ASCII character; set it to the token alone")
	}
	u, err := url.Parse(service)
	return &Client{MaxWait: DefaultMaxWait, source: source{u, direct.Hider(token, "")}, token: token}, err
}

// LookUp sends the document's text to the service, in as many requests as its
// limits need. If the rate limit outlasts MaxWait after some were answered, the
// report marks the rest as not checked. Any other failure is an error.
func (c *Client) LookUp(ctx context.Context, d *Document) (*Report, error) {
	r := &Report{Document: d, Transport: Live, Service: c.hide(c.url.String())}
	for start := d.skipSpace(0); start < len(d.text); r.Requests++ {
		end := d.cut(start)
		checks, err := c.ask(ctx, d, start, end)
		if errors.Is(err, errRateLimited) && r.Requests > 0 {
			r.addShapes(start)
			return r, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s was not checked: %s: %s", d.Name, r.Service, c.hide(err.Error()))
		}
		// Past its quota for a request, the service lists citations without looking.
		// If it does so from the very start, asking again would get no further.
		if i := slices.IndexFunc(checks, func(c Check) bool { return c.Status == RateLimited }); i >= 0 && checks[i].Span[0] > start {
			checks, end = checks[:i], checks[i].Span[0]
		}
		r.Checks, start = append(r.Checks, checks...), d.skipSpace(end)
	}
	r.addShapes(len(d.text))
	return r, nil
}

// ask looks up d.text[start:end], waiting out the rate limit.
func (c *Client) ask(ctx context.Context, d *Document, start, end int) ([]Check, error) {
	form := url.Values{"text": {string(d.text[start:end])}}.Encode()
	progress := func(wait time.Duration) {
		if c.Progress != nil {
			c.Progress(start, len(d.text), wait)
		}
	}
	for retries, left := 0, c.MaxWait; ; retries++ {
		progress(0)
		answer, err := c.post(ctx, form)
		if err != nil {
			return nil, err
		}
		if answer.Status == http.StatusOK {
			checks, err := c.checks(d, answer.Body, start, end)
			if err != nil {
				err = fmt.Errorf("the reply cannot be used: %w", err)
			}
			return checks, err
		}
		wait := max(waitFor(answer), time.Second<<retries)
		if retries == maxRetries || wait > left {
			return nil, fmt.Errorf("%w (it asks for %v more)", errRateLimited, wait.Round(time.Second))
		}
		left -= wait
		progress(wait)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// post returns an answer only if it is a 200 or a 429.
func (c *Client) post(ctx context.Context, form string) (*direct.Answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), strings.NewReader(form))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Token "+c.token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/json")
	switch answer, err := (direct.Client{Timeout: timeout, Limit: MaxReply}).Do(request); {
	case errors.Is(err, direct.ErrRedirect):
		return nil, fmt.Errorf("%w in %s", err, URLVariable)
	case err != nil:
		return nil, fmt.Errorf("%w; check the network, and try again", err)
	case answer.Status == http.StatusOK || answer.Status == http.StatusTooManyRequests:
		return &answer, nil
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		return nil, fmt.Errorf("it refused the token (HTTP %d); check %s", answer.Status, TokenVariable)
	default:
		return nil, fmt.Errorf("it answered HTTP %d; check the URL, or try again later", answer.Status)
	}
}

// waitFor returns how long a 429 asks for, by the service's clock if it gives one.
func waitFor(answer *direct.Answer) time.Duration {
	now, err := http.ParseTime(answer.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	var body struct {
		Documented string `json:"wait_util"`
		Meant      string `json:"wait_until"`
	}
	_ = json.Unmarshal(answer.Body, &body) // without a time, the header or the default applies
	stated := strings.Replace(cmp.Or(body.Meant, body.Documented), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if until, err := time.Parse(layout, stated); err == nil {
			return until.Sub(now)
		}
	}
	if wait, err := time.ParseDuration(answer.Header.Get("Retry-After") + "s"); err == nil {
		return wait
	}
	return time.Minute
}
