package proxy

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

const eventStream = "text/event-stream"

func TestHTTPReplies(t *testing.T) {
	large, huge := strings.Repeat("x", 5<<20), strings.Repeat("x", 20<<20)
	bare := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, 1); return f }
	for name, c := range map[string]struct{ kind, encoding, body, text string }{
		"20 MB JSON":   {"application/json", "", answerOf(huge), huge},
		"5 MB event":   {eventStream, "", eventOf(large), large},
		"unended":      {eventStream, "", "data: " + answerOf("a"), "a"},
		"gzip":         {"application/json", "gzip", gzipped(answerOf(large)), large},
		"gzip in two":  {"application/json", "X-Gzip", gzipped(answerOf("a")[:5]) + gzipped(answerOf("a")[5:]), "a"},
		"deflate":      {"application/json", "deflate", compressed(zlib.NewWriter, answerOf("a")), "a"},
		"bare deflate": {eventStream, "deflate", compressed(bare, eventOf("a")), "a"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{}.start(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", c.kind)
				w.Header().Set("Content-Encoding", c.encoding)
				w.Header().Set("Content-Length", strconv.Itoa(len(c.body)))
				flushText(w, c.body)
			})
			got := r.post(callOf("t"))
			if got.is(200, c.body); got.ContentLength != int64(len(c.body)) {
				t.Errorf("the length became %d", got.ContentLength)
			}
			r.calls(answered("t", c.text))
		})
	}
}

// Each piece must reach the client before the server writes the next, and the
// answer must be recorded by the last, with the stream still open.
func TestHTTPStreamsPieceByPiece(t *testing.T) {
	const text = "検索結果"
	twoLines := "event: message\ndata: {\"id\":1,\ndata: \"result\":\"" + text + "\"}\n\n"
	crlf := strings.ReplaceAll(twoLines, "\n", "\r\n")
	var single, flushed []string
	for i := range len(twoLines) {
		single = append(single, twoLines[i:i+1])
	}
	var buffer bytes.Buffer
	zip := gzip.NewWriter(&buffer)
	for _, piece := range []string{": ping\n\n", twoLines} {
		_, _ = io.WriteString(zip, piece)
		_ = zip.Flush()
		flushed = append(flushed, string(buffer.Next(buffer.Len())))
	}
	for name, c := range map[string]struct {
		pieces   []string
		encoding string
	}{
		"LF":           {pieces: []string{twoLines}},
		"CRLF":         {pieces: []string{crlf}},
		"CR":           {pieces: []string{strings.ReplaceAll(twoLines, "\n", "\r")}},
		"split CRLF":   {pieces: strings.SplitAfter(crlf, "\r")},
		"single bytes": {pieces: single},
		"gzip flushed": {flushed, "gzip"},
		"gzip ended":   {[]string{gzipped(twoLines)}, "gzip"},
	} {
		t.Run(name, func(t *testing.T) {
			pieces := make(chan string)
			r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Encoding", c.encoding)
				startStream(w)
				streamFrom(w, r, pieces)
			})
			got := r.post(callOf("t"))
			for _, piece := range c.pieces {
				pieces <- piece
				got.next(piece)
			}
			if r.recorder.Answered() != 1 {
				t.Error("the client had the answer before the recorder")
			}
			close(pieces)
			got.is(200, "")
			r.calls(answered("t", text))
		})
	}
}

func TestHTTPSilenceAfterHeaders(t *testing.T) {
	t.Parallel()
	for _, silence := range []time.Duration{0, 30 * time.Second} {
		t.Run(silence.String(), func(t *testing.T) {
			if t.Parallel(); silence > 0 && testing.Short() {
				t.Skip("it takes that long")
			}
			pieces := make(chan string)
			r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
				startStream(w)
				streamFrom(w, r, pieces)
			})
			got := r.post(callOf("t"))
			time.Sleep(silence)
			pieces <- eventOf("late")
			close(pieces)
			got.is(200, eventOf("late"))
			r.calls(answered("t", "late"))
		})
	}
}

