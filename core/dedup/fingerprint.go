package dedup

import (
	"encoding/binary"
	"hash"
	"iter"
	"strings"

	"golang.org/x/crypto/blake2b"
)

// maxRemembered bounds a fingerprinter's memory when most words are new.
const maxRemembered = 1 << 16

// A fingerprinter computes SimHashes. It belongs to one goroutine.
type fingerprinter struct {
	blake      hash.Hash
	remembered map[string]uint64
	buffer     []byte
}

// hash returns a feature's BLAKE2b, set to 8 bytes of output.
func (f *fingerprinter) hash(feature string) uint64 {
	if sum, ok := f.remembered[feature]; ok {
		return sum
	}
	if f.blake == nil {
		f.blake, _ = blake2b.New(8, nil) // fails only for a bad size or key
		f.remembered = map[string]uint64{}
	}
	f.buffer = append(f.buffer[:0], feature...)
	f.blake.Reset()
	f.blake.Write(f.buffer)
	f.buffer = f.blake.Sum(f.buffer[:0])
	sum := binary.BigEndian.Uint64(f.buffer)
	if len(f.remembered) < maxRemembered {
		f.remembered[feature] = sum
	}
	return sum
}

// fingerprint sets each bit that most of the form's features have set.
func (f *fingerprinter) fingerprint(form string) (result uint64) {
	var (
		ones  [64]int
		lanes [8]uint64 // byte b of lanes[i] counts bit 8b+i, up to 255
		total int
	)
	flush := func() {
		for bit := range ones {
			ones[bit] += int(lanes[bit%8] >> (bit &^ 7) & 0xff)
		}
		lanes = [8]uint64{}
	}
	for feature := range features(form) {
		sum := f.hash(feature)
		for i := range lanes {
			lanes[i] += sum >> i & 0x0101010101010101
		}
		if total++; total%255 == 0 {
			flush()
		}
	}
	flush()
	for bit, count := range ones {
		if 2*count > total {
			result |= 1 << bit
		}
	}
	return result
}

// features yields every word or, if there is only one, its distinct grams.
func features(form string) iter.Seq[string] {
	if hasPairs(form) {
		return strings.SplitSeq(form, " ")
	}
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for gram := range grams(form) {
			if !seen[gram] && !yield(gram) {
				return
			}
			seen[gram] = true
		}
	}
}
