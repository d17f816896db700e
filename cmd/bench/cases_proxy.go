package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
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
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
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
	added := func(work, call string, want goal) benchCase {
		return benchCase{
			work: work, baseline: "one synced write", unit: seconds, goal: want, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				direct, proxied := servers(b)
				return func() (float64, error) {
					without, err := b.session(direct, latency(call))()
					if err != nil {
						return 0, err
					}
					with, err := b.session(proxied, latency(call))()
					return with - without, err
				}, b.syncedWrites(1)
			},
		}
	}
	return []benchCase{
		added("proxy, added latency of a call", echoCall, withinSeconds(0.0001)),
		added("proxy, added latency of a call of 100 kB", strings.Replace(echoCall, "invoice", strings.Repeat("invoice ", 12_500), 1), withinSeconds(0.001)),
		{
			work: "proxy --http-forward, added latency of a call", baseline: "one synced write", unit: seconds, goal: withinSeconds(0.0005),
			setUp: func(b *bench) (ours, baseline sampler) { return b.httpLatency, b.syncedWrites(1) },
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

// httpLatency is how much longer a call to a server on loopback takes through the proxy.
func (b *bench) httpLatency() (float64, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"jsonrpc": "2.0", "id": 1, "result": {}}`)
	}))
	defer server.Close()
	post := func(url string) (float64, error) {
		return medianOf(func() error {
			response, err := server.Client().Post(url, "application/json", strings.NewReader(`{"id": 1, "method": "tools/call", "params": `+echoCall+"}"))
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if answer, _ := io.ReadAll(response.Body); !strings.Contains(string(answer), `"result"`) {
				return fmt.Errorf("the call failed: %s", answer)
			}
			return nil
		})
	}
	proxy := exec.CommandContext(b.ctx, b.binary, "proxy", "--ledger", b.temp("seam-http.jsonl"), "--http-forward", server.URL)
	stderr, err := proxy.StderrPipe()
	if err = errors.Join(err, proxy.Start()); err != nil {
		return 0, err
	}
	defer func() { _, _ = proxy.Process.Kill(), proxy.Wait() }()
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, url, _ := strings.Cut(strings.TrimSpace(line), "listening on ")
	without, err1 := post(server.URL)
	with, err2 := post(url)
	return with - without, errors.Join(err1, err2)
}
