package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"encoding/binary"
	"hash"
)

// A hasher checks one chain, in two steps. It is link for the hot loop.
//
// On short rows, a third of sha256.Sum256's time goes on copying in order to
// pad. So a hasher pads in place, gives the library whole blocks, and reads the
// digest from its state. And since the hash instructions mostly wait for each
// other, the processor can parse the next row between start and matches.
type hasher struct {
	input []byte // the previous chain and a body
	hash  resumableHash
	state []byte
}

type resumableHash interface {
	hash.Hash
	encoding.BinaryAppender
}

// start begins to hash h.input.
func (h *hasher) start() {
	if h.hash == nil {
		h.hash = sha256.New().(resumableHash)
	}
	const longestPadding = sha256.BlockSize + 8
	size := len(h.input)
	padded := append(h.input, make([]byte, longestPadding)...)[:(size+longestPadding)&^(sha256.BlockSize-1)]
	padded[size] = 0x80
	binary.BigEndian.PutUint64(padded[len(padded)-8:], 8*uint64(size))
	h.input = padded[:size]
	h.hash.Write(padded)
}

// matches reports whether the input hashes to chain. A "no" is always confirmed
// by link, so nothing but speed depends on how the library lays out its state.
func (h *hasher) matches(chain []byte) bool {
	h.state, _ = h.hash.AppendBinary(h.state[:0])
	h.hash.Reset()
	if len(chain) != chainSize {
		return false
	}
	const magic = 4
	digest, stated := (*[chainSize / 2]byte)(h.state[magic:]), (*[chainSize]byte)(chain)
	le := binary.LittleEndian
	if hexWord(le.Uint32(digest[0:])) == le.Uint64(stated[0:]) && hexWord(le.Uint32(digest[4:])) == le.Uint64(stated[8:]) &&
		hexWord(le.Uint32(digest[8:])) == le.Uint64(stated[16:]) && hexWord(le.Uint32(digest[12:])) == le.Uint64(stated[24:]) {
		return true
	}
	want := link(h.input)
	return bytes.Equal(want[:], chain)
}

// hexWord returns four bytes as eight lower-case hex digits, both little-endian.
func hexWord(four uint32) uint64 {
	const eachByte = 0x0101010101010101
	w := uint64(four)
	w = (w | w<<16) & 0x0000ffff0000ffff
	w = (w | w<<8) & 0x00ff00ff00ff00ff
	w = (w>>4 | w<<8) & (eachByte * 0x0f)
	letters := (w + eachByte*6) >> 4 & eachByte
	return w + eachByte*'0' + letters*('a'-'0'-10)
}
