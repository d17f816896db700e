package main

import (
	"os"
	"slices"
	"testing"
)

func TestCgoPluginsNeedThisMachineAndACompiler(t *testing.T) {
	installed, err := os.Executable()
	must(t, err)
	b := builder{plugins: []string{"plain", "with-c"}, cgo: []string{"with-c"}}
	for _, c := range []struct {
		target target
		cc     string
		want   []string
	}{
		{native, installed, []string{"plain", "with-c"}},
		{native, "no-such-compiler", []string{"plain"}},
		{target{"plan9", "386"}, installed, []string{"plain"}},
	} {
		t.Setenv("CC", c.cc)
		if got := b.buildable(c.target); !slices.Equal(got, c.want) {
			t.Errorf("for %v with CC=%s: got %q, want %q", c.target, c.cc, got, c.want)
		}
	}
}