func TestHTTPServerAsksInMidResponse(t *testing.T) {
	const question = "data: {\"id\":1,\"method\":\"sampling/createMessage\"}\n\n"
	told := make(chan string, 1)
	r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
		if body := bodyOf(r); body != callOf("t") {
			told <- body
			w.WriteHeader(http.StatusAccepted)
			return
		}
		startStream(w)
		flushText(w, question)
		if <-told == answerOf("the client's") {
			flushText(w, eventOf("the server's"))
		}
	})
	got := r.post(callOf("t"), "Mcp-Session-Id", "s")
	got.next(question)
	r.post(answerOf("the client's"), "Mcp-Session-Id", "s").is(202, "")
	got.is(200, eventOf("the server's"))
	r.calls(answered("t", "the server's"))
}

// Two clients use the same id, and the second is answered first.
func TestHTTPClientsAreKeptApart(t *testing.T) {
	for _, by := range []string{"endpoint", "session", "exchange"} {
		t.Run(by, func(t *testing.T) {
			pieces := map[string]chan string{"a": make(chan string), "b": make(chan string)}
			r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost && by != "exchange" {
					w.WriteHeader(http.StatusAccepted)
					flushText(w, "Accepted")
					return
				}
				startStream(w)
				streamFrom(w, r, pieces[r.Header.Get("Who")])
			})
			streams := map[string]reply{}
			for _, who := range []string{"a", "b"} {
				switch by {
				case "endpoint":
					streams[who] = r.send("GET", "/v1/sse", "", "Who", who)
					event := "event: endpoint\ndata: messages?s=" + who + "\n\n"
					pieces[who] <- event
					streams[who].next(event)
					r.send("POST", "/v1/messages?s="+who, callOf(who)).is(202, "Accepted")
				case "session":
					streams[who] = r.send("GET", "/", "", "Who", who, "Mcp-Session-Id", who)
					r.post(callOf(who), "Mcp-Session-Id", who).is(202, "Accepted")
				default:
					streams[who] = r.post(callOf(who), "Who", who)
				}
			}
			for _, who := range []string{"b", "a"} {
				pieces[who] <- eventOf(who)
				close(pieces[who])
				streams[who].is(200, eventOf(who))
			}
			r.calls(answered("b", "b"), answered("a", "a"))
			r.rows("session_end", "unparsed_frames", "")
		})
	}
}

func TestHTTPAcceptedWithNoSession(t *testing.T) {
	r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		startStream(w)
		flushText(w, eventOf("a"))
	})
	r.post(callOf("first")).is(202, "")
	r.post(callOf("second")).is(202, "")
	r.send("GET", "/", "").is(200, eventOf("a"))
	r.calls(answered("first", "a"), "second unanswered session_ended:interrupt")
}

func TestHTTPInitializeBeginsASession(t *testing.T) {
	const answer = `{"id":1,"result":{"protocolVersion":"v"}}`
	r := rig{}.start(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Mcp-Session-Id", "s")
		flushText(w, answer)
	})
	r.post(`{"id":1,"method":"initialize"}`).is(200, answer)
	r.rows("mcp_initialize", "status protocol_version", "ok v")
}

func TestHTTPHeadersAndTargets(t *testing.T) {
	seen := make(chan string, 1)
	r := rig{URL: "http://user:pass@SERVER/mcp?k=v"}.start(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- fmt.Sprint(r.RequestURI, " ", r.Header, " ", bodyOf(r))
		for name, values := range (http.Header{
			"Date": nil, "Content-Type": nil, "Connection": {"X-Hop"}, "X-Hop": {"1"}, "Keep-Alive": {"timeout=5"},
			"Location": {"/elsewhere"}, "Set-Cookie": {"a", "b"},
		}) {
			w.Header()[name] = values
		}
		w.WriteHeader(http.StatusTemporaryRedirect)
		_, _ = io.WriteString(w, "<html>")
	})
	for target, want := range map[string]string{
		"/": "/mcp?k=v", "/?q=1": "/mcp?q=1", "/a/../b//./c?": "", "//a/%2f": "", "/%7e{x}|?a=%zz;b": "", "/mcp": "",
	} {
		head := r.raw("PUT " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: x-hop\r\nX-Hop: 1\r\nTE: trailers\r\n" +
			"Proxy-Authorization: p\r\nX-Kept: 1\r\nX-Kept: 2\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n")
		if want == "" {
			want = target
		}
		if got := <-seen; got != want+" map[Content-Length:[2] X-Kept:[1 2]] hi" {
			t.Errorf("for %s the server got %s", target, got)
		}
		if head != "HTTP/1.1 307 Temporary Redirect\nContent-Length: 6\nLocation: /elsewhere\nSet-Cookie: a\nSet-Cookie: b\n" {
			t.Errorf("the client got\n%s", head)
		}
	}
	r.rows("frame_unread", "direction") // only a POST is a frame
}

