package receipt_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/ots/otstest"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func save(t testing.TB, path string, text []byte) {
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
}

// body returns a body with text in each place that takes any.
func body(text string) receipt.Body {
	return receipt.Body{
		Kind: "k" + text, Subject: map[string]string{text: text}, Extra: map[string]any{"transport": text, "list": []string{text}},
		Checks:    []any{map[string]any{text: text, "n": json.RawMessage("1.0")}, map[string]string{"status": text, "citation": text}},
		Scope:     receipt.Scope{Proves: []string{"p" + text}, DoesNotProve: []string{"n" + text}, Method: "m" + text},
		Signature: &receipt.Signature{Algorithm: text, Value: "v" + text},
	}
}

func newIssuer(t testing.TB) receipt.Issuer {
	return receipt.Issuer{Ledger: filepath.Join(t.TempDir(), "l.jsonl"), Namespace: "ns"}
}

func orders(issuer receipt.Issuer, n int, text string) (list []receipt.Order) {
	for range n {
		list = append(list, receipt.Order{Body: body(text), Folder: filepath.Dir(issuer.Ledger)})
	}
	return list
}

func TestParallelIssuers(t *testing.T) {
	witness := hostedtest.Start()
	defer witness.Close()
	for _, client := range []*hosted.Client{nil, must(hosted.New(witness.URL, hostedtest.Key))} {
		issuer := newIssuer(t)
		issuer.Hosted = client
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 3 {
					if issued, err := issuer.Issue(t.Context(), orders(issuer, 3, "x")); err != nil || len(issued.Gaps) > 0 {
						t.Error(err, issued)
					}
				}
			})
		}
		group.Wait()
		paths := must(receipt.Targets([]string{filepath.Dir(issuer.Ledger)}))
		if got := receipt.Count(receipt.VerifyAll(paths, receipt.Options{})); got != (verdict.Counts{Verified: 72}) {
			t.Errorf("got %+v", got)
		}
		if client != nil {
			continue
		}
		file := pin.ReadFile(issuer.Ledger + receipt.PinSuffix)
		if file.Gap != nil || len(file.Pins) != 72 {
			t.Fatal(file.Gap, len(file.Pins))
		}
		for i, p := range file.Pins {
			if p.Rows != int64(i+1) {
				t.Fatalf("pin %d is of row %d", i+1, p.Rows)
			}
		}
	}
}

func TestTripThroughWindows(t *testing.T) {
	issuer := newIssuer(t)
	r := must(issuer.Issue(t.Context(), orders(issuer, 2, "Zoë 😀\n"))).Last()
	files := map[string][]byte{r.Path: r.Text, issuer.Ledger: must(os.ReadFile(issuer.Ledger))}
	for name, encode := range map[string]func([]byte) ([]byte, error){
		"UTF-8":    textunicode.UTF8BOM.NewEncoder().Bytes,
		"UTF-16LE": textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM).NewEncoder().Bytes,
		"UTF-16BE": textunicode.UTF16(textunicode.BigEndian, textunicode.UseBOM).NewEncoder().Bytes,
	} {
		for path, text := range files {
			save(t, path, must(encode(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))))
		}
		if got := receipt.Verify(r.Path, receipt.Options{}); got.Verdict != verdict.Verified {
			t.Errorf("%s: %s", name, got.Reason)
		}
	}
}

func TestAlterations(t *testing.T) {
	issuer := newIssuer(t)
	r := must(issuer.Issue(t.Context(), orders(issuer, 2, "x"))).Last()
	for _, c := range []struct {
		from, to string
		want     verdict.Verdict
		reason   string
	}{
		{`1.0`, `1.00`, verdict.Verified, ""},
		{`"l.jsonl"`, `"C:\\logs\\l.jsonl"`, verdict.Verified, ""},
		{`"l.jsonl"`, `".."`, verdict.CouldNotLook, "names no ledger"},
		{`1.0`, `1`, verdict.Broken, "does not match its digest"},
		{`1.0`, `NaN`, verdict.Broken, "cannot be computed"},
		{`"rows": 2`, `"rows": 1`, verdict.Broken, "row 1 of the ledger"},
		{r.Chain, strings.Repeat("0", 32), verdict.Broken, "no row"},
		{`"as_of": "2`, `"as_of": "1`, verdict.Broken, "its own digest"},
		{`"signed_over": "body_digest"`, `"signed_over": "x"`, verdict.Broken, "not over"},
		{`"kx"`, "\"k\xff\"", verdict.CouldNotLook, "UTF-8"},
	} {
		save(t, r.Path, bytes.Replace(r.Text, []byte(c.from), []byte(c.to), 1))
		if got := receipt.Verify(r.Path, receipt.Options{}); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s to %s: %v, %s", c.from, c.to, got.Verdict, got.Reason)
		}
	}
}

