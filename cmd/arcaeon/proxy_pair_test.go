//go:build unix

package main

import (
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

// counting answers each call with the next number, so that equal requests differ in their answers.
func counting() http.Handler {
	var count atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ ID json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&call)
		fmt.Fprintf(w, `{"id": %s, "result": {"n": %d}}`, call.ID, count.Add(1))
	})
}

func postCall(t *testing.T, address string, id int, tool string) (status int, body string) {
	response, err := http.Post("http://"+address, "application/json", strings.NewReader(toyCall(fmt.Sprint(id), tool, 9)))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// reconcilePair runs calls through an agent's proxy, a network and a tool's
// proxy, and returns what reconcile makes of the two tapes.
func reconcilePair(t *testing.T, network func(onward http.Handler) http.HandlerFunc, calls func(address string)) (exit int, report string) {
	folder := t.TempDir()
	server := httptest.NewServer(counting())
	defer server.Close()
	tool := httpProxy(t, folder, server.URL, "--tape", "tool.jsonl", "--side", "tool")
	between := httptest.NewServer(network(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: startListening(t, tool)})))
	defer between.Close()
	agent := httpProxy(t, folder, between.URL, "--tape", "agent.jsonl")
	calls(startListening(t, agent))
	_, _ = agent.Process.Signal(syscall.SIGTERM), tool.Process.Signal(syscall.SIGTERM)
	if exitCode(t, agent.Wait()) != 0 || exitCode(t, tool.Wait()) != 0 {
		t.Fatal("a proxy failed")
	}
	out, err := command(t, folder, "arcaeon", "reconcile", "agent.jsonl", "tool.jsonl").Output()
	return exitCode(t, err), string(out)
}

func TestCallsInFlightTogetherMayOvertake(t *testing.T) {
	t.Parallel()
	for _, second := range []string{"first", "second"} {
		held, overtaken := make(chan struct{}), make(chan struct{})
		var seen atomic.Int64
		exit, report := reconcilePair(t, func(onward http.Handler) http.HandlerFunc {
			return func(w http.ResponseWriter, r *http.Request) {
				if seen.Add(1) == 1 {
					close(held)
					<-overtaken
				}
				onward.ServeHTTP(w, r)
			}
		}, func(address string) {
			var first sync.WaitGroup
			first.Go(func() { postCall(t, address, 1, "first") })
			<-held
			postCall(t, address, 2, second)
			close(overtaken)
			first.Wait()
		})
		if exit != 0 || !strings.Contains(report, "MATCHED 2 of 2") {
			t.Errorf("overtaken by %q: exit %d, and\n%s", second, exit, report)
		}
	}
}

func TestABusyHonestPairMatches(t *testing.T) {
	t.Parallel()
	exit, report := reconcilePair(t, func(onward http.Handler) http.HandlerFunc { return onward.ServeHTTP }, func(address string) {
		var clients sync.WaitGroup
		for client := range 16 {
			clients.Go(func() {
				for id := range 20 {
					postCall(t, address, id, fmt.Sprint("tool", client%3))
				}
			})
		}
		clients.Wait()
	})
	if exit != 0 || !strings.Contains(report, "MATCHED 320 of 320") {
		t.Errorf("exit %d, and\n%.600s", exit, report)
	}
}

// The network answers the first call itself, as the server would have, and
// delivers it only after the second.
func TestACallDeliveredAfterItsAnswerIsFound(t *testing.T) {
	t.Parallel()
	var first atomic.Pointer[http.Request]
	exit, report := reconcilePair(t, func(onward http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if first.Load() == nil {
				first.Store(httptest.NewRequest("POST", "http://localhost/", strings.NewReader(toyCall("1", "backup", 9))))
				fmt.Fprint(w, `{"id": 1, "result": {"n": 2}}`)
				return
			}
			onward.ServeHTTP(w, r)
			onward.ServeHTTP(httptest.NewRecorder(), first.Load())
		}
	}, func(address string) {
		postCall(t, address, 1, "backup")
		postCall(t, address, 2, "delete")
	})
	if exit != 1 || !strings.Contains(report, "ALTERED at call 1: the request is out of order") {
		t.Errorf("exit %d, and\n%s", exit, report)
	}
}

func TestHTTPSUpstream(t *testing.T) {
	if t.Parallel(); runtime.GOOS == "darwin" {
		t.Skip("macOS takes its roots from the keychain, and not from SSL_CERT_FILE")
	}
	server := httptest.NewUnstartedServer(counting())
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	mutual := httptest.NewUnstartedServer(counting())
	mutual.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}
	mutual.StartTLS()
	t.Cleanup(mutual.Close)
	plain := httptest.NewServer(counting())
	t.Cleanup(plain.Close)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		url, roots string
		status     int
		body, row  string
	}{
		"trusted":    {server.URL, roots, 200, `{"id": 1, "result": {"n": 1}}`, `"status": "ok"`},
		"untrusted":  {server.URL, os.DevNull, 502, "SSL_CERT_FILE", "upstream_error:SSLCertVerificationError"},
		"other name": {strings.Replace(server.URL, "127.0.0.1", "localhost", 1), roots, 502, "certificate", "upstream_error:SSLCertVerificationError"},
		"mutual":     {mutual.URL, roots, 502, "client certificate", "upstream_error:SSLError"},
		"not TLS":    {strings.Replace(plain.URL, "http", "https", 1), roots, 502, "http://", "upstream_error:SSLError"},
	} {
		folder := t.TempDir()
		proxy := httpProxy(t, folder, c.url)
		proxy.Env = append(proxy.Environ(), "SSL_CERT_FILE="+c.roots)
		status, body := postCall(t, startListening(t, proxy), 1, "echo")
		_ = proxy.Process.Signal(syscall.SIGTERM)
		exit, text := exitCode(t, proxy.Wait()), verifiedText(t, folder, "l.jsonl")
		if exit != 0 || status != c.status || !strings.Contains(body, c.body) || !strings.Contains(text, c.row) {
			t.Errorf("%s: exit %d, answer %d %q, and\n%s", name, exit, status, body, text)
		}
	}
}
