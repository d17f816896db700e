package ots_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/ots/otstest"
)

func Example() {
	calendar := otstest.NewCalendar()
	defer calendar.Close()
	ctx, calendars, content := context.Background(), []string{calendar.URL}, []byte("a digest\n")

	proof, _ := ots.Stamp(ctx, content, calendars)
	fmt.Println(ots.Check(proof, content, nil).Status)

	header := calendar.Mine()
	upgraded, _ := ots.Upgrade(ctx, proof, calendars)
	fmt.Println(ots.Check(upgraded.Proof, content, nil).Status)
	result := ots.Check(upgraded.Proof, content, header)
	fmt.Println(result.Status, result.Height, result.Time)
	// Output:
	// pending
	// unknown
	// bitcoin-attested 900001 2025-06-15 15:06:40 +0000 UTC
}

const content = "abc"

func proofOf(root ...ots.Item) []byte {
	digest := sha256.Sum256([]byte(content))
	return (&ots.Proof{Hash: ots.SHA256, Digest: digest[:], Root: root}).Bytes()
}

func step(op ots.Op, data string, next ...ots.Item) ots.Item {
	return ots.Item{Op: op, Data: []byte(data), Next: next}
}

func headerOf(root []byte) []byte { return slices.Concat(make([]byte, 36), root, make([]byte, 12)) }

// everyOp has each operation that is computed, and each kind of attestation.
func everyOp() []byte {
	path := step(ots.SHA1, "", step(ots.Reverse, "", step(ots.Hexlify, "", step(ots.Prepend, "<", step(ots.Append, ">", step(ots.SHA256, "", ots.InBlock(7)))))))
	return proofOf(ots.PendingAt("https://calendar.example"), ots.Item{Tag: "unknown!", Data: []byte{1, 2}}, path)
}

func TestCheck(t *testing.T) {
	// The SHA-1 of the SHA-256 of "abc", backwards.
	root := sha256.Sum256([]byte("<2a2cbc55848509919cf5a21740cfb719176b0689>"))
	good, other := headerOf(root[:]), make([]byte, ots.HeaderSize)
	for name, c := range map[string]struct {
		proof   []byte
		stamped string
		header  []byte
		want    string
	}{
		"the right header":     {everyOp(), content, good, ots.Attested},
		"no header":            {everyOp(), content, nil, ots.Unknown},
		"another header":       {everyOp(), content, other, ots.Failed},
		"a short header":       {everyOp(), content, good[1:], ots.Unreadable},
		"other bytes":          {everyOp(), "abd", good, ots.Failed},
		"no bytes":             {everyOp(), "", good, ots.Failed},
		"pending":              {proofOf(ots.PendingAt("https://a")), content, good, ots.Pending},
		"an unknown kind":      {proofOf(ots.Item{Tag: "unknown!"}), content, good, ots.Unknown},
		"a hash not computed":  {proofOf(step(ots.Keccak256, "", step(ots.SHA256, "", ots.InBlock(1)))), content, good, ots.Unknown},
		"no proof":             {nil, content, good, ots.Unreadable},
		"a stray byte":         {append(everyOp(), 0), content, good, ots.Unreadable},
		"an unknown operation": {proofOf(step(0x42, "", ots.InBlock(1))), content, good, ots.Unreadable},
		"an escape in a URL":   {proofOf(ots.PendingAt("https://a\x1b[2Jb")), content, nil, ots.Unreadable},
		"the longest message":  {proofOf(step(ots.Append, strings.Repeat("x", 4064), ots.InBlock(1))), content, nil, ots.Unknown},
		"too long a message":   {proofOf(step(ots.Append, strings.Repeat("x", 4065), ots.InBlock(1))), content, nil, ots.Unreadable},
		"the deepest":          {proofOf(nested(255)), content, nil, ots.Unknown},
		"too deep":             {proofOf(nested(256)), content, nil, ots.Unreadable},
		"too large":            {proofOf(slices.Repeat([]ots.Item{ots.InBlock(1)}, ots.MaxSize/10)...), content, nil, ots.Unreadable},
	} {
		if got := ots.Check(c.proof, []byte(c.stamped), c.header); got.Status != c.want || got.Detail == "" {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
	for size := range everyOp() {
		if got := ots.Check(everyOp()[:size], []byte(content), good); got.Status != ots.Unreadable {
			t.Errorf("cut to %d bytes: %+v", size, got)
		}
	}
}

func nested(depth int) ots.Item {
	if depth == 0 {
		return ots.InBlock(1)
	}
	return step(ots.SHA256, "", nested(depth-1))
}

// TestRealProofs reads proofs from public calendars, if a folder of them is beside the clone.
func TestRealProofs(t *testing.T) {
	paths, _ := filepath.Glob("../../../shared/corpus/ots/*.ots")
	if len(paths) == 0 {
		t.Skip("no real proofs")
	}
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		stamped, _ := os.ReadFile(strings.TrimSuffix(path, ".ots"))
		p, err := ots.Parse(file)
		if err != nil || !bytes.Equal(p.Bytes(), file) {
			t.Fatalf("%s is not written back as read: %v", path, err)
		}
		want := ots.Pending
		p.Root.Walk(p.Digest, func(it *ots.Item, root []byte) {
			if height, ok := it.Height(); ok {
				want = ots.Unknown
				if got := ots.Check(file, stamped, headerOf(root)); got.Status != ots.Attested || got.Height != height {
					t.Errorf("%s, block %d: %+v", path, height, got)
				}
			}
		})
		if got := ots.Check(file, stamped, nil); got.Status != want {
			t.Errorf("%s: got %+v, want %s", path, got, want)
		}
		if got := ots.Check(file, stamped[1:], nil); got.Status != ots.Failed {
			t.Errorf("%s, for other bytes: %+v", path, got)
		}
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestStampHidesTheDigestAndOutlastsBadCalendars(t *testing.T) {
	var sent []string
	refuses := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, string(body))
		w.WriteHeader(http.StatusInternalServerError)
	})
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	answers := func(body []byte) string {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
	}
	bad := []string{
		refuses, serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP),
		answers([]byte("<html>")), answers(make([]byte, 10_001)), answers(ots.Node{nested(255)}.Append(nil)),
	}
	_, err := ots.Stamp(t.Context(), []byte(content), bad)
	for _, cause := range []string{"HTTP 500", "redirect", "unknown operation", "longer than 10000", "deep"} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q is not in %v", cause, err)
		}
	}
	good := otstest.NewCalendar()
	defer good.Close()
	proof, err := ots.Stamp(t.Context(), []byte(content), append(bad, good.URL))
	if got := ots.Check(proof, []byte(content), nil); err != nil || got.Status != ots.Pending {
		t.Errorf("%+v, %v", got, err)
	}
	if digest := sha256.Sum256([]byte(content)); sent[0] == sent[1] || len(sent[0]) != 32 || sent[0] == string(digest[:]) {
		t.Errorf("calendars saw %x", sent)
	}
}

