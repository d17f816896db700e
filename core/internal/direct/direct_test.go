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

func TestASilentServiceTimesOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if _, err := Do(request, 20*time.Millisecond, 1); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Error(err)
	}
}
