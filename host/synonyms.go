package host

import (
	"slices"

	"github.com/spf13/pflag"
)

// synonyms are the names that one idea has in different verbs. The Python release
// fixed several, so instead of agreeing on one, every verb takes them all.
var synonyms = [][]string{{"out", "output"}, {"ns", "namespace"}, {"witness", "pins", "pin"}, {"format", "fmt"}}

// allowSynonyms lets each declared flag go by its other names, unless they are declared too.
func allowSynonyms(flags *pflag.FlagSet) {
	meant := map[string]string{}
	for _, names := range synonyms {
		declared := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return flags.Lookup(name) == nil })
		for _, name := range names {
			if len(declared) == 1 {
				meant[name] = declared[0]
			}
		}
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if declared, ok := meant[name]; ok {
			name = declared
		}
		return pflag.NormalizedName(name)
	})
}
