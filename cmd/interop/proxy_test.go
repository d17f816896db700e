//go:build interop

package interop

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const manyCalls = 10_000

// A realServer is one of the protocol's reference servers, and calls to make on it.
type realServer struct {
	command []string
	calls   []string
}

func realServers(t *testing.T, dir string) map[string]realServer {
	program := func(name string) string {
		return nodeFile(t, "node_modules/@modelcontextprotocol/"+name+"/dist/index.js")
	}
	files := filepath.Join(dir, "files")
	must(t, os.Mkdir(files, 0o700))
	everything := realServer{command: []string{"node", program("server-everything"), "stdio"}}
	filesystem := realServer{command: []string{"node", program("server-filesystem"), files}}
	for i := range manyCalls {
		everything.calls = append(everything.calls, toolCall("echo", fmt.Sprintf(`{"message": "検索 %d"}`, i)))
		// One file in ten is absent, which is an error result.
		path := filepath.Join(files, fmt.Sprint(i%10))
		if i < 9 {
			write(t, path, strings.Repeat("a line é\n", 1+i*40))
		}
		filesystem.calls = append(filesystem.calls, toolCall("read_text_file", fmt.Sprintf(`{"path": %q, "head": %d}`, path, i+1)))
	}
	return map[string]realServer{"everything": everything, "filesystem": filesystem}
}

func proxyArgs(side string) []string {
	return []string{"proxy", "--ledger", side + ".jsonl", "--tape", side + ".tape", "--side", side}
}

func TestRealServersThroughTwoProxies(t *testing.T) {
	for name, server := range realServers(t, tempDir(t)) {
		for transport, drive := range map[string]func(*testing.T, string, realServer) []string{"stdio": overStdio, "http": overHTTP} {
			t.Run(name+" over "+transport, func(t *testing.T) {
				dir := tempDir(t)
				results := drive(t, dir, server)
				for _, side := range []string{"agent", "tool"} {
					wantCallRows(t, filepath.Join(dir, side+".jsonl"), server.calls, results)
				}
				report := arcaeon(t, "reconcile", filepath.Join(dir, "agent.tape"), filepath.Join(dir, "tool.tape")).succeeded(t)
				if want := fmt.Sprintf("MATCHED %d of %[1]d", manyCalls); !strings.Contains(report, want) {
					t.Errorf("want %s in %.500s", want, report)
				}
			})
		}
	}
}

func overStdio(t *testing.T, dir string, server realServer) []string {
	const tap = `tee "$0.in" | "$@" | tee "$0.out"`
	_, results := officialClient(t, dir, 16, server.calls, slices.Concat(
		[]string{"sh", "-c", tap, "near", binary}, proxyArgs("agent"), []string{"--", binary}, proxyArgs("tool"),
		[]string{"--", "sh", "-c", tap, "far"}, server.command)...)
	for _, stream := range []string{".in", ".out"} {
		if read(t, filepath.Join(dir, "near"+stream)) != read(t, filepath.Join(dir, "far"+stream)) {
			t.Errorf("the bytes of %s were changed", stream)
		}
	}
	return results
}

func overHTTP(t *testing.T, dir string, server realServer) []string {
	bridge := command(t, "node", append([]string{nodeFile(t, "out/bridge.js")}, server.command...)...)
	input, _ := bridge.StdinPipe()
	output, _ := bridge.StdoutPipe()
	far := newTap(t, startListener(t, bridge, output))
	address := far.URL + "/mcp"
	var proxies []*exec.Cmd
	for _, side := range []string{"tool", "agent"} {
		proxy := command(t, binary, append(proxyArgs(side), "--http-forward", address)...)
		proxy.Dir = dir
		messages, _ := proxy.StderrPipe()
		address, proxies = startListener(t, proxy, messages), append(proxies, proxy)
	}
	near := newTap(t, address)
	// One at a time: on separate connections, calls can overtake each other.
	_, results := officialClient(t, dir, 1, server.calls, near.URL+"/mcp")

	near.Close()
	for _, proxy := range slices.Backward(proxies) {
		must(t, errors.Join(proxy.Process.Signal(os.Interrupt), proxy.Wait()))
	}
	far.Close()
	must(t, errors.Join(input.Close(), bridge.Wait()))
	if len(near.posts) < manyCalls || !maps.Equal(near.posts, far.posts) {
		t.Errorf("the bytes were changed: %d and %d exchanges", len(near.posts), len(far.posts))
	}
	return results
}

// startListener starts a server, and returns the origin that it announces.
func startListener(t *testing.T, cmd *exec.Cmd, announces io.Reader) string {
	must(t, cmd.Start())
	line, _ := bufio.NewReader(announces).ReadString('\n')
	origin := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	if origin == "" {
		t.Fatalf("%v said %q", cmd, line)
	}
	return origin
}

// A tap notes the body of each POST that passes it, and that of its answer.
type tap struct {
	*httptest.Server
	mu    sync.Mutex
	posts map[string]string
}

func newTap(t *testing.T, origin string) *tap {
	target, err := url.Parse(origin)
	must(t, err)
	p := &tap{posts: map[string]string{}}
	transport := &http.Transport{MaxIdleConnsPerHost: 32}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(request))
		forward := httputil.ReverseProxy{
			Rewrite: func(out *httputil.ProxyRequest) { out.SetURL(target) }, Transport: transport, ErrorLog: log.New(io.Discard, "", 0),
			ModifyResponse: func(response *http.Response) error {
				if r.Method != http.MethodPost {
					return nil
				}
				answer, err := io.ReadAll(response.Body)
				response.Body = io.NopCloser(bytes.NewReader(answer))
				p.mu.Lock()
				defer p.mu.Unlock()
				p.posts[string(request)] = string(answer)
				return err
			},
		}
		forward.ServeHTTP(w, r)
	}))
	return p
}

// wantCallRows requires a begin row and a result row for each call, with the
// digests of what the client sent and got.
func wantCallRows(t *testing.T, path string, calls, results []string) {
	t.Helper()
	wantVerified(t, path)
	type row struct {
		Evt, Tool, Status string
		Args              string `json:"args_digest"`
		Result            string `json:"result_digest"`
	}
	found := map[row]int{}
	for line := range strings.Lines(read(t, path)) {
		var r row
		if must(t, json.Unmarshal([]byte(line), &r)); strings.HasPrefix(r.Evt, "tool_call") {
			found[r]++
		}
	}
	if len(found) != 2*len(calls) {
		t.Errorf("%s has %d distinct rows of calls, want %d", path, len(found), 2*len(calls))
	}
	for i, text := range calls {
		var call struct {
			Name      string
			Arguments json.RawMessage
		}
		must(t, json.Unmarshal([]byte(text), &call))
		args, _ := canon.Digest(call.Arguments)
		result, _ := canon.Digest([]byte(results[i]))
		status := map[bool]string{false: "ok", true: "error"}[strings.Contains(results[i], `"isError":true`)]
		if found[row{"tool_call_begin", call.Name, "", args, ""}] != 1 || found[row{"tool_call", call.Name, status, args, result}] != 1 {
			t.Fatalf("%s lacks the rows of %s, which gave %.200s", path, text, results[i])
		}
	}
}
