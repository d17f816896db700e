package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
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
			if err := generate(source); err != nil {
				log.Fatal(err)
			}
		}
	}
}

// generate makes what a plugin embeds, as "make build" does.
func generate(source string) error {
	cmd := exec.Command("go", "generate", ".")
	cmd.Dir = source
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("generating %s: %w\n%s", source, err, out)
	}
	return nil
}
