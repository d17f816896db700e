//go:build interop

package interop

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// serve starts a server that writes to log, and waits until it accepts a
// connection. It returns the function that stops it, as the test's end does.
func serve(t *testing.T, cmd *exec.Cmd, log, network, address string) (stop func()) {
	t.Helper()
	out, err := os.Create(log)
	must(t, err)
	defer out.Close()
	cmd.Stdout, cmd.Stderr = out, out
	must(t, cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	stop = func() { _ = cmd.Process.Kill(); <-ended }
	t.Cleanup(stop)
	for {
		if conn, err := net.Dial(network, address); err == nil {
			_ = conn.Close()
			return stop
		}
		select {
		case <-ended:
			t.Fatalf("%v ended:\n%s", cmd, read(t, log))
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// A witness is a litewitness server, with an ssh-agent of its own for its key.
type witness struct {
	name, vkey, address string
	dir, fingerprint    string
	stop                func()
}

func newWitness(t *testing.T, name string) *witness {
	t.Helper()
	need(t, "litewitness", "witnessctl", "ssh-agent", "ssh-add", "ssh-keygen")
	dir, err := os.MkdirTemp("", "witness") //nolint:usetesting // t.TempDir is too long for a socket's path
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	key, socket := filepath.Join(dir, "key"), filepath.Join(dir, "agent")

	runIn(t, dir, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	serve(t, command(t, "ssh-agent", "-D", "-a", socket), socket+".log", "unix", socket)
	add := command(t, "ssh-add", key)
	add.Env = append(os.Environ(), "SSH_AUTH_SOCK="+socket)
	run(add, "").succeeded(t)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	w := &witness{name: name, dir: dir, address: free.Addr().String()}
	w.fingerprint = strings.Fields(runIn(t, dir, "ssh-keygen", "-lf", key+".pub"))[1]
	must(t, free.Close())
	w.start(t)
	return w
}

// start starts w, which remembers what it has cosigned before.
func (w *witness) start(t *testing.T) {
	t.Helper()
	cmd := command(t, "litewitness", "-name", w.name+".example", "-db", "db", "-ssh-agent", "agent",
		"-key", w.fingerprint, "-listen", w.address)
	cmd.Dir = w.dir
	log := filepath.Join(w.dir, "log")
	w.stop = serve(t, cmd, log, "tcp", w.address)
	announced := regexp.MustCompile(`vkey="?([^"\s]+)`).FindStringSubmatch(read(t, log))
	if announced == nil {
		t.Fatalf("litewitness announced no key:\n%s", read(t, log))
	}
	w.vkey = announced[1]
}

// register does what a witness's operator does for a new log.
func (w *witness) register(t *testing.T, vkey string) {
	t.Helper()
	origin, _, _ := strings.Cut(vkey, "+")
	runIn(t, w.dir, "witnessctl", "add-log", "-db", "db", "-origin", origin)
	runIn(t, w.dir, "witnessctl", "add-key", "-db", "db", "-origin", origin, "-key", vkey)
}

// An authority is "openssl ts" behind HTTP.
type authority struct {
	*httptest.Server
	root string // the path of the certificate that its own chains to
}

const authorityConfig = `[tsa]
default_tsa = clock
[clock]
serial = serial
signer_cert = tsa.crt
signer_key = tsa.key
signer_digest = sha256
digests = sha256
ess_cert_id_alg = sha256
default_policy = 1.2.3.4
`

func newAuthority(t *testing.T) authority {
	t.Helper()
	need(t, "openssl")
	dir := tempDir(t)
	certify := func(name string, more ...string) {
		runIn(t, dir, "openssl", append([]string{"req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
			"-subj", "/CN=" + name, "-keyout", name + ".key", "-out", name + ".crt"}, more...)...)
	}
	certify("root")
	certify("tsa", "-CA", "root.crt", "-CAkey", "root.key",
		"-addext", "basicConstraints=critical,CA:false", "-addext", "extendedKeyUsage=critical,timeStamping")
	write(t, filepath.Join(dir, "tsa.cnf"), authorityConfig)
	write(t, filepath.Join(dir, "serial"), "01\n")

	var oneAtATime sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		query, err := io.ReadAll(r.Body)
		if err != nil || r.Header.Get("Content-Type") != "application/timestamp-query" ||
			os.WriteFile(filepath.Join(dir, "query"), query, 0o600) != nil {
			http.Error(w, "no query", http.StatusBadRequest)
			return
		}
		cmd := command(t, "openssl", "ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query")
		cmd.Dir = dir
		reply := run(cmd, "")
		if reply.code != 0 {
			http.Error(w, reply.stderr, http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/timestamp-reply")
		_, _ = io.WriteString(w, reply.stdout)
	}))
	t.Cleanup(server.Close)
	return authority{server, filepath.Join(dir, "root.crt")}
}
