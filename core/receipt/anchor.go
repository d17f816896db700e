package receipt

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/ots"
)

const anchorKind = "opentimestamps"

// stamped returns the bytes that a receipt's anchor is for.
func stamped(digest string) []byte { return []byte(digest + "\n") }

// anchor stamps each digest. After one failure it asks no more.
func (i Issuer) anchor(ctx context.Context, drafts []draft, issued *Issued) []anchorBlock {
	anchors := make([]anchorBlock, len(drafts))
	if len(i.Calendars) == 0 {
		for n := range anchors {
			anchors[n].Status = statusSkipped
		}
		return anchors
	}
	const atOnce = 4 // calendars are run for free
	failure := parallel.TryOn(atOnce, len(drafts), func(_ *struct{}, n int) (err error) {
		anchors[n].Proof, err = ots.Stamp(ctx, stamped(drafts[n].digest), i.Calendars)
		return err
	})
	lacking := 0
	for n := range anchors {
		a := &anchors[n]
		a.Kind, a.Stamped = anchorKind, fmt.Sprintf("%x", sha256.Sum256(stamped(drafts[n].digest)))
		if len(a.Proof) > 0 {
			a.Status, a.Note = "pending-calendar", "a calendar's promise, which proves a time only once it is upgraded to a Bitcoin block"
			continue
		}
		a.Status, a.Reason = "not_stamped", fmt.Sprintf("%.200s", failure)
		lacking++
	}
	if failure != nil {
		issued.Gaps = append(issued.Gaps, fmt.Sprintf("%d of %d receipts have no anchor: %v", lacking, len(anchors), failure))
	}
	return anchors
}

// An AnchorCheck is what was found of a receipt's timestamp.
type AnchorCheck struct {
	// Status is "not_checked", "no_anchor", or that of an [ots.Result].
	Status string `json:"status"`
	// Claimed is the status that the receipt states.
	Claimed string `json:"claimed_status,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Height  int64  `json:"block_height,omitempty"`
	Time    string `json:"block_time,omitempty"`
}

func checkAnchor(block canon.Value, digest string, opts Options) AnchorCheck {
	a := AnchorCheck{Status: NotChecked, Claimed: block.Get("status").Text()}
	encoded := block.Get("ots_b64")
	if !opts.OTS {
		return a
	}
	if block.Get("kind").Text() != anchorKind || encoded.Text() == "" {
		a.Status, a.Detail = "no_anchor", "the receipt holds no OpenTimestamps proof"
		return a
	}
	proof, err := base64.StdEncoding.DecodeString(encoded.Text())
	if err != nil {
		a.Status, a.Detail = ots.Unreadable, `"ots_b64" is not base64`
		return a
	}
	found := ots.Check(proof, stamped(digest), opts.BlockHeader)
	a.Status, a.Detail, a.Height = found.Status, found.Detail, found.Height
	if found.Time != (time.Time{}) {
		a.Time = found.Time.UTC().Format(ledger.TimeLayout)
	}
	return a
}
