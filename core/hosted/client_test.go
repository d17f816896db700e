package hosted

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

var someHead = Head{Namespace: "demo", Rows: 2, Chain: "1CD546DEEF735024C099CF23D3E62772"}

func start(t *testing.T) (*Client, *hostedtest.Witness) {
	t.Helper()
	w := hostedtest.Start()
	t.Cleanup(w.Close)
	return connect(t, w, " "+hostedtest.Key+"\n"), w
}

func connect(t *testing.T, w *hostedtest.Witness, key string) *Client {
	t.Helper()
	c, err := New(w.URL+"/", key)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// kind names an error: "ok", "usage", "refused", or the reason for a gap.
func kind(err error) string {
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		return string(gap.Reason)
	} else if _, ok := errors.AsType[verdict.Refusal](err); ok {
		return "refused"
	} else if _, ok := errors.AsType[UsageError](err); ok {
		return "usage"
	} else if err != nil {
		return err.Error()
	}
	return "ok"
}

// expect returns a check of a call's kind of ending, and of parts of its report.
func expect(t *testing.T, want string, parts ...string) func(*Reply, error) {
	return func(r *Reply, err error) {
		t.Helper()
		report, failed := json.Marshal(r)
		if failed != nil || kind(err) != want || strings.HasPrefix(string(report), `{"ok":true`) != (err == nil) {
			t.Errorf("got %s (%v, %v), want %s: %.900s", kind(err), err, failed, want, report)
		}
		for _, part := range parts {
			if !strings.Contains(string(report), part) {
				t.Errorf("no %s in %.900s", part, report)
			}
		}
		if shown := strings.ToLower(fmt.Sprint(string(report), err)); strings.Contains(shown, hostedtest.Key[3:15]) {
			t.Errorf("the key shows in %s", shown)
		}
	}
}

func TestNewRefusesBeforeAnyRequest(t *testing.T) {
	for _, url := range []string{
		"http://witness.example", "HTTP://192.0.2.1", "http://localhost.example", "http://127.0.0.1@witness.example", "http://0.0.0.0",
		"witness.example", "ftp://localhost", "https://", "https://u:hunter2@witness.example", "https://witness.example?hunter2", "",
	} {
		if _, err := New(url, "k"); kind(err) != "usage" || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", url, err)
		}
	}
	if _, err := New("https://witness.example", "a\r\nX: b"); kind(err) != "usage" {
		t.Errorf("a key with a line break: %v", err)
	}
}

func TestPinAndRenew(t *testing.T) {
	c, w := start(t)
	ctx := t.Context()
	expect(t, "refused", `"status":404`, "no_head_to_renew")(c.Renew(ctx, someHead))
	got := w.Requests()[0]
	if h := got.Header; h.Get("Authorization") != "Bearer "+hostedtest.Key || h.Get("Content-Type") != "application/json" ||
		h.Get("Accept") != "application/json" || got.Body != `{"namespace":"demo","rows":2,"chain":"`+someHead.Chain+`"}` {
		t.Errorf("sent %+v", got)
	}
	expect(t, "ok", `{"ok":true,"status":201,"endpoint":"`+w.URL+`/api/pin",`, "public_record")(c.Pin(ctx, someHead))
	expect(t, "ok", `"status":200`, `"seq":1`)(c.Pin(ctx, someHead))
	expect(t, "ok", `"seq":2`)(c.Renew(ctx, someHead))
	expect(t, "refused", `"latest_rows":2`)(c.Pin(ctx, Head{Namespace: "demo", Rows: 1, Chain: "01234567"}))
	expect(t, "refused", "accepted_head")(c.Pin(ctx, Head{Namespace: "demo", Rows: 2, Chain: "01234567"}))
	expect(t, "refused", `"status":401`)(connect(t, w, "wk_other").Pin(ctx, someHead))
	w.Set(func(s *hostedtest.Settings) { s.Cap = 2 })
	expect(t, "refused", `"status":429`, `"reason":"over_cap"`)(c.Renew(ctx, someHead))
	w.Set(func(s *hostedtest.Settings) { s.Cap = 0 })
	expect(t, "refused", `"status":402`, `"reason":"credit_exhausted"`)(c.Renew(ctx, someHead))

	anyone := connect(t, w, "")
	expect(t, "ok")(anyone.Witnessed(ctx, someHead))
	expect(t, "refused")(anyone.Witnessed(ctx, Head{Namespace: "demo", Rows: 2, Chain: "01234567"}))
	expect(t, "bounded")(anyone.Witnessed(ctx, Head{Namespace: "demo", Rows: 3, Chain: "01234567"}))
	w.Next("/api/verify", hostedtest.Answer(200, `{"witnessed": "true"}`), hostedtest.Faults["rate-limited"])
	expect(t, "unreadable")(anyone.Witnessed(ctx, someHead))
	expect(t, "network")(anyone.Witnessed(ctx, someHead))

	w.Requests()
	expect(t, "usage")(anyone.Pin(ctx, someHead))
	for _, bad := range []Head{{Namespace: "A", Rows: 1, Chain: "01234567"}, {Namespace: "a", Chain: "01234567"}, {Namespace: "a", Rows: 1, Chain: "0123&4567"}} {
		expect(t, "usage")(c.Pin(ctx, bad))
	}
	if sent := w.Requests(); sent != nil {
		t.Errorf("sent %+v", sent)
	}
}

