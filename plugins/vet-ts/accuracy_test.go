//go:build cgo

package main

import (
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
	"github.com/arcaeon-go/arcaeon/core/vet/vettest"
	"github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/lower"
)

func TestAccuracy(t *testing.T) {
	vettest.Run(t, "testdata/cases/*.txtar", vet.Options{LowerJS: func(sources []tree.Source) (files []*tree.File, _ error) {
		for _, source := range sources {
			files = append(files, lower.File(source))
		}
		return files, nil
	}})
}
