// Package proof reads, writes and checks C2SP tlog-proof files. The reader in
// transparency-dev/formats stops at lines of 64 KiB, which a row can pass.
package proof

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
)

// Header is the first line of a proof.
const Header = "c2sp.org/tlog-proof@v1"

const maxHashes = 63

// A Proof ties one entry to a checkpoint.
type Proof struct {
	Entry      []byte
	Index      int64
	Path       tlog.RecordProof
	Checkpoint *checkpoint.Checkpoint
}

// Is reports whether text begins as a proof does.
func Is(text []byte) bool { return bytes.HasPrefix(text, []byte(Header)) }

// Parse reads a proof that has its entry as "extra".
func Parse(text []byte) (*Proof, error) {
	next := func() (line []byte) {
		line, text, _ = bytes.Cut(text, []byte("\n"))
		return line
	}
	if string(next()) != Header {
		return nil, errors.New("its first line is not " + Header)
	}
	p := new(Proof)
	extra, ok := bytes.CutPrefix(next(), []byte("extra "))
	var err error
	if p.Entry, err = base64.StdEncoding.Strict().AppendDecode(nil, extra); !ok || err != nil || bytes.ContainsRune(extra, '\r') {
		return nil, errors.New(`the proof's second line is not "extra" and a row in base64`)
	}
	index, labelled := bytes.CutPrefix(next(), []byte("index "))
	if p.Index, ok = checkpoint.ParseCount(string(index)); !ok || !labelled {
		return nil, errors.New(`the proof's third line is not "index" and a number`)
	}
	for line := next(); len(line) > 0; line = next() {
		hash, ok := checkpoint.ParseHash(string(line))
		if !ok || len(p.Path) == maxHashes {
			return nil, fmt.Errorf("the proof's line %d is neither one of up to %d hashes nor empty", len(p.Path)+4, maxHashes)
		}
		p.Path = append(p.Path, hash)
	}
	if p.Checkpoint, err = checkpoint.Parse(text); err != nil {
		return nil, fmt.Errorf("the proof's checkpoint: %w", err)
	}
	return p, nil
}

// Bytes returns the proof as a file.
func (p *Proof) Bytes() []byte {
	text := base64.StdEncoding.AppendEncode([]byte(Header+"\nextra "), p.Entry)
	text = fmt.Appendf(text, "\nindex %d\n", p.Index)
	for _, hash := range p.Path {
		text = fmt.Appendln(text, hash)
	}
	return append(append(text, '\n'), p.Checkpoint.Bytes()...)
}

// Included reports whether the entry is in the checkpoint's tree, at its index.
func (p *Proof) Included() bool {
	return tlog.CheckRecord(p.Path, p.Checkpoint.Size, p.Checkpoint.Root, p.Index, tlog.RecordHash(p.Entry)) == nil
}
