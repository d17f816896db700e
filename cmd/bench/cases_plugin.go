package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed testdata/benchplugin/main.go
var pluginSource []byte

const oneRow = `{"tool": "lookup", "query": "new invoice"}`

func pluginCases() []benchCase {
	return []benchCase{
		{
			work: "log one row, 50 plugins installed", baseline: "with none", unit: seconds, goal: atMost(1.05), pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, smallSize)
				log := b.arcaeon(printsChain, "log", w.path, oneRow)
				return appending(w, b.time(log.in(b.crowdedHome()))), appending(w, b.time(log.in(b.temp("no-home"))))
			},
		},
		{
			work: "plugin verb, one row by callback", baseline: "log", unit: seconds, goal: withinSeconds(0.030), pace: brief, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, smallSize)
				return appending(w, b.time(b.arcaeon(printsChain, "note", w.path, oneRow).in(b.pluginHome()))),
					appending(w, b.time(b.arcaeon(printsChain, "log", w.path, oneRow)))
			},
		},
		{
			work: "plugin verb, mcp --tools", baseline: "version --short", unit: seconds, goal: withinSeconds(0.030), pace: brief, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				home := b.catalogueHome()
				return b.time(b.arcaeon(prints("ledger_append"), "mcp", "--tools").in(home)), b.time(b.arcaeon(printsLines(1), "version", "--short"))
			},
		},
		{
			work: "plugin verb, verify by callback", baseline: "verify", unit: seconds, goal: withinSeconds(0.030), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, b.size())
				return b.time(b.arcaeon(prints(fmt.Sprintf(`^%d\n`, w.rows)), "count", w.path).in(b.pluginHome())), b.time(b.verify(w))
			},
		},
		{
			work: "plugin add, from the catalogue", baseline: "cp, sync, openssl dgst", unit: seconds, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				home, copied := b.temp("add-home"), b.temp("copied")
				plugin := filepath.Join(filepath.Dir(b.binary), "arcaeon-catalogue", "mcp", "arcaeon-mcp")
				their := command{args: []string{"sh", "-ec", `cp "$0" "$1"; sync "$1"; openssl dgst -sha256 "$1"`, plugin, copied}, check: printsLines(1)}
				return fromScratch(home, b.time(b.arcaeon(prints("^added mcp"), "plugin", "add", "mcp").in(home))), fromScratch(copied, b.time(their))
			},
		},
		{
			work: "plugin verb, stdin to stdout", baseline: "cat piped to cat", unit: megabytesPerSecond, goal: overMegabytesPerSecond(300), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, b.size())
				our := b.arcaeon(printsLines(w.rows), "cat").in(b.pluginHome())
				their := command{args: []string{"sh", "-c", "cat | cat"}, check: printsLines(w.rows)}
				our.stdin, their.stdin = w.path, w.path
				return rate(w.size, b.time(our)), rate(w.size, b.time(their))
			},
		},
	}
}

func rate(size int64, s sampler) sampler {
	return func() (float64, error) {
		seconds, err := s()
		return float64(size) / seconds, err
	}
}

// manage runs "arcaeon plugin" on a home.
func (b *bench) manage(home string, args ...string) {
	cmd := exec.CommandContext(b.ctx, b.binary, append([]string{"plugin"}, args...)...)
	cmd.Env = append(os.Environ(), "ARCAEON_HOME="+home)
	b.output(cmd)
}

// pluginHome returns a home with the benchmarks' plugin, made as a user would.
func (b *bench) pluginHome() string {
	home, source := b.temp("plugin-home"), b.temp("bench")
	if _, err := os.Stat(home); err != nil {
		b.manage(home, "new", source)
		b.keep(os.WriteFile(filepath.Join(source, "main.go"), pluginSource, 0o600))
		b.manage(home, "add", source)
	}
	return home
}

// crowdedHome returns a home with 50 plugins, which are never started.
func (b *bench) crowdedHome() string {
	home, source := b.temp("crowded-home"), b.temp("idle")
	b.keep(errors.Join(os.Mkdir(source, 0o700), os.WriteFile(filepath.Join(source, "idle"), nil, 0o600)))
	for i := range 50 {
		manifest := fmt.Appendf(nil, `{"name": "idle%d", "version": "1", "protocol": 1, "executable": "idle", "sha256": "%x",
			"verbs": [{"name": "idle%[1]d", "summary": "do nothing"}]}`, i, sha256.Sum256(nil))
		b.keep(os.WriteFile(filepath.Join(source, "plugin.json"), manifest, 0o600))
		b.manage(home, "add", source)
	}
	return home
}