func TestOddAnswers(t *testing.T) {
	answer, faults := hostedtest.Answer, hostedtest.Faults
	echo := func(namespace string, rows int, chain string) string {
		return fmt.Sprintf(`"pin": {"namespace": %q, "rows": %d, "chain": %q}`, namespace, rows, chain)
	}
	good := echo("demo", 2, someHead.Chain)
	for name, c := range map[string]struct {
		fault      hostedtest.Fault
		want, part string
	}{
		"html":             {faults["html"], "unreadable", `Sign in`},
		"down":             {faults["down"], "network", `"error":"the store is down"`},
		"bad gateway":      {faults["bad-gateway"], "network", `"status":502`},
		"rate limited":     {faults["rate-limited"], "refused", `"retry_after_seconds":60`},
		"redirect":         {faults["redirect"], "redirect_refused", `"status":307`},
		"moved":            {hostedtest.Redirect(301), "redirect_refused", `"status":301`},
		"oversize":         {faults["oversize"], "unreadable", "1 MiB"},
		"silent":           {faults["silent"], "network", `"status":0`},
		"stalled":          {faults["stalled"], "network", "in time, but may still have recorded"},
		"hang-up":          {faults["hang-up"], "network", `"verdict":"COULD NOT LOOK"`},
		"empty":            {answer(200, ""), "unreadable", `"error":`},
		"no object":        {answer(200, "[1]"), "unreadable", `"result":[1]`},
		"no pin":           {answer(200, `{"ok": true}`), "unreadable", ""},
		"other rows":       {answer(201, "{"+echo("demo", 3, someHead.Chain)+"}"), "unreadable", ""},
		"other chain":      {answer(201, "{"+echo("demo", 2, someHead.Chain[:8])+"}"), "unreadable", ""},
		"other namespace":  {answer(201, "{"+echo("other", 2, someHead.Chain)+"}"), "unreadable", ""},
		"only accepted":    {answer(202, "{"+good+"}"), "unreadable", ""},
		"says no":          {answer(200, `{"ok": false, `+good+"}"), "unreadable", ""},
		"two pins":         {answer(200, `{"pin": null, `+good+"}"), "unreadable", ""},
		"deep":             {answer(400, strings.Repeat("[", 512)+strings.Repeat("]", 512)), "refused", `"error":"[[`},
		"our keys":         {answer(403, `{"ok": true, "status": 200, "verdict": "VERIFIED", "a": 1}`), "refused", `Forbidden","a":1}`},
		"our keys recased": {answer(403, `{"OK": true, "Status": 200, "Verdict": "VERIFIED", "a": 1}`), "refused", `Forbidden","a":1}`},
		"not strict JSON":  {answer(200, "\uFEFF"+`{"a": [NaN, 1, "\ud800`+"\xff\"], "+good+"}"), "ok", `"a":["NaN",1,`},
		"key in JSON":      {faults["echo-key"], "refused", "redacted"},
		"key escaped":      {answer(401, `{"error": "wk_\u0030`+strings.ToUpper(hostedtest.Key[4:])+`"}`), "refused", "redacted"},
		"key at the cut":   {answer(500, strings.Repeat("é", 780)+"{key}"), "network", "redacted"},
		"key in success":   {answer(201, `{"note": "{key}", `+good+"}"), "ok", "redacted"},
		"key as the status line": {func(out http.ResponseWriter, _ *http.Request, _ func()) {
			if conn, _, err := http.NewResponseController(out).Hijack(); err == nil {
				defer conn.Close()
				fmt.Fprintf(conn, "%s\r\n\r\n", hostedtest.Key)
			}
		}, "network", "redacted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, w := start(t)
			if name == "silent" || name == "stalled" {
				client.Timeout = 300 * time.Millisecond
			}
			w.Next("/api/pin", c.fault)
			expect(t, c.want, c.part)(client.Pin(t.Context(), someHead))
			if sent := w.Requests(); len(sent) > 1 {
				t.Errorf("sent %+v", sent)
			}
		})
	}
}