func TestUpgradeKeepsEveryCalendarsBranch(t *testing.T) {
	a, b := otstest.NewCalendar(), otstest.NewCalendar()
	defer a.Close()
	defer b.Close()
	both := []string{a.URL, b.URL + "/"}
	proof, _ := ots.Stamp(t.Context(), []byte(content), both)
	upgrade := func(changed bool, notes int) {
		t.Helper()
		got, err := ots.Upgrade(t.Context(), proof, both)
		if err != nil || got.Changed != changed || bytes.Equal(got.Proof, proof) == changed || len(got.Notes) != notes {
			t.Fatalf("changed: %t, notes %q, %v", got.Changed, got.Notes, err)
		}
		proof = got.Proof
	}
	upgrade(false, 2)
	first := a.Mine()
	upgrade(true, 1)
	second := b.Mine()
	upgrade(true, 0)
	upgrade(false, 0)
	for _, header := range [][]byte{first, second} {
		if got := ots.Check(proof, []byte(content), header); got.Status != ots.Attested {
			t.Errorf("%+v", got)
		}
	}
}

func TestUpgradeAsksOnlyAllowedCalendarsAndNotForEver(t *testing.T) {
	var asked atomic.Int32
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { asked.Add(1); w.WriteHeader(http.StatusNotFound) })
	got, _ := ots.Upgrade(t.Context(), proofOf(ots.PendingAt(url), ots.PendingAt(url+"/a/../b")), []string{url + "/a"})
	if asked.Load() != 0 || len(got.Notes) != 2 {
		t.Errorf("%d requests, notes %q", asked.Load(), got.Notes)
	}
	_, _ = ots.Upgrade(t.Context(), proofOf(slices.Repeat([]ots.Item{ots.PendingAt(url)}, 100)...), []string{url})
	if asked.Load() != 16 {
		t.Errorf("%d requests", asked.Load())
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyOp())
	f.Add(proofOf(step(ots.RIPEMD160, "", nested(3))))
	f.Fuzz(func(t *testing.T, file []byte) {
		status := ots.Check(file, []byte(content), nil).Status
		p, err := ots.Parse(file)
		if status == ots.Attested || (err != nil) != (status == ots.Unreadable) {
			t.Fatalf("%s with no header; %v", status, err)
		}
		if err != nil {
			return
		}
		if again, err := ots.Parse(p.Bytes()); err != nil || !bytes.Equal(again.Bytes(), p.Bytes()) {
			t.Fatalf("what was written reads differently: %v", err)
		}
	})
}
