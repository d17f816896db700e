package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	cosignature "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/sdktest"
)

const (
	signIt  = "checkpoint l --key key --policy policy"
	checkIt = "check l.checkpoint --policy policy --ledger l"
)

// A rig is a working folder with a "key", a "policy", and room for the ledger "l".
type rig struct {
	*testing.T
	owner     note.Verifier
	witnesses []*fakeWitness
}

// newRig gives the policy three witnesses, the last with an ML-DSA key, of which it needs some.
func newRig(t *testing.T, need string) *rig {
	t.Chdir(t.TempDir())
	r := &rig{T: t}
	var made struct{ VKey string }
	r.must(json.Unmarshal([]byte(r.want(sdk.Done, "sign keygen example.com/log -o key")), &made))
	r.owner, _ = note.NewVerifier(made.VKey)
	text := "log " + made.VKey + "\n"
	for i := range 3 {
		name := fmt.Sprint("example.com/w", i)
		private, public, _ := note.GenerateKey(rand.Reader, name)
		if i == 2 {
			private, public, _ = cosignature.GenerateMLDSAKey(name)
		}
		key, err := cosignature.NewSignerForCosignatureV1(private)
		r.must(err)
		w := &fakeWitness{owner: r.owner, key: key}
		server := httptest.NewServer(w)
		t.Cleanup(server.Close)
		r.witnesses, text = append(r.witnesses, w), text+fmt.Sprintf("witness w%d %s %s/prefix/\n", i, public, server.URL)
	}
	r.write("policy", text+"group g "+need+" w0 w1 w2\nquorum g\n")
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) read(path string) string {
	r.Helper()
	text, err := os.ReadFile(path)
	r.must(err)
	return string(text)
}

func (r *rig) write(path, text string) { r.must(os.WriteFile(path, []byte(text), 0o600)) }

// log appends rows that are unlike any others.
func (r *rig) log(count int) {
	rows := make([][]byte, count)
	for i := range rows {
		rows[i] = fmt.Appendf(nil, `{"id": %q}`, rand.Text())
	}
	if _, err := ledger.NewWriter("l").AppendAll(rows); err != nil {
		r.Error(err)
	}
}

func (r *rig) forgetCheckpoints() {
	_, _ = os.Remove("l.checkpoint"), os.Remove("l.checkpoint.pending")
}

// want runs a command, and requires its outcome and parts of its output.
func (r *rig) want(outcome sdk.Outcome, command string, parts ...string) string {
	r.Helper()
	got := sdktest.Run(r, plugin, sdktest.Command{Args: strings.Fields(command)})
	ok := got.Outcome == outcome && json.Valid([]byte(got.Stdout)) && !strings.Contains(fmt.Sprint(got), "PRIVATE")
	for _, part := range parts {
		ok = ok && strings.Contains(got.Stdout, part)
	}
	if !ok {
		r.Errorf("%s: want %s and %q, got %+v", command, outcome, parts, got)
	}
	return got.Stdout
}

// A fakeWitness follows tlog-witness, unless it is told to misbehave.
type fakeWitness struct {
	owner note.Verifier
	key   note.Signer

	mu      sync.Mutex
	size    int64
	root    tlog.Hash
	instead http.HandlerFunc
}

func (f *fakeWitness) behave(instead http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.instead = instead
}

func (f *fakeWitness) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.instead != nil {
		f.instead(w, r)
	} else {
		f.serve(w, r)
	}
}

func (f *fakeWitness) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	head, signed, _ := strings.Cut(string(body), "\n\n")
	opened, err := note.Open([]byte(signed), note.VerifierList(f.owner))
	if err != nil || r.URL.Path != "/prefix/add-checkpoint" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	lines, stated := strings.Split(head, "\n"), strings.Split(opened.Text, "\n")
	old, _ := strconv.ParseInt(strings.TrimPrefix(lines[0], "old "), 10, 64)
	size, _ := strconv.ParseInt(stated[1], 10, 64)
	root, _ := tlog.ParseHash(stated[2])
	var proof tlog.TreeProof
	for _, line := range lines[1:] {
		hash, _ := tlog.ParseHash(line)
		proof = append(proof, hash)
	}
	switch {
	case old > size:
		w.WriteHeader(http.StatusBadRequest)
	case old != f.size:
		answering(http.StatusConflict, "text/x.tlog.size", fmt.Sprintln(f.size))(w, r)
	case old == 0 && len(proof) > 0, old > 0 && tlog.CheckTree(proof, size, root, old, f.root) != nil:
		http.Error(w, "bad proof", http.StatusUnprocessableEntity)
	default:
		f.size, f.root = size, root
		cosigned, _ := note.Sign(&note.Note{Text: opened.Text}, f.key)
		_, _ = w.Write(cosigned[len(opened.Text)+1:])
	}
}

func answering(status int, mediaType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

var down = answering(http.StatusServiceUnavailable, "text/html", "<h1>Down</h1>")
