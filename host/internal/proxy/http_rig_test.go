package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A rig is an HTTP proxy with a server behind it. The exported fields are optional.
type rig struct {
	Config  seam.Config
	URL     string // of the upstream; SERVER stands for the test server's address
	Timeout time.Duration

	t        *testing.T
	address  string
	client   *http.Client
	recorder *seam.Recorder
	warnings chan string
	stop     func()
}

func (r rig) start(t *testing.T, serve http.HandlerFunc) *rig {
	t.Helper()
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	upstream, err := ParseUpstream(strings.Replace(cmp.Or(r.URL, "http://SERVER/mcp"), "SERVER", server.Listener.Addr().String(), 1))
	if err != nil {
		t.Fatal(err)
	}
	r.t, r.warnings = t, make(chan string, 100)
	r.client = &http.Client{Transport: &http.Transport{DisableCompression: true}}
	r.Config.Ledger, r.Config.Server = cmp.Or(r.Config.Ledger, filepath.Join(t.TempDir(), "l.jsonl")), upstream.Label()
	recorder, err := seam.Open(r.Config)
	if err != nil {
		t.Fatal(err)
	}
	r.recorder = recorder
	proxy := HTTP{
		Session:  Session{Recorder: recorder, Warn: func(message string) { r.warnings <- message }},
		Upstream: upstream, Listen: "127.0.0.1:0", Timeout: cmp.Or(r.Timeout, 2*time.Minute),
	}
	ctx, cancel := context.WithCancel(t.Context())
	exit := make(chan int)
	go func() { exit <- proxy.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		r.client.CloseIdleConnections()
		if cancel(); <-exit != 0 {
			t.Error("the proxy failed")
		}
	})
	t.Cleanup(r.stop)
	_, r.address, _ = strings.Cut(<-r.warnings, "http://")
	return &r
}

// A reply is a response whose body is still to be read.
type reply struct {
	*http.Response
	t *testing.T
}

// send makes a request. header is names and values in turn.
func (r *rig) send(method, target, body string, header ...string) reply {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), method, "http://"+r.address+target, strings.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	for pair := range slices.Chunk(header, 2) {
		request.Header.Add(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := r.client.Do(request) //nolint:bodyclose // the context ends it
	if err != nil {
		r.t.Fatal(err)
	}
	return reply{response, r.t}
}

func (r *rig) post(body string, header ...string) reply {
	r.t.Helper()
	return r.send("POST", "/", body, header...)
}

// raw sends exact bytes, and returns the response's head as it was written.
func (r *rig) raw(request string) (head string) {
	r.t.Helper()
	conn, err := net.Dial("tcp", r.address)
	if err != nil {
		r.t.Fatal(err)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, request)
	for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != ""; {
		head += lines.Text() + "\n"
	}
	return head
}

// next checks the body's next bytes.
func (r reply) next(want string) {
	r.t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(r.Body, got); err != nil || string(got) != want {
		r.t.Fatalf("got %d bytes, %.200q, %v; want %d, %.200q", n, got[:n], err, len(want), want)
	}
}

// is checks the status, and the rest of the body.
func (r reply) is(status int, want string) {
	r.t.Helper()
	r.next(want)
	if more, err := io.ReadAll(r.Body); err != nil || len(more) > 0 || r.StatusCode != status {
		r.t.Fatalf("status %d, want %d; then %.200q, %v", r.StatusCode, status, more, err)
	}
}

// rows stops the proxy, and checks the given keys of the rows of one event.
func (r *rig) rows(event, keys string, want ...string) {
	r.t.Helper()
	r.stop()
	if report := ledger.VerifyFile(r.Config.Ledger, ledger.Options{}); report.Verdict != verdict.Verified {
		r.t.Fatalf("the ledger is %v", report.Verdict)
	}
	var got []string
	for line := range strings.Lines(r.ledger()) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			r.t.Fatal(err)
		}
		var values []string
		for key := range strings.FieldsSeq(keys) {
			if value, present := row[key]; present {
				values = append(values, fmt.Sprint(value))
			}
		}
		if row["evt"] == event {
			got = append(got, strings.Join(values, " "))
		}
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("%s rows have %s\n%q, want\n%q", event, keys, got, want)
	}
}

// calls checks how the tool calls ended.
func (r *rig) calls(want ...string) {
	r.t.Helper()
	r.rows("tool_call", "tool status result_digest reason", want...)
}

func (r *rig) ledger() string {
	text, _ := os.ReadFile(r.Config.Ledger)
	return string(text)
}

func callOf(tool string) string {
	return `{"id":1,"method":"tools/call","params":{"name":"` + tool + `"}}`
}

func answerOf(text string) string { return `{"id":1, "result":"` + text + `"}` }

func eventOf(text string) string { return "data: " + answerOf(text) + "\n\n" }

// answered is what calls expects of a call that got answerOf(text).
func answered(tool, text string) string {
	return fmt.Sprintf("%s ok sha256:json-c14n:v1:%x", tool, sha256.Sum256([]byte(`"`+text+`"`)))
}

func startStream(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	flushText(w, "")
}

func flushText(w http.ResponseWriter, text string) {
	_, _ = io.WriteString(w, text)
	w.(http.Flusher).Flush()
}

// bodyOf also lets the server notice a hang-up.
func bodyOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	return string(body)
}

// streamFrom writes what comes from pieces, until that is closed or the proxy hangs up.
func streamFrom(w http.ResponseWriter, r *http.Request, pieces <-chan string) {
	for bodyOf(r); ; {
		select {
		case piece, open := <-pieces:
			if !open {
				return
			}
			flushText(w, piece)
		case <-r.Context().Done():
			return
		}
	}
}

func compressed[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func gzipped(text string) string { return compressed(gzip.NewWriter, text) }
