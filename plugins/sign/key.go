package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/sumdb/note"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const (
	maxKeyFile = 4 << 10
	maxKeyName = 255 // an ML-DSA cosignature gives the origin's length one byte
)

func keygen(_ context.Context, c *sdk.Call) (sdk.Outcome, error) {
	if c.Has("receipt") {
		return receiptKeygen(c)
	}
	name, err := oneArg(c, "NAME", "output")
	if err != nil {
		return sdk.CouldNotLook, err
	}
	unfit := func(r rune) bool {
		return r == '+' || r == utf8.RuneError || unicode.IsSpace(r) || !unicode.IsGraphic(r)
	}
	if len(name) > maxKeyName || name[0] == '#' || strings.ContainsFunc(name, unfit) {
		return sdk.CouldNotLook, sdk.Usagef(`NAME is up to %d bytes with no space, "+" or leading "#", such as example.com/agent`, maxKeyName)
	}
	private, vkey, err := note.GenerateKey(rand.Reader, name)
	if err != nil {
		return sdk.CouldNotLook, err
	}
	return saveKey(c, private, struct {
		OK   bool   `json:"ok"`
		Name string `json:"name"`
		VKey string `json:"vkey"`
		File string `json:"key_file"`
	}{true, name, vkey, c.Flag("output")})
}

// saveKey writes a new private key to the file of --output, and prints public.
func saveKey(c *sdk.Call, private string, public any) (sdk.Outcome, error) {
	path := c.Flag("output")
	if err := durable.Create(path, []byte(private+"\n")); errors.Is(err, fs.ErrExist) {
		return sdk.CouldNotLook, sdk.Usagef("%s exists, and is never overwritten; choose another file", path)
	} else if err != nil {
		return finish(c, newReport(), fileGap("a place for the key", path, err))
	}
	return sdk.Done, printJSON(c, public)
}

// A key is a signing key and its public half.
type key struct {
	note.Signer
	public note.Verifier
	vkey   string
}

func readKey(path string) (*key, error) { return load(path, "a signing key", maxKeyFile, parseKey) }

func parseKey(text []byte) (k *key, err error) {
	private := strings.TrimSpace(string(text))
	k = new(key)
	if k.Signer, err = note.NewSigner(private); err != nil {
		return nil, errors.New(`it is not a private key from "arcaeon sign keygen"`)
	}
	// A Signer does not give its public half. NewSigner has checked this form.
	typedSeed, _ := base64.StdEncoding.DecodeString(strings.SplitN(private, "+", 5)[4])
	public := ed25519.NewKeyFromSeed(typedSeed[1:]).Public().(ed25519.PublicKey)
	if k.vkey, err = note.NewEd25519VerifierKey(k.Name(), public); err == nil {
		k.public, err = note.NewVerifier(k.vkey)
	}
	return k, err
}