func TestHTTPCallIsOnDiskFirst(t *testing.T) {
	var r *rig
	seen := make(chan string, 1)
	r = rig{}.start(t, func(w http.ResponseWriter, request *http.Request) {
		seen <- r.ledger()
		flushText(w, answerOf(fmt.Sprintf("%x", bodyOf(request))))
	})
	for _, c := range []struct{ body, encoding, row string }{
		{callOf("plain"), "identity", `"tool": "plain"`},
		{gzipped(callOf("zipped")), "gzip", `"tool": "zipped"`},
		{callOf("disguised"), "br", `"frame_unread"`},
	} {
		r.post(c.body, "Content-Encoding", c.encoding).is(200, answerOf(fmt.Sprintf("%x", c.body)))
		if text := <-seen; !strings.Contains(text, c.row) {
			t.Errorf("the server ran before %s was in\n%s", c.row, text)
		}
	}
	r.rows("tool_call", "tool status", "plain ok", "zipped ok")
}

func TestHTTPUnwritableLedger(t *testing.T) {
	const refusal = `,"error":{"code":-32603,"message":"arcaeon could not record this call, so it was not run"}}`
	r := rig{Config: seam.Config{Ledger: t.TempDir()}}.start(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Error("a call was forwarded")
		}
		startStream(w)
		flushText(w, "event: endpoint\ndata: /m\n\n")
		streamFrom(w, r, nil)
	})
	r.post(callOf("t")).is(200, `{"jsonrpc":"2.0","id":1`+refusal)
	r.post("junk", "Content-Encoding", "gzip").is(503, `{"jsonrpc":"2.0","id":null`+refusal)
	r.send("GET", "/", "").next("event: endpoint\ndata: /m\n\n")
	r.send("POST", "/m", callOf("t")).is(503, `{"jsonrpc":"2.0","id":1`+refusal)

	open := rig{Config: seam.Config{Ledger: t.TempDir(), FailOpen: true}}.start(t, echoBody)
	open.post(callOf("t")).is(200, callOf("t"))
}

func echoBody(w http.ResponseWriter, r *http.Request) {
	w.Header()["Content-Encoding"] = r.Header["Content-Encoding"]
	flushText(w, bodyOf(r))
}

func TestHTTPOversizeBodies(t *testing.T) {
	r := rig{Config: seam.Config{MaxFrame: 1000}}.start(t, echoBody)
	fits := callOf("t") + strings.Repeat(" ", 1000-len(callOf("t")))
	r.post(fits).is(200, fits)
	r.post(fits+" ").is(200, fits+" ")
	large := strings.Repeat(fits, 900)
	r.post(large).is(200, large)
	r.calls("t unanswered no_answer_in_response:200")
	r.rows("frame_unread", "direction bytes reason", "client_to_server 1001 oversize", "server_to_client 1001 oversize",
		"client_to_server 900000 oversize", "server_to_client 900000 oversize")
}

func TestHTTPUndecodableBodiesAreRelayed(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	for name, c := range map[string]struct{ encoding, body string }{
		"unknown":   {"br", long},
		"corrupt":   {"gzip", long},
		"truncated": {"gzip", gzipped(long)[:40]},
		"bomb":      {"gzip", gzipped(strings.Repeat(" ", 2*decodeSlack))},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{Config: seam.Config{MaxFrame: 1 << 20}}.start(t, echoBody)
			r.post(c.body, "Content-Encoding", c.encoding).is(200, c.body)
			r.rows("frame_unread", "direction bytes", fmt.Sprint("client_to_server ", len(c.body)))
			r.rows("session_end", "observe_failures", "1")
		})
	}
}

