//go:build interop

package interop

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"
)

// A proofFile is read here without the code under test.
type proofFile struct {
	entry      []byte
	index      uint64
	hashes     [][]byte
	text       string   // the checkpoint's
	signatures []string // lines
}

func decode(t *testing.T, text string) []byte {
	t.Helper()
	data, err := base64.StdEncoding.Strict().DecodeString(text)
	must(t, err)
	return data
}

func readProof(t *testing.T, path string) (p proofFile) {
	t.Helper()
	parts := strings.Split(read(t, path), "\n\n")
	var extra string
	if _, err := fmt.Sscanf(parts[0], "c2sp.org/tlog-proof@v1\nextra %s\nindex %d", &extra, &p.index); err != nil || len(parts) != 3 {
		t.Fatalf("no proof (%v):\n%s", err, read(t, path))
	}
	p.entry, p.text, p.signatures = decode(t, extra), parts[1], slices.Collect(strings.Lines(parts[2]))
	for _, hash := range strings.Split(parts[0], "\n")[3:] {
		p.hashes = append(p.hashes, decode(t, hash))
	}
	return p
}

// writeLedger writes rows with the given canonical bodies, of which the first
// few have no chain. It returns their entries, made as docs/formats.md says.
func writeLedger(t *testing.T, path string, unchained int, bodies []string) (entries [][]byte) {
	t.Helper()
	var content strings.Builder
	previous := "genesis"
	for i, body := range bodies {
		digits := fmt.Sprintf("%x", sha256.Sum256([]byte(previous+body)))
		entries = append(entries, []byte(digits[32:]+body))
		if i >= unchained {
			previous = digits[:32]
			body = `{"chain":"` + previous + `",` + body[1:]
		}
		// With a blank line after each, row n is on line 2n+1.
		content.WriteString(body + "\r\n\n")
	}
	write(t, path, content.String())
	return entries
}

func secretRows(count int) []string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"n": %d, "secret": "naïve <%d>"}`, i, i)
	}
	return rows
}

func TestAnotherVerifierAcceptsOurProofs(t *testing.T) {
	o := newOwner(t)
	o.policy("none")
	for _, size := range []int{1, 2, 3, 7, 8, 9, 1024, 70_001} {
		o.forget()
		entries := writeLedger(t, o.ledger, size/4, secretRows(size))
		tree := testonly.New(rfc6962.DefaultHasher)
		tree.AppendData(entries...)
		if j := o.checkpoint().want(verified); !bytes.Equal(j.Root, tree.Hash()) {
			t.Fatalf("want the root %x, got %v", tree.Hash(), j.result)
		}
		o.grow(2)

		for _, index := range slices.Compact([]int{0, size / 3, size / 2, size - 1}) {
			o.prove(2*index + 1).want(verified)
			p := readProof(t, o.path("proof"))
			if want := fmt.Sprintf("example.com/agent\n%d\n%s", size, base64.StdEncoding.EncodeToString(tree.Hash())); p.text != want {
				t.Fatalf("the checkpoint is %q, want %q", p.text, want)
			}
			if !bytes.Equal(p.entry, entries[index]) || p.index != uint64(index) {
				t.Fatalf("entry %d is %q, want entry %d, %q", p.index, p.entry, index, entries[index])
			}
			leaf := rfc6962.DefaultHasher.HashLeaf(entries[index])
			must(t, proof.VerifyInclusion(rfc6962.DefaultHasher, p.index, uint64(size), leaf, p.hashes, tree.Hash()))
			if j := o.check("proof").want(verified); j.Index != index || j.Row["secret"] != fmt.Sprintf("naïve <%d>", index) {
				t.Fatalf("want row %d, got %v", index, j.result)
			}
		}
	}
}

func TestAProofIsSmallAndHoldsOneRow(t *testing.T) {
	o, _, _ := witnessed(t)
	writeLedger(t, o.ledger, 0, secretRows(100_000))
	o.checkpoint().want(verified)
	o.prove(2*500 + 1).want(verified)
	file, p := read(t, o.path("proof")), readProof(t, o.path("proof"))

	if rest := len(file) - base64.StdEncoding.EncodedLen(len(p.entry)) - len(strings.Join(p.signatures, "")); rest >= 2000 {
		t.Errorf("%d bytes besides the row and the signatures", rest)
	}
	shown := file + string(p.entry) + fmt.Sprintf("%[1]s %[1]x", p.hashes)
	if strings.Count(shown, "secret") != 1 || !strings.Contains(shown, "<500>") {
		t.Errorf("want only the row <500> in %q", shown)
	}
	// A chain would let its holder test guesses at the next row.
	for _, chain := range chainsIn(read(t, o.ledger)) {
		if strings.Contains(shown, chain) {
			t.Fatalf("the proof shows the chain %s", chain)
		}
	}
}

// flipped returns a copy of data with one bit of a byte changed: which bit
// depends on the byte's place.
func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 1 << (at % 8)
	return data
}

// A bit is flipped in every byte that is hashed or signed, and in every byte of
// the signatures. Base64 is decoded first, so that the file still parses.
func TestAFlippedBitFailsAProof(t *testing.T) {
	o, _, _ := witnessed(t)
	writeLedger(t, o.ledger, 0, secretRows(6))
	o.checkpoint().want(verified)
	o.prove(5).want(verified)
	o.check("proof").want(verified, verified, verified)
	file, p := read(t, o.path("proof")), readProof(t, o.path("proof"))

	// try damages data, which spell writes as the file has it. Damage before the
	// byte from may leave the file unreadable, and the rest must be BROKEN.
	try := func(data []byte, spell func([]byte) string, from int) {
		for at := range data {
			write(t, o.path("flipped"), strings.Replace(file, spell(data), spell(flipped(data, at)), 1))
			j := o.check("flipped")
			if j.Verdict == broken || at >= from {
				j.want(broken)
			} else {
				j.want(couldNotLook)
			}
			if j.Row != nil && j.Row["secret"] != "naïve <2>" {
				t.Fatalf("a row that is not in the ledger is shown: %v", j.result)
			}
		}
	}
	encode := base64.StdEncoding.EncodeToString
	for _, hashed := range append(p.hashes, p.entry) {
		try(hashed, encode, 0)
	}
	const keyID = 4 // with another, a signature is a stranger's, and is skipped
	for _, line := range p.signatures {
		try(decode(t, strings.Fields(line)[2]), encode, keyID)
	}
	try([]byte(p.text), func(text []byte) string { return string(text) }, len(p.text))
	for bit := range 4 {
		write(t, o.path("flipped"), strings.Replace(file, "index 2\n", fmt.Sprintf("index %d\n", 2^1<<bit), 1))
		o.check("flipped").want(broken)
	}
}
