package vet_test

import (
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet"
	"github.com/arcaeon-go/arcaeon/core/vet/vettest"
)

func TestAccuracy(t *testing.T) { vettest.Run(t, "testdata/python/*.txtar", vet.Options{}) }
