package ledger_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestPostedRowsChainAndFollowARename(t *testing.T) {
	path, row := filepath.Join(t.TempDir(), "l.jsonl"), [][]byte{[]byte("{}")}
	w := ledger.NewWriter(path)
	appendOne := func() error { _, err := w.AppendAll(row); return err }
	if err := errors.Join(w.Post(row), appendOne(), w.Post(row), os.Rename(path, path+".old"), w.Post(row), w.Sync(), w.Sync()); err != nil {
		t.Fatal(err)
	}
	for name, rows := range map[string]int64{path + ".old": 3, path: 1} {
		if r := ledger.VerifyFile(name, ledger.Options{}); r.Verdict != verdict.Verified || r.Rows != rows {
			t.Errorf("%s: %v with %d rows", name, r.Verdict, r.Rows)
		}
	}
}
