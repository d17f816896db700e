package ots

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
)

const (
	version   = 1
	maxHeight = math.MaxUint32
)

// Parse reads an .ots file. The proof shares memory with file.
func Parse(file []byte) (*Proof, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	switch {
	case !ok:
		return nil, errors.New("it is not an OpenTimestamps proof")
	case len(file) > MaxSize:
		return nil, fmt.Errorf("the proof is larger than %d bytes", MaxSize)
	}
	r := reader{rest: rest}
	if v := r.number(math.MaxUint8); v != version {
		r.fail("is of version %d, and only version %d is known", v, version)
	}
	p := &Proof{Hash: Op(r.byte())}
	if p.Hash.digestSize() == 0 {
		r.fail("starts with %v, which is not a hash", p.Hash)
	}
	p.Digest = r.take(p.Hash.digestSize())
	p.Root = r.node(len(p.Digest), 1)
	if err := r.end(); err != nil {
		return nil, err
	}
	return p, nil
}

// parseNode reads a calendar's answer about a message of the given size.
func parseNode(answer []byte, size int) (Node, error) {
	r := reader{rest: answer}
	n := r.node(size, 1)
	return n, r.end()
}

// Bytes returns the proof as an .ots file.
func (p *Proof) Bytes() []byte {
	return p.Root.Append(append(append([]byte(magic), version, byte(p.Hash)), p.Digest...))
}

// Append appends n's encoding, which is also how a calendar answers.
func (n Node) Append(dst []byte) []byte {
	for i, it := range n {
		if i < len(n)-1 {
			dst = append(dst, fork)
		}
		dst = append(append(dst, byte(it.Op)), it.Tag...)
		if it.Op == Attest || it.Op == Append || it.Op == Prepend {
			dst = appendBytes(dst, it.Data)
		}
		dst = it.Next.Append(dst)
	}
	return dst
}

func appendBytes(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

// A reader keeps its first error, and reads only zeros after it.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.rest, r.err = nil, fmt.Errorf("the proof "+format, args...)
	}
}

func (r *reader) end() error {
	if len(r.rest) > 0 {
		r.fail("has %d stray bytes", len(r.rest))
	}
	return r.err
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail("is cut short")
		return make([]byte, n)
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) number(limit uint64) uint64 {
	n, size := binary.Uvarint(r.rest)
	switch {
	case size == 0:
		r.fail("is cut short")
	case size < 0 || n > limit:
		r.fail("has a length or number above its limit of %d", limit)
	default:
		r.rest = r.rest[size:]
		return n
	}
	return 0
}

func (r *reader) bytes(limit uint64) []byte { return r.take(int(r.number(limit))) }

// node reads what follows from a message of the given size.
func (r *reader) node(size, depth int) (n Node) {
	switch {
	case depth > maxDepth:
		r.fail("is nested more than %d deep", maxDepth)
	case size > maxMessage:
		r.fail("makes a message longer than %d bytes", maxMessage)
	}
	for more := true; more && r.err == nil; {
		op := r.byte()
		if more = op == fork; more {
			op = r.byte()
		}
		n = append(n, r.item(Op(op), size, depth))
	}
	return n
}

func (r *reader) item(op Op, size, depth int) Item {
	it := Item{Op: op}
	switch op {
	case Attest:
		return r.attestation()
	case Append, Prepend:
		if it.Data = r.bytes(maxMessage); len(it.Data) == 0 {
			r.fail("joins nothing to a message")
		}
		size += len(it.Data)
	case Hexlify:
		size *= 2
	case Reverse:
	default:
		if size = op.digestSize(); size == 0 {
			r.fail("has the unknown operation %v", op)
		}
	}
	it.Next = r.node(size, depth+1)
	return it
}

// attestation keeps a payload of an unknown kind as it is.
func (r *reader) attestation() Item {
	it := Item{Op: Attest, Tag: string(r.take(len(pendingTag))), Data: r.bytes(maxPayload)}
	payload := reader{rest: it.Data}
	switch it.Tag {
	case pendingTag:
		// The format allows few characters, which also makes the URL safe to print.
		const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._/:"
		if url := string(payload.bytes(maxURL)); url == "" || strings.Trim(url, allowed) != "" {
			r.fail("names a calendar by an invalid URL")
		}
	case bitcoinTag:
		payload.number(maxHeight)
	default:
		return it
	}
	if payload.end() != nil {
		r.fail("has a malformed attestation")
	}
	return it
}
