package receipt

import (
	"crypto/ed25519"
	"encoding/base64"
	"math/big"
	"slices"
	"strings"
)

const (
	didPrefix = "did:key:z"
	keyType   = "\xed\x01" // the multicodec of an Ed25519 public key
	maxDID    = 64         // they are all 56 long

	// Base 58 in Bitcoin's digits, and in those of math/big.
	bitcoinDigits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	bigDigits     = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV"
)

// ParseSeed reads a private key, if text is 32 bytes in base64.
func ParseSeed(text string) (ed25519.PrivateKey, bool) {
	seed, ok := decode(strings.TrimSpace(text), ed25519.SeedSize)
	if !ok {
		return nil, false
	}
	return ed25519.NewKeyFromSeed(seed), true
}

// FormatSeed is the reverse of [ParseSeed].
func FormatSeed(key ed25519.PrivateKey) string { return encode(key.Seed()) }

// Signer returns the did:key that names the public half of key.
func Signer(key ed25519.PrivateKey) string { return did(key.Public().(ed25519.PublicKey)) }

func did(key ed25519.PublicKey) string {
	number := new(big.Int).SetBytes(slices.Concat([]byte(keyType), key))
	return didPrefix + respell(number.Text(58), bigDigits, bitcoinDigits)
}

// ValidSigner reports whether name is the did:key of an Ed25519 key.
func ValidSigner(name string) bool {
	if len(name) > maxDID {
		return false
	}
	number, ok := new(big.Int).SetString(respell(strings.TrimPrefix(name, didPrefix), bitcoinDigits, bigDigits), 58)
	if !ok {
		return false
	}
	typed := number.Bytes()
	return len(typed) == len(keyType)+ed25519.PublicKeySize && did(typed[len(keyType):]) == name
}

// respell changes the digits of a number, and drops whatever is no digit.
func respell(number, from, to string) string {
	return strings.Map(func(digit rune) rune {
		if i := strings.IndexRune(from, digit); i >= 0 {
			return rune(to[i])
		}
		return -1
	}, number)
}

func encode(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// decode takes only the one spelling that encode gives: even in its strict mode,
// the library passes over line breaks.
func decode(text string, size int) ([]byte, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	return data, err == nil && len(data) == size && encode(data) == text
}
