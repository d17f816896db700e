package cite

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/core/receipt/cite/citetest"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func start(t *testing.T) (*citetest.Service, *Client) {
	t.Helper()
	service := citetest.Start()
	t.Cleanup(service.Close)
	client, err := NewClient(service.URL, citetest.Token)
	if err != nil {
		t.Fatal(err)
	}
	return service, client
}

func TestEveryCitationIsCheckedOnceAtItsSpan(t *testing.T) {
	service, client := start(t)
	for seed, padding := range []int{2, 60, 400} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var text strings.Builder
		const count = 700
		for i := range count {
			gap := []string{" ", "\n", "\r\n\r\n", "\t "}[random.IntN(4)]
			fmt.Fprintf(&text, "%s%s%d%s%s %d.", gap, strings.Repeat("𝔞é ", random.IntN(padding)), i+1, gap, []string{"U.S.", "F.3d"}[i%2], i+1000)
		}
		d := document(t, "a.txt", text.String())
		r, err := client.LookUp(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		if r.Counts() != (verdict.Counts{Verified: count}) || r.Requests != len(service.Texts()) || r.Requests < 3 {
			t.Fatalf("seed %d: %+v in %d requests", seed, r.Counts(), r.Requests)
		}
		for i, c := range r.Checks {
			if string(d.text[c.Span[0]:c.Span[1]]) != c.Citation || !strings.HasPrefix(c.Citation, fmt.Sprint(i+1, " ")) {
				t.Fatalf("seed %d: check %d is %+v", seed, i, c)
			}
		}
	}
}

func oneItem(status int, more string) string {
	return fmt.Sprintf(`[{"citation": "1 U.S. 2", "start_index": 0, "end_index": 8, "status": %d%s}]`, status, more)
}

func TestStatuses(t *testing.T) {
	service, client := start(t)
	for status, want := range map[int]string{
		200: "found VERIFIED", 300: "ambiguous VERIFIED", 404: "not_found BROKEN", 400: "invalid_reporter BROKEN",
		429: "not_checked_rate_limit COULD NOT LOOK", 500: "unknown_status_500 COULD NOT LOOK",
	} {
		service.Next(citetest.Answer(200, oneItem(status, "")))
		r, err := client.LookUp(t.Context(), document(t, "a.txt", "1 U.S. 2"))
		if err != nil || fmt.Sprint(r.Checks[0].Status, " ", r.Verdict()) != want {
			t.Errorf("%d: %+v, %v", status, r, err)
		}
	}
}

func TestTheRateLimitIsWaitedForWithinABound(t *testing.T) {
	service, client := start(t)
	var waits []time.Duration
	client.Progress = func(_, _ int, wait time.Duration) { waits = append(waits, wait) }
	d := document(t, "a.txt", strings.Repeat("1 U.S. 2; ", 250)+"2020 WL 3, and 4 Fak. 5")
	later := citetest.Answer(429, `{"wait_util": "2999-01-01T00:00:00.5-07:00"}`)

	service.Next(citetest.Answer(429, `{"wait_until": "2001-01-01T00:00:00"}`), nil, later)
	r, err := client.LookUp(t.Context(), d)
	if err != nil || r.Counts() != (verdict.Counts{Verified: 250, CouldNotLook: 2}) || fmt.Sprint(waits) != "[0s 1s 0s 0s]" {
		t.Fatalf("%+v after %v, %v", r, waits, err)
	}
	service.Next(later)
	if _, err := client.LookUp(t.Context(), d); err == nil || !strings.Contains(err.Error(), "rate limit") {
		t.Error(err)
	}
}

func TestFailuresAreErrorsWithoutTheToken(t *testing.T) {
	service, client := start(t)
	elsewhere, _ := start(t)
	d := document(t, "a.txt", "1 U.S. 2")
	for want, answer := range map[string]http.HandlerFunc{
		"redirect":          http.RedirectHandler(elsewhere.URL+"/"+citetest.Token, http.StatusTemporaryRedirect).ServeHTTP,
		"refused the token": citetest.Answer(401, citetest.Token),
		"HTTP 502":          citetest.Answer(502, citetest.Token),
		"JSON array":        citetest.Answer(200, "null"),
		"no status":         citetest.Answer(200, `[{"citation": "1 U.S. 2", "end_index": 8}]`),
		"does not fit":      citetest.Answer(200, `[{"citation": "`+citetest.Token+`", "end_index": 9, "status": 200}]`),
		"check the network": func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintln(conn, citetest.Token)
			_ = conn.Close()
		},
	} {
		service.Next(answer)
		if _, err := client.LookUp(t.Context(), d); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), citetest.Token) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(elsewhere.Texts()) > 0 {
		t.Error("a redirect was followed")
	}
	echo := `, "error_message": "T", "normalized_citations": ["T"], "clusters": [{"case_name": "T", "absolute_url": "/T"}]`
	service.Next(citetest.Answer(200, oneItem(200, strings.ReplaceAll(echo, "T", `\u0035`+citetest.Token[1:]))))
	r, err := client.LookUp(t.Context(), d)
	if err != nil || strings.Count(fmt.Sprint(r.Body()), "<redacted>") != 4 {
		t.Errorf("%+v, %v", r, err)
	}
	if _, err := NewClient("http://service.example/", citetest.Token); err == nil {
		t.Error("plain HTTP is accepted off loopback")
	}
}

func TestAFixtureMustFit(t *testing.T) {
	for text, fits := range map[string]bool{"1 U.S. 2": true, "\n1 U.S.\n2": true, "1 U.S. 3": false, "See 1 U.S. 2": false, "none": false, "1 U.S. 23": false} {
		r, err := Replay(document(t, "a.txt", text), []byte(oneItem(200, "")))
		if (err == nil) != fits || fits && r.Verdict() != verdict.Verified {
			t.Errorf("%q: %+v, %v", text, r, err)
		}
	}
}
