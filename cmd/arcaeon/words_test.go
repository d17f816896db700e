package main

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestWordsAreExplainedInTwoSentences(t *testing.T) {
	page, err := os.ReadFile("../../docs/WORDS.md")
	if err != nil {
		t.Fatal(err)
	}
	for v := verdict.CouldNotLook; v <= verdict.NoGradeableFiles; v++ {
		if !regexp.MustCompile(fmt.Sprintf("\\| `%v` \\| %d \\| [^.]+\\. [^.]+\\. \\|", v, v.ExitCode())).Match(page) {
			t.Errorf("no row gives %v with exit %d", v, v.ExitCode())
		}
	}
}
