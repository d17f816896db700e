package ots

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/direct"
)

// CalendarsVariable replaces the public calendars with a comma-separated list.
const CalendarsVariable = "ARCAEON_OTS_CALENDARS"

const (
	maxAnswer = 10_000
	timeout   = 20 * time.Second
)

var errNotYet = errors.New("it answered HTTP 404")

// Calendars returns the calendars that the environment names, or else four
// public ones.
func Calendars() []string {
	named := strings.Fields(strings.ReplaceAll(os.Getenv(CalendarsVariable), ",", " "))
	if len(named) > 0 {
		return named
	}
	return []string{
		"https://alice.btc.calendar.opentimestamps.org",
		"https://bob.btc.calendar.opentimestamps.org",
		"https://finney.calendar.eternitywall.com",
		"https://btc.calendar.catallaxy.com",
	}
}

// CheckCalendars refuses a URL that no request would go to, without repeating it.
func CheckCalendars(calendars ...string) error {
	for _, calendar := range calendars {
		if err := direct.CheckURL(calendar); err != nil {
			return fmt.Errorf("a calendar given with --calendar or in %s: %w", CalendarsVariable, err)
		}
	}
	return nil
}

// Stamp returns a pending proof of stamped, with the promise of each calendar
// that gave one. It fails if none did. The calendars, usually [Calendars], see
// only a hash of the digest and a random nonce, so they cannot test a guess at
// the content.
func Stamp(ctx context.Context, stamped []byte, calendars []string) (proof []byte, err error) {
	if len(calendars) == 0 {
		return nil, errors.New("no calendar was given")
	}
	digest, nonce := sha256.Sum256(stamped), make([]byte, 16)
	_, _ = rand.Read(nonce) // never fails
	blinded := sha256.Sum256(slices.Concat(digest[:], nonce))

	answers, failures := make([]Node, len(calendars)), make([]error, len(calendars))
	var asking sync.WaitGroup
	for i, calendar := range calendars {
		asking.Go(func() {
			answers[i], failures[i] = ask(ctx, calendar, http.MethodPost, "/digest", blinded[:])
		})
	}
	asking.Wait()

	p := Proof{SHA256, digest[:], Node{{Op: Append, Data: nonce, Next: Node{{Op: SHA256}}}}}
	for i, answer := range answers {
		if failures[i] == nil {
			failures[i] = p.graft(&p.Root[0].Next[0].Next, answer)
		}
	}
	if !slices.Contains(failures, nil) {
		return nil, fmt.Errorf("no calendar took the stamp: %s", strings.ReplaceAll(errors.Join(failures...).Error(), "\n", "; "))
	}
	return p.Bytes(), nil
}

// graft adds a branch to one of p's nodes, unless p would then pass a limit.
func (p *Proof) graft(at *Node, branch Node) error {
	before := *at
	*at = merge(before, branch)
	_, err := Parse(p.Bytes())
	if err != nil {
		*at = before
	}
	return err
}

// merge joins two nodes for one message, and changes neither. Other readers keep
// a node's operations in a map, where a repeated one would hide a branch.
func merge(n, other Node) Node {
	n = slices.Clone(n)
	for _, it := range other {
		same := func(have Item) bool { return have.Op == it.Op && have.Tag == it.Tag && bytes.Equal(have.Data, it.Data) }
		if i := slices.IndexFunc(n, same); i >= 0 {
			n[i].Next = merge(n[i].Next, it.Next)
		} else {
			n = append(n, it)
		}
	}
	return n
}

// ask returns what a calendar says follows from message, which a POST carries.
func ask(ctx context.Context, calendar, method, path string, message []byte) (n Node, err error) {
	if err := CheckCalendars(calendar); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", calendar, err)
		}
	}()
	var body []byte
	if method == http.MethodPost {
		body = message
	}
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(calendar, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/vnd.opentimestamps.v1")
	switch answer, err := (direct.Client{Timeout: timeout, Limit: maxAnswer}).Do(request); {
	case err != nil:
		return nil, err
	case answer.Status == http.StatusNotFound:
		return nil, errNotYet
	case answer.Status != http.StatusOK:
		return nil, fmt.Errorf("it answered HTTP %d", answer.Status)
	default:
		return parseNode(answer.Body, len(message))
	}
}
