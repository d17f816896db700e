package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/receipt"
	"github.com/arcaeon-go/arcaeon/sdk"
)

var signService = sdk.Service{
	Name: badge.SignService,
	Serve: func(_ context.Context, _ sdk.Host, request []byte) ([]byte, error) {
		var asked badge.SignRequest
		if err := json.Unmarshal(request, &asked); err != nil {
			return nil, err
		}
		reply, err := signGrade(asked, os.Getenv(badge.KeyVariable))
		if err != nil {
			return nil, err
		}
		return json.Marshal(reply)
	},
}

func signGrade(asked badge.SignRequest, seed string) (reply badge.SignReply, err error) {
	if strings.TrimSpace(seed) == "" {
		return badge.SignReply{Receipt: badge.Unsigned(badge.KeyVariable + " is not set")}, nil
	}
	key, ok := receipt.ParseSeed(seed)
	if !ok {
		return badge.SignReply{BadKey: `it is not 32 bytes in base64 (44 characters, the last of them "=")`}, nil
	}
	grade, err := canon.Parse(asked.Grade)
	if err != nil {
		return reply, err
	}
	var nonce [16]byte
	rand.Read(nonce[:])
	envelope, err := receipt.Sign(key, grade.Root(), hex.EncodeToString(nonce[:]), asked.Time)
	if err != nil {
		return reply, err
	}
	text, err := json.Marshal(envelope)
	reply.Receipt = signedBlock(receipt.Signer(key), envelope.Signature, envelope.PublicKey)
	reply.Receipt.Envelope = text
	return reply, err
}

// signedBlock returns what a report says beside an envelope.
func signedBlock(signer, signature, publicKey string) badge.Receipt {
	return badge.Receipt{
		Signed: true, Status: badge.WordSigned, Format: receipt.Format, Alg: receipt.Alg, Signer: signer,
		KeySource: "env:" + badge.KeyVariable, Signature: signature, PublicKey: publicKey,
	}
}

func receiptKeygen(c *sdk.Call) (sdk.Outcome, error) {
	if len(c.Args) > 0 {
		return sdk.CouldNotLook, sdk.Usagef("a receipt key has no NAME; give only --receipt and -o FILE")
	}
	if err := checkFlags(c, "output"); err != nil {
		return sdk.CouldNotLook, err
	}
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return sdk.CouldNotLook, err
	}
	return saveKey(c, receipt.FormatSeed(key), struct {
		OK       bool   `json:"ok"`
		Signer   string `json:"signer_did"`
		File     string `json:"key_file"`
		Variable string `json:"key_variable"`
	}{true, receipt.Signer(key), c.Flag("output"), badge.KeyVariable})
}
