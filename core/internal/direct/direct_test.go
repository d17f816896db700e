package direct

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestCheckURL(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://service.example/path/": true, "http://127.0.0.1:1": true, "http://[::1]/": true, "http://localhost": true,
		"http://service.example": false, "http://127.0.0.1.example": false, "https://me:secret@service.example": false,
		"https://service.example/?secret": false, "ftp://service.example": false, "service.example": false, "": false,
	} {
		if err := CheckURL(address); (err == nil) != ok || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", address, err)
		}
	}
}

func TestLoopbackStaysHere(t *testing.T) {
	if stayHere("tcp", "192.0.2.1:80", nil) == nil || stayHere("tcp", "[::1]:80", nil) != nil {
		t.Error("the check of the resolved address is wrong")
	}
	for host, proxied := range map[string]bool{"LOCALHOST": false, "::1": false, "service.example": true} {
		if transport := (Client{}).transport(host); (transport.Proxy != nil) != proxied || (transport.DialContext == nil) != proxied {
			t.Errorf("%s is wrongly routed", host)
		}
	}
}

func TestHider(t *testing.T) {
	for _, c := range [][3]string{
		{"k", "ok, Bearer k", "ok, Bearer " + Hidden},
		{"abc=", "Token abc= refused", "Token " + Hidden + " refused"},
		{"wk_1234/abcd", "1234/ABCD wk_1234%2Fabcd", Hidden + " " + Hidden},
		{"", "text", "text"},
	} {
		if got := Hider(c[0], "wk_")(c[1]); got != c[2] {
			t.Errorf("%q: %q", c[0], got)
		}
	}
}

func TestASilentServiceTimesOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if _, err := (Client{Timeout: 20 * time.Millisecond, Limit: 1}).Do(request); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Error(err)
	}
}
