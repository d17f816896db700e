package plugins

import (
	"os"
	"path/filepath"
	"strings"
)

// Catalogue returns the first-party plugins that were shipped with this host.
func Catalogue() []*Plugin {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil
	}
	for _, near := range []string{".", "../libexec"} {
		folder := filepath.Join(filepath.Dir(self), near, "arcaeon-catalogue")
		all, _ := readAll(folder)
		if all = append(all, readShims(filepath.Join(folder, shimsFolder))...); len(all) > 0 {
			return all
		}
	}
	return nil
}

// shimsFolder holds one executable, and a manifest for each old package.
const shimsFolder = "shims"

func readShims(folder string) (shims []*Plugin) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			p := readManifest(filepath.Join(folder, entry.Name()))
			p.Name, shims = name, append(shims, p)
		}
	}
	return shims
}

// IsShim reports whether a plugin of the catalogue stands for an old package.
func (p *Plugin) IsShim() bool { return filepath.Base(p.Folder) == shimsFolder }
