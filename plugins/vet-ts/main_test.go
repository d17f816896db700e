package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func TestABatchIsAnsweredInOrder(t *testing.T) {
	var sources []tree.Source
	for i := range 50 {
		text := fmt.Sprintf("f(%d)%s", i, strings.Repeat(" ", i%7))
		sources = append(sources, tree.Source{Path: fmt.Sprint(i, ".ts"), Text: []byte(text)})
	}
	reply, err := lowerBatch(t.Context(), nil, tree.EncodeSources(sources))
	if err != nil {
		t.Fatal(err)
	}
	files, err := tree.DecodeFiles(reply)
	if err != nil || len(files) != len(sources) {
		t.Fatalf("got %d files, %v", len(files), err)
	}
	for i, f := range files {
		if f.Path != sources[i].Path || f.Language != tree.JavaScript || f.Body.String() != fmt.Sprintf("(Block (Call f %d))", i) {
			t.Errorf("file %d is %+v", i, f)
		}
	}
	if _, err := lowerBatch(t.Context(), nil, []byte("{}")); err == nil {
		t.Error("a request of another form was accepted")
	}
}
