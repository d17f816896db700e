package main

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

//go:embed testdata/listserver/main.go
var listServerSource []byte

func vetMCPCases() []benchCase {
	return []benchCase{
		vetScanCall("mcp vet_scan, a server of 10 tools", 10), vetScanCall("mcp vet_scan, a server of 1,000 tools", 1000),
		vetProbe("vet probe, 40 calls of 10 items", 10, withinSeconds(0.060)), vetProbe("vet probe, 40 calls of 10,000 items", 10_000, withinSeconds(2)),
	}
}

func vetScanCall(work string, tools int) benchCase {
	return benchCase{
		work: work, baseline: "vet scan", unit: seconds, goal: withinSeconds(0.005), builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			source := b.lines(fmt.Sprintf("tools%d.py", tools), func(out io.Writer) error {
				for n := range tools {
					fmt.Fprintf(out, "@mcp.tool()\ndef greet%d(name: str):\n    return f'Hello, {name.strip()}'\n\n", n)
				}
				return nil
			})
			path, err := filepath.Abs(source.path)
			b.keep(err)
			server := command{home: b.catalogueHome(), args: []string{
				"env", "MCP_VET_SCAN_ROOT=" + filepath.Dir(path), "MCP_VET_AUDIT_LEDGER=" + b.temp("vet-audit.jsonl"),
				b.binary, "mcp", "--log", b.temp("vet-agent.jsonl"),
			}}
			call := fmt.Sprintf(`{"name": "vet_scan", "arguments": {"path": %q}}`, path)
			return b.session(server, latency(call)), b.time(b.arcaeon(prints(`(?m)^0 finding`), "vet", "scan", path))
		},
	}
}

// vetProbe's baseline makes as many calls, and does not parse the answers.
func vetProbe(work string, items int, want goal) benchCase {
	const calls = 40
	return benchCase{
		work: work, baseline: "a bare session", unit: seconds, goal: want, builds: true,
		setUp: func(b *bench) (ours, baseline sampler) {
			server := command{args: []string{b.temp("listserver"), strconv.Itoa(items)}}
			b.keep(os.WriteFile(b.temp("listserver.go"), listServerSource, 0o600))
			b.output(exec.CommandContext(b.ctx, "go", "build", "-o", server.args[0], b.temp("listserver.go")))
			probe := b.arcaeon(prints(member("calls_made", calls), member("tools_probed", calls/2)), "vet", "probe", "--json", "--", server.args[0], server.args[1])
			bare := b.session(server, func(c *mcpClient) (_ float64, err error) {
				c.send("tools/list", "{}")
				for n := 0; n <= calls && err == nil; n++ {
					if err = c.receive(); n < calls {
						c.send("tools/call", `{"name": "list0", "arguments": {}}`)
					}
				}
				return 0, err
			})
			return b.time(probe.in(b.catalogueHome())), timed(func() error { _, err := bare(); return err })
		},
	}
}
