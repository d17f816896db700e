package receipt

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Is reports whether v has the look of an envelope.
func Is(v canon.Value) bool { return v.Get("payload").Kind() == canon.Object }

// Open returns an envelope's payload if the key that its "iss" names has signed
// it. Anyone can make such a key: whether to trust it is the caller's to decide.
func Open(envelope canon.Value) (payload canon.Value, err error) {
	if alg := envelope.Get("alg"); alg.Kind() != canon.Absent && alg.Text() != Alg {
		return payload, fmt.Errorf(`"alg" is not %s`, Alg)
	}
	key, ok := decode(envelope.Get("pubkey_b64").Text(), ed25519.PublicKeySize)
	if !ok {
		return payload, errors.New(`"pubkey_b64" is not 32 bytes in base64`)
	}
	claims := envelope.Get("payload")
	if did(key) != claims.Get("iss").Text() {
		return payload, errors.New(`"pubkey_b64" is not the key that "iss" names`)
	}
	signed, err := canonical(claims)
	if err != nil {
		return payload, fmt.Errorf("the payload cannot have been signed: %w", err)
	}
	signature, ok := decode(envelope.Get("signature_b64").Text(), ed25519.SignatureSize)
	if !ok || !ed25519.Verify(key, signed, signature) {
		return payload, errors.New("the signature does not hold: the receipt has changed since it was signed")
	}
	return claims, nil
}

// Binds returns nil if payload is that of exactly this grade.
func Binds(payload, grade canon.Value) error {
	claims, err := claimsOf(grade)
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(copied, []string{"requestHash", "responseHash"}) {
		want, err := canonicalOf(claims[name])
		if err != nil {
			return err
		}
		if got := payload.Get(name); !got.Unset() && bytes.Equal(want, canon.Form{Compact: true}.Append(nil, got)) {
			continue
		}
		if slices.Contains(copied, name) {
			return fmt.Errorf("its %q differs", name)
		}
		return fmt.Errorf("its findings, files or notes differ, so it does not hash to the receipt's %q", name)
	}
	return nil
}
