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
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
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

// parseObject parses text into doc, and fails unless it is one JSON object.
func parseObject(doc *canon.Doc, text []byte) error {
	if err := doc.Parse(text); err != nil {
		return err
	}
	if doc.Root().Kind() != canon.Object {
		return errors.New("it is not a JSON object")
	}
	return doc.Refuse(canon.InvalidUTF8)
}

// parseInput is parseObject for what is to go into a receipt, and so must have a
// digest that covers all of it.
func parseInput(doc *canon.Doc, text []byte) error {
	if err := parseObject(doc, text); err != nil {
		return err
	}
	return doc.Refuse(unhashable | canon.LossyNumber)
}

// ReadObject reads a file of one JSON object that is to go into a receipt. The
// error is a [RequestError].
func ReadObject(path string) (canon.Value, error) {
	text, err := durable.ReadText(path, MaxSize)
	if err != nil {
		return canon.Value{}, RequestError(err.Error())
	}
	var doc canon.Doc
	if err := parseInput(&doc, text); err != nil {
		return canon.Value{}, requestErrorf("%s: %v", path, err)
	}
	return doc.Root(), nil
}

// onAllCores is inParallel for work that does not wait.
func onAllCores(n int, do func(doc *canon.Doc, i int) error) error {
	return inParallel(runtime.GOMAXPROCS(0), n, do)
}

// inParallel calls do for each i below n, with a Doc to reuse. It stops early
// after a failure, and returns that of the lowest i.
func inParallel(workers, n int, do func(doc *canon.Doc, i int) error) error {
	var (
		next   atomic.Int64
		group  sync.WaitGroup
		faults = make([]error, n)
	)
	for range min(workers, n) {
		group.Go(func() {
			var doc canon.Doc
			for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
				if faults[i] = do(&doc, int(i)); faults[i] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	group.Wait()
	for _, err := range faults {
		if err != nil {
			return err
		}
	}
	return nil
}
