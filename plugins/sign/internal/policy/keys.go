package policy

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
)

// split takes apart a verifier key that a library has accepted. key is its type
// byte and the public key.
func split(vkey string) (name, id string, key []byte) {
	parts := strings.SplitN(vkey, "+", 3)
	key, _ = base64.StdEncoding.DecodeString(parts[2])
	return parts[0], parts[1], key
}

// idFits catches a mistyped key, which the cosignature library lets through.
func idFits(vkey string) bool {
	name, id, key := split(vkey)
	sum := sha256.Sum256(append([]byte(name+"\n"), key...))
	return strings.EqualFold(id, hex.EncodeToString(sum[:4]))
}

// claimKey makes sure that each witness is a party of its own.
func (p *parser) claimKey(vkey string, isLog bool) error {
	_, _, key := split(vkey)
	public := string(key[1:])
	if wasLog, seen := p.keys[public]; seen && (!wasLog || !isLog) {
		return errors.New("an earlier line has the same key; each witness needs its own")
	}
	p.keys[public] = isLog
	return nil
}
