package hosted

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Head is a ledger's row count and last chain, under a name.
type Head struct {
	Namespace string `json:"namespace"`
	Rows      int64  `json:"rows"`
	Chain     string `json:"chain"`

	// Format and Pair describe a tape. A witness may drop them, or refuse with 400.
	Format string `json:"record_format,omitempty"`
	Pair   string `json:"pair,omitempty"`
}

// ErrNamespace reports a name that the witness does not take.
const ErrNamespace UsageError = "a namespace at the hosted witness is 1 to 64 lower-case letters, digits and hyphens"

// ValidNamespace reports whether the witness takes a name.
func ValidNamespace(name string) bool {
	return spelled(name, "abcdefghijklmnopqrstuvwxyz0123456789-", 1, 64)
}

const hexDigits = "0123456789abcdefABCDEF"

func spelled(text, alphabet string, least, most int) bool {
	return len(text) >= least && len(text) <= most && strings.Trim(text, alphabet) == ""
}

func (h Head) check() error {
	switch {
	case !ValidNamespace(h.Namespace):
		return ErrNamespace
	case h.Rows < 1 || h.Rows > 1e12:
		return UsageError("rows must be a whole number from 1 to 10^12")
	case !spelled(h.Chain, hexDigits, 8, 64):
		return UsageError("chain must be 8 to 64 hex digits")
	}
	return nil
}

// Pin posts a head as given. [Client.PinLedger] is the call that checks a
// ledger first. The witness's record is the reply's "pin".
func (c *Client) Pin(ctx context.Context, head Head) (*Reply, error) {
	return c.post(ctx, "/api/pin", head)
}

// Renew is [Client.Pin] for a head that has not moved. Unlike a repeated pin,
// it is charged each time.
func (c *Client) Renew(ctx context.Context, head Head) (*Reply, error) {
	return c.post(ctx, "/api/renew", head)
}

func (c *Client) post(ctx context.Context, path string, head Head) (*Reply, error) {
	if !c.HasKey() {
		return nil, ErrNoKey
	}
	if err := head.check(); err != nil {
		return nil, err
	}
	r := c.call(ctx, "the witness's record of the pin", path, head)
	echo, ok := r.pinOf(head.Namespace)
	return r.require(ok && echo.Rows == head.Rows && strings.EqualFold(echo.Chain, head.Chain),
		"the answer does not repeat the head that was sent, so it may not be pinned")
}

// pinOf returns the body's pin, unless it is malformed or names another namespace.
func (r *Reply) pinOf(namespace string) (pin.Pin, bool) {
	record := r.body.Get("pin")
	rows, _ := record.Get("rows").Int()
	head := Head{Namespace: namespace, Rows: rows, Chain: strings.ToLower(r.hide(record.Get("chain").Text()))}
	named := record.Get("namespace")
	return pin.Pin{Namespace: namespace, Rows: rows, Chain: head.Chain},
		head.check() == nil && (named.Kind() == canon.Absent || named.Text() == namespace)
}

// latest returns a namespace's last pin, or none, with no error, if it has none.
func (c *Client) latest(ctx context.Context, namespace string) ([]pin.Pin, *Reply) {
	r := c.call(ctx, "the witness's latest pin", "/api/latest?ns="+namespace, nil)
	if r.Status == http.StatusNotFound && r.body.Kind() == canon.Object {
		r.err = nil
		return nil, r
	}
	p, ok := r.pinOf(namespace)
	if _, err := r.require(ok, "the answer holds no pin of that namespace"); err != nil {
		return nil, r
	}
	if len(p.Chain) != 32 {
		r.fail(verdict.ReasonUnreadable, "the latest pin's chain is not of 32 digits, so no ledger can be held against it; use another namespace")
		return nil, r
	}
	return []pin.Pin{p}, r
}

// Latest returns a namespace's last pin as a pin file, to verify a ledger
// against. It needs no key. Any failure but a [UsageError] is the file's Gap, a
// refusal too, since that says nothing of the ledger.
//
// Call it before reading the ledger: a pin taken in between would seem to be
// ahead of it.
func (c *Client) Latest(ctx context.Context, namespace string) (*pin.File, error) {
	if !ValidNamespace(namespace) {
		return nil, ErrNamespace
	}
	pins, r := c.latest(ctx, namespace)
	if refusal, ok := errors.AsType[verdict.Refusal](r.err); ok {
		r.fail(verdict.ReasonNetwork, refusal.Error())
	} else if r.err == nil && pins == nil {
		r.fail(verdict.ReasonNameNotFound, fmt.Sprintf("the witness has no pin for %q; check the namespace", namespace))
	}
	file := &pin.File{Name: r.Endpoint, Pins: pins}
	if gap, ok := errors.AsType[*verdict.GapError](r.err); ok {
		file.Gap = &gap.Gap
	}
	return file, nil
}

// Witnessed asks whether a head was ever pinned. It needs no key. Only a nil
// error is a yes; a witness that cannot tell gives a [*verdict.GapError].
func (c *Client) Witnessed(ctx context.Context, head Head) (*Reply, error) {
	if err := head.check(); err != nil {
		return nil, err
	}
	query := fmt.Sprintf("?ns=%s&rows=%d&chain=%s", head.Namespace, head.Rows, head.Chain)
	r := c.call(ctx, "the witness's word on a head", "/api/verify"+query, nil)
	answer, reason := string(r.body.Get("witnessed").Raw()), r.quote(r.body.Get("reason").Text())
	switch refusal, refused := errors.AsType[verdict.Refusal](r.err); {
	case refused:
		r.fail(verdict.ReasonNetwork, refusal.Error())
	case r.err == nil && answer == "false":
		r.err = verdict.Refusal("the witness did not see that head: " + reason)
	case r.err == nil && answer == "null":
		r.fail(verdict.ReasonBounded, "the witness cannot tell: "+reason)
	}
	return r.require(answer == "true", `the answer has no "witnessed"`)
}

// underPrefix returns the name to try if r refuses a namespace for lacking the
// key's prefix, and otherwise "".
func (r *Reply) underPrefix(suffix string) string {
	if r == nil || r.Status != http.StatusForbidden {
		return ""
	}
	found := regexp.MustCompile(`starting with "([a-z0-9-]{1,64})"`).FindStringSubmatch(r.body.Get("error").Text())
	if found == nil {
		return ""
	}
	return strings.TrimSuffix(found[1], "-") + "-" + suffix
}
