package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/core/vet/badge/seal"
)

// A badged is a server to scan, and the means to sign its grade.
type badged struct{ path, home, signer string }

// badgeCases measures what a badge, a receipt and a seal add to a scan.
func badgeCases() (cases []benchCase) {
	signed := member("status", badge.WordSigned)
	verbs := []struct {
		name    string
		command func(*bench, badged) command
	}{
		{"badge", func(b *bench, s badged) command { return b.arcaeon(prints("^!", badge.WordUnsigned), "badge", s.path) }},
		{"badge --receipt", func(b *bench, s badged) command { return b.arcaeon(prints(signed), "badge", s.path, "--receipt") }},
		{"seal", func(b *bench, s badged) command {
			b.startWitness()
			b.keep(os.Setenv(seal.LedgerVariable, s.path+".jsonl"))
			return b.arcaeon(prints(signed, member("sealed", true)), "seal", s.path)
		}},
		{"sign check", func(b *bench, s badged) command {
			save := b.arcaeon(func(stdout []byte) error { return os.WriteFile(s.path+".md", stdout, 0o600) }, "badge", s.path, "--receipt")
			_, err := b.time(save.in(s.home))()
			b.keep(err)
			return b.arcaeon(prints(member("bound_to_grade", true)), "sign", "check", s.path+".md", "--signer", s.signer)
		}},
	}
	for _, v := range verbs {
		for _, size := range []struct {
			name  string
			files int
			pace  pace
		}{{"one file", 1, brief}, {"2,000 files", 2000, usual}} {
			cases = append(cases, benchCase{
				work: v.name + ", " + size.name, baseline: "vet", unit: seconds, pace: size.pace, builds: true,
				setUp: func(b *bench) (ours, baseline sampler) {
					s := b.badged(size.files)
					return b.time(v.command(b, s).in(s.home)), b.time(b.arcaeon(prints("per_file"), "vet", s.path).in(s.home))
				},
			})
		}
	}
	return cases
}

// badged writes a server with ten tools in each file, and sets a key for receipts.
func (b *bench) badged(files int) badged {
	dir, err := os.MkdirTemp(b.scratch, "badged")
	b.keep(err)
	var source strings.Builder
	source.WriteString("from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('bench')\n")
	for i := range 10 {
		fmt.Fprintf(&source, "\n@mcp.tool()\ndef greet%d(name: str) -> str:\n    words = [w.title() for w in name.split()]\n    return f'Hello, {words}'\n", i)
	}
	for i := range files {
		b.keep(os.WriteFile(filepath.Join(dir, fmt.Sprintf("tools%d.py", i)), []byte(source.String()), 0o600))
	}
	home := b.temp("sign-home")
	b.manage(home, "add", "sign")
	var made struct {
		Signer string `json:"signer_did"`
	}
	keygen := b.arcaeon(func(stdout []byte) error { return json.Unmarshal(stdout, &made) }, "sign", "keygen", "--receipt", "-o", dir+".key")
	_, err = b.time(keygen.in(home))()
	b.keep(err)
	seed, err := os.ReadFile(dir + ".key")
	b.keep(err)
	b.keep(os.Setenv(badge.KeyVariable, string(seed)))
	return badged{dir, home, made.Signer}
}
