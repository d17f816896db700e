// Package ots reads, writes, checks, makes and completes OpenTimestamps proofs.
//
// A proof is a tree. Its root is the digest of the stamped bytes, each edge is
// an operation on the message so far, and each leaf attests the message that
// reaches it: a calendar promises to put it in a block, or it is the Merkle root
// of a Bitcoin block. [Stamp] collects promises, [Upgrade] trades them for paths
// to blocks, and [Check], which is offline, compares a path with a block header.
package ots

import (
	"crypto/sha1" //nolint:gosec // the format has it
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
)

// MaxSize is the size of the largest proof. Real ones take a few kilobytes.
const MaxSize = 256 << 10

// The format's own limits.
const (
	maxMessage = 4096
	maxDepth   = 256
	maxPayload = 8192
	maxURL     = 1000
)

const magic = "\x00OpenTimestamps\x00\x00Proof\x00\xbf\x89\xe2\xe8\x84\xe8\x92\x94"

// An Op is the first byte of an [Item].
type Op byte

// The operations. Attest is none, and marks a leaf.
const (
	Attest    Op = 0x00
	SHA1      Op = 0x02
	RIPEMD160 Op = 0x03
	SHA256    Op = 0x08
	Keccak256 Op = 0x67
	Append    Op = 0xf0
	Prepend   Op = 0xf1
	Reverse   Op = 0xf2
	Hexlify   Op = 0xf3

	fork = 0xff // precedes each item of a node but the last
)

const (
	pendingTag = "\x83\xdf\xe3\x0d\x2e\xf9\x0c\x8e"
	bitcoinTag = "\x05\x88\x96\x0d\x73\xd7\x19\x01"
)

// A Proof is the content of an .ots file.
type Proof struct {
	Hash   Op // how Digest was made
	Digest []byte
	Root   Node
}

// A Node is all that follows from one message. It is never empty.
type Node []Item

// An Item is an operation with the node for its result, or an attestation.
type Item struct {
	Op   Op
	Data []byte // the argument of Append and Prepend, or an attestation's payload
	Next Node   // operations only
	Tag  string // attestations only: eight bytes that give the kind
}

// PendingAt returns a calendar's promise to attest a message.
func PendingAt(calendar string) Item {
	return Item{Op: Attest, Tag: pendingTag, Data: appendBytes(nil, []byte(calendar))}
}

// InBlock returns the claim that a message is a Bitcoin block's Merkle root.
func InBlock(height uint32) Item {
	return Item{Op: Attest, Tag: bitcoinTag, Data: binary.AppendUvarint(nil, uint64(height))}
}

// Calendar returns the URL of a pending attestation, or "".
func (it Item) Calendar() string {
	r := reader{rest: it.Data}
	if it.Tag != pendingTag {
		return ""
	}
	return string(r.bytes(maxURL))
}

// Height returns the block that a Bitcoin attestation names.
func (it Item) Height() (height int64, ok bool) {
	r := reader{rest: it.Data}
	return int64(r.number(maxHeight)), it.Tag == bitcoinTag
}

// digestSize returns the length of a hash's result, or 0 if op is no hash.
func (op Op) digestSize() int {
	switch op {
	case SHA1, RIPEMD160:
		return 20
	case SHA256, Keccak256:
		return 32
	default:
		return 0
	}
}

// apply returns an operation's result. nil stands for a message that is not
// known, because RIPEMD-160 or Keccak-256 led to it: no calendar uses those on
// the way to Bitcoin, so they are read and kept but not computed.
func (it Item) apply(message []byte) []byte {
	if message == nil {
		return nil
	}
	switch it.Op {
	case SHA1:
		sum := sha1.Sum(message) //nolint:gosec // the format has it
		return sum[:]
	case SHA256:
		sum := sha256.Sum256(message)
		return sum[:]
	case Append:
		return slices.Concat(message, it.Data)
	case Prepend:
		return slices.Concat(it.Data, message)
	case Reverse:
		message = slices.Clone(message)
		slices.Reverse(message)
		return message
	case Hexlify:
		return hex.AppendEncode(nil, message)
	default:
		return nil
	}
}

// Walk calls visit with each attestation under n and the message that it
// attests, which is nil if it lies beyond RIPEMD-160 or Keccak-256.
func (n Node) Walk(message []byte, visit func(attestation *Item, message []byte)) {
	for i := range n {
		if it := &n[i]; it.Op == Attest {
			visit(it, message)
		} else {
			it.Next.Walk(it.apply(message), visit)
		}
	}
}

func (op Op) String() string { return fmt.Sprintf("0x%02x", byte(op)) }
