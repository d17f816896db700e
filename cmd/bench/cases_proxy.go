package main

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"time"
)

const (
	serveFlag = "-serve-mcp"
	echoCall  = `{"name": "echo", "arguments": {"text": "find the new invoice"}}`
)

// serveIfAsked makes this program an MCP server that answers at once.
func serveIfAsked() {
	if len(os.Args) != 2 || os.Args[1] != serveFlag {
		return
	}
	id := regexp.MustCompile(`"id": \d+`)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if found := id.Find(lines.Bytes()); found != nil {
			fmt.Printf(`{"jsonrpc": "2.0", %s, "result": {"content": [{"type": "text", "text": "%0180d"}]}}`+"\n", found, 0)
		}
	}
	os.Exit(0)
}

func proxyCases() []benchCase {
	servers := func(b *bench) (direct, proxied command) {
		self, err := os.Executable()
		b.keep(err)
		return command{args: []string{self, serveFlag}}, b.arcaeon(nil, "proxy", "--ledger", b.temp("seam.jsonl"), "--", self, serveFlag)
	}
	return []benchCase{
		{
			work: "proxy, added latency of a call", baseline: "one synced write", unit: seconds, goal: withinSeconds(0.0001), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				direct, proxied := servers(b)
				return func() (float64, error) {
					without, err := b.session(direct, latency(echoCall))()
					if err != nil {
						return 0, err
					}
					with, err := b.session(proxied, latency(echoCall))()
					return with - without, err
				}, b.syncedWrites(1)
			},
		},
		{
			work: "proxy, 32 calls in flight", baseline: "no proxy", unit: callsPerSecond, builds: true,
			goal: goal{"≥ 15,000", func(r result) bool { return r.ours >= 15_000 }},
			setUp: func(b *bench) (ours, baseline sampler) {
				direct, proxied := servers(b)
				return b.session(proxied, throughput), b.session(direct, throughput)
			},
		},
	}
}

func throughput(c *mcpClient) (float64, error) {
	const calls, inFlight = 10_000, 32
	start := time.Now()
	for n := range calls + inFlight {
		if n >= inFlight {
			if err := c.receive(); err != nil {
				return 0, err
			}
		}
		if n < calls {
			c.send("tools/call", echoCall)
		}
	}
	return calls / time.Since(start).Seconds(), nil
}
