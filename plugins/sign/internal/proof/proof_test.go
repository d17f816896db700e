package proof

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	formats "github.com/transparency-dev/formats/proof"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
)

// sample returns a proof of the second of two entries, and the log's key.
func sample(t testing.TB, entry string) (*Proof, note.Verifier) {
	private, public, _ := note.GenerateKey(rand.NewChaCha8([32]byte{}), "example.com/log")
	signer, _ := note.NewSigner(private)
	key, _ := note.NewVerifier(public)
	sibling := tlog.RecordHash([]byte("other"))
	signed, err := checkpoint.Sign(signer, 2, tlog.NodeHash(sibling, tlog.RecordHash([]byte(entry))))
	if err != nil {
		t.Fatal(err)
	}
	return &Proof{Entry: []byte(entry), Index: 1, Path: tlog.RecordProof{sibling}, Checkpoint: signed}, key
}

func holds(text []byte, key note.Verifier) bool {
	p, err := Parse(text)
	if err == nil {
		_, err = p.Checkpoint.SignedBy(key)
	}
	return err == nil && p.Included()
}

func TestEveryFlippedBitFails(t *testing.T) {
	p, key := sample(t, "a row")
	text := p.Bytes()
	for bit := range 8 * len(text) {
		text[bit/8] ^= 1 << (bit % 8)
		if holds(text, key) {
			t.Errorf("this passes:\n%s", text)
		}
		text[bit/8] ^= 1 << (bit % 8)
	}
	if !holds(text, key) {
		t.Error("the proof itself fails")
	}
}

func TestLongEntry(t *testing.T) {
	if p, key := sample(t, strings.Repeat("x", 1<<20)); !holds(p.Bytes(), key) {
		t.Error("it fails")
	}
}

func TestAnotherReaderAgrees(t *testing.T) {
	p, _ := sample(t, "a row")
	var theirs formats.TLogProof
	if err := theirs.Unmarshal(p.Bytes()); err != nil || !bytes.Equal(theirs.Marshal(), p.Bytes()) {
		t.Errorf("got %v and\n%s", err, theirs.Marshal())
	}
}

// FuzzParse covers the checkpoint's reader too.
func FuzzParse(f *testing.F) {
	p, key := sample(f, "a row")
	f.Add(p.Bytes())
	f.Add(bytes.Replace(p.Bytes(), []byte("\n2\n"), []byte("\n2305843009213693952\n"), 1))
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(got.Bytes()); err != nil || !reflect.DeepEqual(again, got) {
			t.Fatalf("it does not read back: %v", err)
		}
		if got.Included(); holds(text, key) && (got.Index != p.Index || !bytes.Equal(got.Entry, p.Entry)) {
			t.Fatal("another row passes")
		}
	})
}
