// Bareparse is the baseline for the speed of vet on TypeScript and JavaScript. It
// parses each such file under a folder with tree-sitter on one core, does nothing
// with the trees, and prints the files, bytes and seconds of parsing as JSON.
package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/syntax"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: bareparse FOLDER")
		os.Exit(2)
	}
	parser := sitter.NewParser()
	var files, size int
	var spent time.Duration
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		grammar := syntax.GrammarOf(path)
		if err != nil || grammar == nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		began := time.Now()
		parser.SetLanguage(grammar.Language)
		parsed, err := parser.ParseCtx(context.Background(), nil, text)
		if err != nil {
			return err
		}
		parsed.Close()
		files, size, spent = files+1, size+len(text), spent+time.Since(began)
		return nil
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "bareparse:", err)
		os.Exit(1)
	}
	fmt.Printf(`{"files": %d, "bytes": %d, "seconds": %f}`+"\n", files, size, spent.Seconds())
}