func TestAnchor(t *testing.T) {
	calendar := otstest.NewCalendar()
	defer calendar.Close()
	issuer := newIssuer(t)
	issuer.Calendars = []string{calendar.URL}
	r := must(issuer.Issue(t.Context(), orders(issuer, 1, "x"))).Last()
	var file struct {
		Anchor struct {
			Proof []byte `json:"ots_b64"`
		}
	}
	if err := json.Unmarshal(r.Text, &file); err != nil {
		t.Fatal(err)
	}
	pending, header := file.Anchor.Proof, calendar.Mine()
	complete := must(ots.Upgrade(t.Context(), pending, issuer.Calendars)).Proof
	for _, c := range []struct {
		proof, header []byte
		status        string
		want          verdict.Verdict
	}{
		{pending, header, ots.Pending, verdict.CouldNotLook},
		{complete, nil, ots.Unknown, verdict.CouldNotLook},
		{complete, header, ots.Attested, verdict.Verified},
		{must(ots.Stamp(t.Context(), []byte("other"), issuer.Calendars)), nil, ots.Failed, verdict.Broken},
	} {
		encode := base64.StdEncoding.AppendEncode
		save(t, r.Path, bytes.Replace(r.Text, encode(nil, pending), encode(nil, c.proof), 1))
		if got := receipt.Verify(r.Path, receipt.Options{OTS: true, BlockHeader: c.header}); got.Anchor.Status != c.status || got.Verdict != c.want {
			t.Errorf("want %s, got %v: %+v", c.status, got.Verdict, got.Anchor)
		}
	}

	calendar.Close()
	issued := must(issuer.Issue(t.Context(), orders(issuer, 9, "x")))
	if got := receipt.Verify(issued.Last().Path, receipt.Options{}); len(issued.Gaps) != 1 || got.Verdict != verdict.Verified || got.AnchorLabel() != "not_stamped(claimed)" {
		t.Errorf("without a calendar: %q, %+v", issued.Gaps, got)
	}
}

func TestExhibitTextIsInert(t *testing.T) {
	exhibit := func(text string) string {
		issuer := newIssuer(t)
		return must(receipt.Exhibit(must(issuer.Issue(t.Context(), orders(issuer, 1, text))).Last().Text))
	}
	got := exhibit("\x1b[2J\r\nBody digest: x\u2028\u202e\u009b\u3000" + strings.Repeat(" ", 80))
	unsafe := strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
	if unsafe || strings.Contains(got, "   ") || strings.Count(got, "\n") != strings.Count(exhibit("x"), "\n") {
		t.Errorf("got:\n%q", got)
	}
	if got := exhibit("山田\u3000太郎"); strings.Contains(got, `\u`) {
		t.Errorf("a name is escaped:\n%s", got)
	}
}

// Whatever is taken as a body gives a receipt that verifies.
func FuzzIssue(f *testing.F) {
	const seed = `{"kind":"k","subject":{"a":[1e3,-0,"\u2028<"]},"checks":[{"adherence":"adhered"}],"scope":{"proves":["p"],"does_not_prove":["n"]}}`
	f.Add(seed)
	f.Add("\ufeff" + seed + "\r\n\r\n" + seed)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = receipt.Exhibit([]byte(text))
		list, err := receipt.ReadOrders(strings.NewReader(text), "input")
		if err != nil {
			return
		}
		issuer := newIssuer(t)
		list[0].Folder = filepath.Dir(issuer.Ledger)
		issued, err := issuer.Issue(t.Context(), list)
		if err != nil {
			if left := must(os.ReadDir(list[0].Folder)); len(left) > 0 {
				t.Fatalf("%v, but %v was written", err, left)
			}
		} else if got := receipt.Verify(issued.Receipts[0].Path, receipt.Options{}); got.Verdict != verdict.Verified {
			t.Fatal(got.Reason)
		}
	})
}
