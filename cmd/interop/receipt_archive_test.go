//go:build interop

package interop

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// An archive made while its ledger is being written verifies after a real unzip.
func TestArchiveOfABusyLedgerVerifiesUnzipped(t *testing.T) {
	need(t, "unzip", "python3")
	folder := t.TempDir()
	at := func(names ...string) string { return filepath.Join(folder, filepath.Join(names...)) }
	for name, text := range map[string]string{"b.json": `{"score": 70}`, "r.csv": "trainee,ballot_path\nAnn,b.json\n甲,b.json\n"} {
		if err := os.WriteFile(at(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	book := at("c", "año.jsonl")
	arcaeon(t, "receipt", "ballot", "--roster", at("r.csv"), "--scenario", "drill", "--out-dir", at("c"), "--ledger", book).succeeded(t)

	var (
		writer sync.WaitGroup
		done   atomic.Bool
	)
	defer writer.Wait()
	defer done.Store(true)
	writer.Go(func() {
		for !done.Load() {
			if r := arcaeon(t, "receipt", "ballot", at("b.json"), "--trainee", "Bo", "--scenario", "drill", "--ledger", book, "--out", at("bo.json"), "--force"); r.code != 0 {
				t.Error(r)
				return
			}
		}
	})
	for i := range 5 {
		zip, out := at(fmt.Sprint(i, ".zip")), at(fmt.Sprint(i))
		arcaeon(t, "receipt", "archive", []string{at("c"), book}[i/3], "--out", zip).succeeded(t)
		if i%2 == 0 {
			run(command(t, "env", "LC_ALL=C.UTF-8", "unzip", "-q", zip, "-d", out), "").succeeded(t)
		} else {
			run(command(t, "python3", "-I", "-m", "zipfile", "-e", zip, out), "").succeeded(t)
		}
		wantManifestHolds(t, out, 8)
		// The command that the archive itself gives.
		check := command(t, "sh", "-c", `PATH="$0:$PATH"; grep '^  arcaeon ' README.txt | sh`, filepath.Dir(binary))
		check.Dir = out
		if got := run(check, "").succeeded(t); !strings.Contains(got, "2 VERIFIED") {
			t.Error(got)
		}
		copied := filepath.Join(out, "cohort", "año.jsonl")
		arcaeon(t, "verify", copied, "--witness", copied+".witness.jsonl", "--ns", "ballot").succeeded(t)
	}
}

func wantManifestHolds(t *testing.T, folder string, files int) {
	t.Helper()
	var manifest struct {
		Files []struct {
			Path, SHA256 string
			Bytes        int
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, "MANIFEST.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil || len(manifest.Files) != files {
		t.Fatalf("%v: %s", err, text)
	}
	for _, file := range manifest.Files {
		data, err := os.ReadFile(filepath.Join(folder, file.Path))
		if err != nil || len(data) != file.Bytes || fmt.Sprintf("%x", sha256.Sum256(data)) != file.SHA256 {
			t.Errorf("%s is not as the manifest says: %v", file.Path, err)
		}
	}
}
