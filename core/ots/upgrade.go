package ots

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// maxRequests bounds what one proof can make [Upgrade] ask. A real one has about
// four promises.
const maxRequests = 16

// An Upgraded is what [Upgrade] made of a proof.
type Upgraded struct {
	Proof   []byte   // with all that it had before
	Changed bool     // whether a path to a block was added
	Notes   []string // why each of the promises that remain was not redeemed
}

// Upgrade asks calendars to redeem a proof's promises, and adds each answer that
// leads to a block. The proof names the calendars, and whoever made it may not
// be trusted, so only those in allowed are asked. The error is for a proof that
// cannot be read. What a calendar adds is a claim until [Check] has the header.
func Upgrade(ctx context.Context, proof []byte, allowed []string) (Upgraded, error) {
	p, err := Parse(proof)
	if err != nil {
		return Upgraded{}, err
	}
	result := Upgraded{Proof: proof}
	promises := p.Root.promises(p.Digest, nil)
	if len(promises) > maxRequests {
		result.Notes = append(result.Notes, fmt.Sprintf("the proof has %d promises, and only %d were tried", len(promises), maxRequests))
		promises = promises[:maxRequests]
	}
	for _, promise := range promises {
		if err := p.redeem(ctx, promise, allowed); err != nil {
			result.Notes = append(result.Notes, err.Error())
		} else {
			result.Proof, result.Changed = p.Bytes(), true
		}
	}
	return result, nil
}

// A promise is a pending attestation, and where it lies.
type promise struct {
	calendar string
	message  []byte
	at       *Node
}

// promises appends those from which no block is reached yet. Deeper ones come
// first, because grafting on a node moves the nodes under it.
func (n *Node) promises(message []byte, found []promise) []promise {
	for i := range *n {
		if it := &(*n)[i]; it.Op != Attest {
			found = it.Next.promises(it.apply(message), found)
		}
	}
	own := len(found)
	for _, it := range *n {
		if calendar := it.Calendar(); calendar != "" && message != nil {
			found = append(found, promise{calendar, message, n})
		}
	}
	if len(found) > own && n.reachesBlock() {
		return found[:own]
	}
	return found
}

func (n Node) reachesBlock() bool {
	return slices.ContainsFunc(n, func(it Item) bool { return it.Tag == bitcoinTag || it.Next.reachesBlock() })
}

func (p *Proof) redeem(ctx context.Context, promise promise, allowed []string) error {
	named := func(calendar string) bool {
		return strings.TrimRight(calendar, "/") == strings.TrimRight(promise.calendar, "/")
	}
	if !slices.ContainsFunc(allowed, named) {
		return fmt.Errorf("%s was not asked; if you trust it, list it in %s", promise.calendar, CalendarsVariable)
	}
	answer, err := ask(ctx, promise.calendar, http.MethodGet, "/timestamp/"+hex.EncodeToString(promise.message), promise.message)
	switch {
	case errors.Is(err, errNotYet) || err == nil && !answer.reachesBlock():
		return fmt.Errorf("%s has not put it in a block yet", promise.calendar)
	case err != nil:
		return err
	}
	return p.graft(promise.at, answer)
}
