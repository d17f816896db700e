package host

import (
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func indexOf(table []verb.Verb, name string) int {
	return slices.IndexFunc(table, func(v verb.Verb) bool { return v.Name == name })
}

// allVerbs returns the built-in verbs and those of plugins, in the order of help.
func (h *host) allVerbs() []verb.Verb {
	if h.all == nil {
		tools := slices.IndexFunc(h.builtIn, func(v verb.Verb) bool { return v.Family == verb.Tools })
		h.all = slices.Concat(h.builtIn[:tools], h.pluginVerbs(), h.builtIn[tools:])
	}
	return h.all
}

// listedVerbs returns the verbs that help and completion offer.
func (h *host) listedVerbs() []verb.Verb {
	return slices.DeleteFunc(slices.Clone(h.allVerbs()), func(v verb.Verb) bool { return v.Hidden })
}

// find reads no manifest for a built-in verb, so plugins cannot slow or break one.
func (h *host) find(name string) (verb.Verb, error) {
	if i := indexOf(h.builtIn, name); i >= 0 {
		return h.builtIn[i], nil
	}
	all := h.allVerbs()
	if i := indexOf(all, name); i >= 0 {
		return all[i], nil
	}
	message := fmt.Sprintf("unknown verb %+q", name)
	if similar := h.root(h.listedVerbs()...).SuggestionsFor(name); len(similar) > 0 && name != "" {
		message += fmt.Sprintf("; did you mean %q?", similar[0])
	}
	return verb.Verb{}, &verb.UsageError{Message: message}
}
