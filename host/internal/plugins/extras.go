package plugins

import (
	"slices"
	"strings"
)

// The front end of vet for TypeScript, and the name of the extra that it stands for.
const (
	vetTS   = "vet-ts"
	extraTS = "ts"
)

// Meant returns the plugin that a user means by name: "ts" is vet-ts, unless one
// of have is really called that.
func Meant(name string, have []*Plugin) string {
	if name == extraTS && Named(have, name) == nil {
		return vetTS
	}
	return name
}

// Expand spells out "ts" and "all" among the sources to add, and drops repeats.
func Expand(sources []string) (expanded []string) {
	for _, source := range sources {
		meant := []string{Meant(source, nil)}
		if source == "all" {
			meant = []string{"mcp", "sign", vetTS} // last, the one that a catalogue may lack
		}
		for _, name := range meant {
			if !slices.Contains(expanded, name) {
				expanded = append(expanded, name)
			}
		}
	}
	return expanded
}

// Extras returns the names of plugins as extras. The old packages' names are none.
func Extras(all []*Plugin) []string {
	names := slices.DeleteFunc(Names(all), func(name string) bool { return strings.HasPrefix(name, "arcaeon-") })
	if i := slices.Index(names, vetTS); i >= 0 {
		names[i] = extraTS
	}
	return names
}

const howToBuildVetTS = `this installation's catalogue has no vet-ts, which needs a C compiler to build; with gcc or clang ` +
	`installed, run "make install" in a clone of arcaeon, or there: arcaeon plugin add ./plugins/vet-ts`
