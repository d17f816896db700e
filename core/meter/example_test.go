package meter_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/meter"
)

func ExampleMeter_Middleware() {
	folder, _ := os.MkdirTemp("", "meter")
	defer func() { _ = os.RemoveAll(folder) }()
	keys := filepath.Join(folder, "keys.json")
	_, secret, err := meter.AddKey(keys, "trial", 2, "")
	if err != nil {
		log.Print(err)
		return
	}

	m := meter.New(meter.Config{Keys: keys})
	defer m.Close()
	handler := m.Middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		grant, _ := meter.FromContext(r.Context())
		fmt.Println("use", grant.Used, "of", grant.Cap)
	}))

	for range 3 {
		r, w := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+secret)
		handler.ServeHTTP(w, r)
		fmt.Println(w.Code)
	}
	// Output:
	// use 1 of 2
	// 200
	// use 2 of 2
	// 200
	// 429
}
