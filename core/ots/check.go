package ots

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"
)

// HeaderSize is the length of a Bitcoin block header.
const HeaderSize = 80

// The statuses of a [Result]. Only Attested is a pass, and only Failed a finding.
const (
	Attested   = "bitcoin-attested" // the proof leads to the trusted header
	Failed     = "failed"           // it is for other bytes, or does not lead to that header
	Pending    = "pending"          // it holds calendars' promises, and no block yet
	Unknown    = "unknown"          // it names a block whose header was not given, or cannot be followed
	Unreadable = "error"            // the proof or the header is malformed
)

// A Result is what [Check] found.
type Result struct {
	Status string
	Detail string    // the cause and the next step, in prose
	Height int64     // the block that the proof names: the one that matched, else the earliest, else 0
	Time   time.Time // the block's own time, if Attested
}

// Check compares a proof with the bytes that were stamped and, if it is not
// empty, with the 80-byte header of a block that the caller trusts to be in
// Bitcoin's chain. It contacts nobody. A header does not state its height, so
// [Result.Height] is always the proof's claim.
func Check(proof, stamped, trustedHeader []byte) Result {
	p, err := Parse(proof)
	if err != nil {
		return Result{Status: Unreadable, Detail: err.Error()}
	}
	switch digest := (Item{Op: p.Hash}).apply(append([]byte{}, stamped...)); {
	case digest == nil:
		return Result{Status: Unknown, Detail: "the proof's digest is RIPEMD-160 or Keccak-256, which is not computed here"}
	case !bytes.Equal(digest, p.Digest):
		return Result{Status: Failed, Detail: fmt.Sprintf("the proof is for the digest %x, and the stamped bytes have %x", p.Digest, digest)}
	case len(trustedHeader) != 0 && len(trustedHeader) != HeaderSize:
		return Result{Status: Unreadable, Detail: fmt.Sprintf("a block header has %d bytes, and the one given has %d", HeaderSize, len(trustedHeader))}
	}
	return p.against(trustedHeader)
}

func (p *Proof) against(header []byte) Result {
	var heights, matched []int64
	var pending, unfollowed bool
	p.Root.Walk(p.Digest, func(it *Item, message []byte) {
		pending = pending || it.Calendar() != ""
		switch height, ok := it.Height(); {
		case !ok:
		case message == nil:
			unfollowed = true
		case len(header) > 0 && bytes.Equal(message, header[36:68]):
			matched = append(matched, height)
		default:
			heights = append(heights, height)
		}
	})
	slices.Sort(heights)
	heights = slices.Compact(heights)
	switch {
	case len(matched) > 0:
		at := time.Unix(int64(binary.LittleEndian.Uint32(header[68:72])), 0).UTC()
		detail := fmt.Sprintf("the proof leads to the given header, dated %s, and names it block %d", at.Format(time.RFC3339), matched[0])
		return Result{Attested, detail, matched[0], at}
	case len(heights) > 0 && len(header) == 0:
		return Result{Status: Unknown, Height: heights[0], Detail: "the proof names Bitcoin block " + either(heights) + "; checking it takes that block's header, from a source you trust"}
	case unfollowed:
		return Result{Status: Unknown, Detail: "the path to a block uses RIPEMD-160 or Keccak-256, which is not computed here"}
	case len(heights) > 0:
		return Result{Status: Failed, Height: heights[0], Detail: "the proof does not lead to the given header; make sure that it is the header of block " + either(heights)}
	case pending:
		return Result{Status: Pending, Detail: "the proof holds only calendars' promises; upgrade it once they have put it in a block, which takes a few hours"}
	}
	return Result{Status: Unknown, Detail: "the proof has no Bitcoin attestation and no calendar's promise"}
}

// either lists the first few heights.
func either(heights []int64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(heights[:min(len(heights), 8)]), "[]"), " ", " or ")
}
