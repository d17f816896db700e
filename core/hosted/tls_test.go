package hosted

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
)

func TestHTTPS(t *testing.T) {
	_, w := start(t)
	behind, err := url.Parse(w.URL)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(behind))
	front.Config.ErrorLog = log.New(io.Discard, "", 0) // of the refused handshakes
	front.StartTLS()
	t.Cleanup(front.Close)
	client := func(base string, trusting bool) *Client {
		c, err := New(base, hostedtest.Key)
		if err != nil {
			t.Fatal(err)
		}
		if trusting {
			c.tls = front.Client().Transport.(*http.Transport).TLSClientConfig
		}
		return c
	}

	ctx, trusting := t.Context(), client(front.URL, true)
	expect(t, "ok", `"status":201,"endpoint":"https://`)(trusting.Pin(ctx, someHead))
	w.Next("/api/pin", func(out http.ResponseWriter, r *http.Request, _ func()) {
		http.Redirect(out, r, w.URL+"/api/pin", http.StatusPermanentRedirect) // down to plain HTTP
	})
	expect(t, "redirect_refused")(trusting.Pin(ctx, someHead))
	if sent := w.Requests(); len(sent) != 2 || sent[0].Header.Get("Authorization") != "Bearer "+hostedtest.Key {
		t.Errorf("sent %+v", sent)
	}

	unknownIssuer := client(front.URL, false)
	otherName := client(strings.Replace(front.URL, "127.0.0.1", "localhost", 1), true)
	noTLS := client(strings.Replace(w.URL, "http:", "https:", 1), true)
	expect(t, "network", `"status":0`, "certificate is not trusted")(unknownIssuer.Pin(ctx, someHead))
	expect(t, "network", `"status":0`, "certificate is not trusted")(otherName.Pin(ctx, someHead))
	expect(t, "network", `"status":0`)(noTLS.Pin(ctx, someHead))
	if sent := w.Requests(); sent != nil {
		t.Errorf("sent %+v", sent)
	}
}
