package host

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("secret") }

func TestPanicWhileFollowingRevealsNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "l.jsonl")
	if _, err := ledger.NewWriter(path).AppendJSON([]byte("{}")); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	exit := Main([]string{"show", path, "--follow"}, nil, panickingWriter{}, &stderr)
	if got := stderr.String(); exit != 3 || !strings.HasSuffix(got, "[internal_error]\n") || strings.Contains(got, "secret") {
		t.Errorf("exit %d, stderr %q", exit, got)
	}
}