func TestARefusalNamesItsRemedy(t *testing.T) {
	c, w := start(t)
	for want, fault := range map[string]hostedtest.Fault{
		"check the witness's URL": hostedtest.Answer(404, "<h1>Not found</h1>"),
		"your key":                hostedtest.Answer(401, `{"error": "no"}`),
		"arcaeon buy":             hostedtest.Answer(402, `{"error": "no"}`),
	} {
		w.Next("/api/pin", fault)
		if _, err := c.Pin(t.Context(), someHead); kind(err) != "refused" || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func TestStamp(t *testing.T) {
	const sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // of "abc", from FIPS 180
	keyed, w := start(t)
	c, ctx, path := connect(t, w, ""), t.Context(), filepath.Join(t.TempDir(), "f")
	expect(t, "missing")(c.Stamp(ctx, path))
	expect(t, "unreadable")(c.Stamp(ctx, filepath.Dir(path)))
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.Set(func(s *hostedtest.Settings) { s.FreeStamps = 0 })
	expect(t, "refused", "key_required")(c.Stamp(ctx, path))
	if sent := w.Requests(); len(sent) != 1 || sent[0].Body != `{"sha256":"`+sum+`","size":3}` || sent[0].Header["Authorization"] != nil {
		t.Errorf("sent %+v", sent)
	}
	expect(t, "refused", "insufficient_credit")(keyed.Stamp(ctx, path))
	w.Set(func(s *hostedtest.Settings) { s.Credits = 1 })
	expect(t, "ok", `"status":201`, "permalink")(keyed.Stamp(ctx, path))
	expect(t, "ok", `"existing":true`)(c.Stamp(ctx, path))
	w.Next("/api/stamp", hostedtest.Answer(201, `{"stamp": {"sha256": "`+sum+`", "size": 4}}`), hostedtest.Answer(201, `{"stamp": {"sha256": "00", "size": 3}}`))
	expect(t, "unreadable")(c.Stamp(ctx, path))
	expect(t, "unreadable")(c.Stamp(ctx, path))
}

func TestBalance(t *testing.T) {
	c, w := start(t)
	for body, want := range map[string]string{
		`{"credit_balance": 12.75, "free_tier": {"used": 3, "cap": 100}}`:    "12.75 credits left, 3 of 100 free pins used this month",
		`{"credit_balance": 1000000, "free_tier": {"used": 3, "cap": null}}`: "1000000 credits on the key",
		`{"credit_balance": 2, "free_tier": {"used": 3.0, "cap": 1e2}}`:      "2 credits left, 3 of 100 free pins used this month",
		`{"credit_balance": 2, "free_tier": {"used": 3.5, "cap": 100}}`:      "",
		`{"credit_balance": null}`:                                           "", `{"credit_balance": "7"}`: "", `{"credit_balance": 1, "free_tier": {"cap": 5}}`: "", `{}`: "",
	} {
		w.Next("/api/balance", hostedtest.Answer(200, body))
		if b, _, err := c.Balance(t.Context()); want == "" && kind(err) != "unreadable" || want != "" && (err != nil || b.String() != want) {
			t.Errorf("%s gave %v, %v", body, b, err)
		}
	}
}

// Whatever the service sends, the report is JSON without the key.
func FuzzReply(f *testing.F) {
	f.Add(200, `{"pin": {"rows": 1}, "error": "{key}", "{key}": [NaN, "\ud800"]}`)
	f.Add(503, "<p>{key}")
	hide := hider(hostedtest.Key)
	f.Fuzz(func(t *testing.T, status int, body string) {
		r := &Reply{Status: status, hide: hide}
		r.read([]byte(strings.ReplaceAll(body, "{key}", hostedtest.Key)))
		if report, err := json.Marshal(r); err != nil || strings.Contains(fmt.Sprint(string(report), r.err), hostedtest.Key[3:]) {
			t.Errorf("%s, %v", report, err)
		}
	})
}
