package distill

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// length counts the code points that start in text.
func length(text []byte) int {
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		w := binary.LittleEndian.Uint64(text)
		count -= bits.OnesCount64(w &^ (w << 1) & 0x8080808080808080)
	}
	for _, c := range text {
		if !utf8.RuneStart(c) {
			count--
		}
	}
	return count
}

// prefix returns the first count code points of text.
func prefix(text []byte, count int) []byte {
	for i, c := range text {
		if utf8.RuneStart(c) {
			if count--; count < 0 {
				return text[:i]
			}
		}
	}
	return text
}

// skipSpace returns the offset of the first character from i that is no space.
func skipSpace(text []byte, i int) int {
	for i < len(text) && (text[i] <= ' ' || text[i] >= utf8.RuneSelf) {
		r, size := utf8.DecodeRune(text[i:])
		if !pytext.IsSpace(r) {
			break
		}
		i += size
	}
	return i
}

// trimEnd takes the space off the end of text.
func trimEnd(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1]-'!' > '~'-'!' {
		r, size := utf8.DecodeLastRune(text)
		if !pytext.IsSpace(r) {
			break
		}
		text = text[:len(text)-size]
	}
	return text
}

func trim(text []byte) []byte { return trimEnd(text[skipSpace(text, 0):]) }
