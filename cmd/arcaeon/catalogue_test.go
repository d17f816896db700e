package main

import (
	"os"
	"path/filepath"
	"slices"
)

// pluginSources names the folder of the first-party plugins. Scripts in testdata
// do not inherit it.
const pluginSources = "TEST_PLUGIN_SOURCES"

// The test binary has no catalogue beside it. So that the docs can be run as
// they are written, "arcaeon plugin add NAME" builds a first-party plugin from
// its source.
func init() {
	sources := os.Getenv(pluginSources)
	switch {
	case filepath.Base(os.Args[0]) != "arcaeon":
		sources, _ = filepath.Abs("../../plugins")
		_ = os.Setenv(pluginSources, sources)
	case sources != "" && len(os.Args) == 4 && slices.Equal(os.Args[1:3], []string{"plugin", "add"}):
		source := filepath.Join(sources, os.Args[3])
		if _, err := os.Stat(filepath.Join(source, "go.mod")); err == nil {
			os.Args[3] = source
		}
	}
}
