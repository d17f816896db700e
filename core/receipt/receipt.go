// Package receipt issues and verifies receipts: portable proof that a check was
// made, and that its record has not changed since.
//
// A receipt is one JSON file. Its body says what was checked, what came of it,
// and what that does and does not prove. The body's digest is a row of a ledger,
// and further blocks say where that row was pinned and the digest timestamped.
//
// The format has no issuer signature. Anyone can write a receipt that agrees
// with itself, so only one that is found in an intact ledger is VERIFIED.
//
// An [Issuer] makes any number of receipts with one append, [VerifyAll] checks
// any number with one reading of each ledger, and [Exhibit] words one for people.
package receipt

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Version is the "receipt_version" that is written.
const Version = "arcaeon-receipt/0.1"

// The endings of file names.
const (
	FileSuffix    = ".receipt.json"
	ExhibitSuffix = ".exhibit.txt"
	PinSuffix     = ".witness.jsonl" // after the ledger's whole name
)

// MaxSize is the size in bytes of the largest receipt that is written or read.
const MaxSize = 256 << 20

// A RequestError is a fault in what was asked for. Nothing was written.
type RequestError string

func (e RequestError) Error() string { return string(e) }

func requestErrorf(format string, args ...any) error {
	return RequestError(fmt.Sprintf(format, args...))
}

// pathError words a file's error, with its fix, as a RequestError.
func pathError(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = verdict.FileGap("", failed.Path, failed).AsError()
	}
	return RequestError(err.Error())
}

// unhashable are the flaws that leave a value without a digest.
const unhashable = canon.InvalidUTF8 | canon.DuplicateKey | canon.LoneSurrogate | canon.NonFinite

// bodyKeys are the keys that the body digest covers, in canonical order.
var bodyKeys = []string{"checks", "extra", "issued_at", "kind", "receipt_version", "scope", "subject"}

// bodyDigest computes the digest of a receipt's body. An absent key counts as null.
func bodyDigest(root canon.Value) (string, error) {
	flawed := root.Flaws()&unhashable != 0
	text := append(make([]byte, 0, len(root.Raw())+256), '{')
	for _, key := range bodyKeys {
		text = append(canon.AppendString(text, key), ':')
		switch value := root.Get(key); {
		case value.Unset():
			text = append(text, "null"...)
		case flawed:
			text = append(text, value.Raw()...)
		default:
			text = canon.Form{Compact: true}.Append(text, value)
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '}'
	if flawed { // perhaps only outside the body
		return canon.Digest(text)
	}
	return canon.DigestCanonical(text), nil
}

// unfit are the flaws that keep a value out of a receipt, whose digest must cover all of it.
const unfit = unhashable | canon.LossyNumber

// ReadObject reads a file of one JSON object that is to go into a receipt. The
// error is a [RequestError].
func ReadObject(path string) (canon.Value, error) {
	text, err := durable.ReadText(path, MaxSize)
	if err != nil {
		return canon.Value{}, pathError(err)
	}
	object, err := canon.ParseObject(text, unfit)
	if err != nil {
		return canon.Value{}, requestErrorf("%s: %v", path, err)
	}
	return object, nil
}
