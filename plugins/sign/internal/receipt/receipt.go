// Package receipt signs a grade of vet, and checks such a signature.
package receipt

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// What every receipt says of itself.
const (
	Format  = "checkpoint-kya-v1-compatible"
	Alg     = "EdDSA"
	Profile = "mcp-vet-grade-v1"

	audience = "urn:mcp-vet:public"
)

// An Envelope is a receipt. Only its Payload is signed.
type Envelope struct {
	Format           string          `json:"format"`
	Alg              string          `json:"alg"`
	Canonicalization string          `json:"canonicalization"`
	Payload          json.RawMessage `json:"payload"`
	Signature        string          `json:"signature_b64"`
	PublicKey        string          `json:"pubkey_b64"`
	Divergences      []string        `json:"divergences"`
}

// copied are the members of a grade that a payload repeats.
var copied = []string{"source_sha256", "verdict", "checks_run", "tool_version", "target"}

// Sign returns the receipt for a target grade. ts is in Unix seconds.
func Sign(key ed25519.PrivateKey, grade canon.Value, nonce string, ts int64) (*Envelope, error) {
	claims, err := claimsOf(grade)
	if err != nil {
		return nil, err
	}
	signer := Signer(key)
	claims["iss"], claims["sub"], claims["aud"] = signer, signer, audience
	claims["nonce"], claims["ts"], claims["outcome"], claims["prf"] = nonce, ts, "allowed", Profile
	payload, err := canonicalOf(claims)
	if err != nil {
		return nil, err
	}
	return &Envelope{
		Format: Format, Alg: Alg, Canonicalization: "RFC8785", Payload: payload,
		Signature: encode(ed25519.Sign(key, payload)), PublicKey: encode(key.Public().(ed25519.PublicKey)),
		Divergences: []string{
			"The signature is plain Ed25519 over the canonical payload, with no JWS header.",
			"Keys are sorted by code point, and numbers are integers only.",
			`The outcome "allowed" means that the scan ran. It is no judgement of the server.`,
		},
	}, nil
}

// claimsOf returns the members of a payload that follow from the grade.
func claimsOf(grade canon.Value) (map[string]any, error) {
	whole, err := canonical(grade)
	if err != nil {
		return nil, err
	}
	claims := map[string]any{"responseHash": hash(whole)}
	for _, name := range copied {
		if grade.Get(name).Unset() {
			return nil, fmt.Errorf("it is no grade: it lacks %q", name)
		}
		claims[name] = json.RawMessage(grade.Get(name).Raw())
	}
	request, err := canonicalOf(map[string]any{"source_sha256": claims["source_sha256"], "target": claims["target"]})
	claims["requestHash"] = hash(request)
	return claims, err
}

func hash(text []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(text)) }

// canonical returns the bytes that are signed or hashed for v.
func canonical(v canon.Value) ([]byte, error) {
	if v.Flaws()&(canon.InvalidUTF8|canon.DuplicateKey|canon.LoneSurrogate) != 0 {
		return nil, errors.New("it has a repeated key, or text that is not Unicode")
	}
	if hasFloat(v) {
		return nil, errors.New("it holds a number that is no integer")
	}
	return canon.Form{Compact: true}.Append(nil, v), nil
}

func canonicalOf(value any) ([]byte, error) {
	v, err := canon.ValueOf(value)
	if err != nil {
		return nil, err
	}
	return canonical(v)
}

func hasFloat(v canon.Value) bool {
	for _, member := range v.Members() {
		if hasFloat(member) {
			return true
		}
	}
	for item := range v.Items() {
		if hasFloat(item) {
			return true
		}
	}
	return v.Kind() == canon.Number && len(bytes.Trim(v.Raw(), "-0123456789")) > 0
}