func TestHTTPUnreachableUpstream(t *testing.T) {
	gone := httptest.NewServer(nil)
	address := gone.Listener.Addr().String()
	r := rig{URL: "http://me:hunter2@" + address + "/mcp?token=hunter2"}.start(t, nil)
	gone.Close()
	r.post(callOf("t")).is(502, "arcaeon: the exchange with "+address+"/mcp failed: ConnectionRefusedError\n")
	r.calls("t unanswered upstream_error:ConnectionRefusedError")
	r.rows("session_end", "exchanges upstream_errors", "1 1")
	told := r.ledger()
	for len(r.warnings) > 0 {
		told += <-r.warnings
	}
	if strings.Contains(told, "hunter2") {
		t.Errorf("the password is in\n%s", told)
	}
}

func TestHTTPCutBody(t *testing.T) {
	for name, length := range map[string][]string{"sized": {"100"}, "chunked": nil} {
		t.Run(name, func(t *testing.T) {
			r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
				bodyOf(r)
				w.Header()["Content-Length"] = length
				flushText(w, `{"id":1,`)
				hangUp()
			})
			if got, err := io.ReadAll(r.post(callOf("t")).Body); string(got) != `{"id":1,` || err == nil {
				t.Errorf("got %q, %v; want the start and an error", got, err)
			}
			r.calls("t unanswered upstream_error:IncompleteRead")
		})
	}
}

func TestHTTPClientHangsUp(t *testing.T) {
	noticed := make(chan struct{})
	r := rig{}.start(t, func(w http.ResponseWriter, r *http.Request) {
		defer close(noticed)
		startStream(w)
		streamFrom(w, r, nil)
	})
	_ = r.post(callOf("t")).Body.Close()
	<-noticed
	r.calls("t unanswered no_answer_in_response:200")
	r.rows("session_end", "upstream_errors", "")
}

func TestHTTPIdleLimit(t *testing.T) {
	t.Parallel()
	const pings = 60 // which outlast the limit
	r := rig{Timeout: 2 * time.Second}.start(t, func(w http.ResponseWriter, r *http.Request) {
		if bodyOf(r) == callOf("silent") {
			<-r.Context().Done()
			return
		}
		startStream(w)
		for range pings {
			time.Sleep(50 * time.Millisecond)
			flushText(w, ":\n")
		}
		flushText(w, eventOf("a"))
	})
	r.post(callOf("busy")).is(200, strings.Repeat(":\n", pings)+eventOf("a"))
	r.post(callOf("silent")).is(502, "arcaeon: the exchange with "+r.Config.Server+" failed: TimeoutError\n")
	r.calls(answered("busy", "a"), "silent unanswered upstream_error:TimeoutError")
}

func TestHTTPTurnsAway(t *testing.T) {
	r := rig{}.start(t, echoBody)
	for _, header := range [][]string{
		{"Host", "example.test"}, {"Host", "127.0.0.1.example.test:80"}, {"Origin", "null"},
		{"Origin", "http://localhost", "Origin", "https://example.test"},
	} {
		r.post(callOf("t"), header...).is(403, "arcaeon: the Host and Origin must be loopback\n")
	}
	r.send("TRACE", "/", "").is(501, "arcaeon: this method is not forwarded\n")
	if head := r.raw("POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"); !strings.HasPrefix(head, "HTTP/1.1 400") {
		t.Errorf("an unreadable body gave\n%s", head)
	}
	r.post("{}", "Host", "[::1]:1", "Origin", "http://LocalHost:6274").is(200, "{}")
	r.rows("session_end", "calls exchanges", "0 2")
}

func TestUpstreamLabel(t *testing.T) {
	for given, want := range map[string]string{
		"http://localhost": "localhost:80/", "https://u:p@[::1]/a%20b?key=x": "[::1]:443/a%20b",
	} {
		if u, err := ParseUpstream(given); err != nil || u.Label() != want {
			t.Errorf("%s: %v, want %s", given, err, want)
		}
	}
}
