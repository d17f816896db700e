package check

import "github.com/arcaeon-go/arcaeon/core/vet/tree"

// A bind is where a server listens. A greater one wins when a file gives several.
type bind int

const (
	unstatedBind bind = iota
	unknownBind
	loopbackBind
	openBind
)

// A hostFinder works out a listener's address from the bindings of its file.
type hostFinder struct {
	values map[string][]*tree.Node
	known  map[string]bind
}

func newHostFinder(f *tree.File) *hostFinder {
	h := &hostFinder{values: map[string][]*tree.Node{}, known: map[string]bind{}}
	f.Body.Walk(func(n *tree.Node) bool {
		name, value := binding(n)
		if n.Is(tree.Call) && nameOf(n.Kid(1)) == "--host" {
			name, value = "host", option(n, "default")
		}
		if value != nil {
			h.values[name] = append(h.values[name], value)
		}
		return true
	})
	return h
}

// bindOf judges a host argument. Without one, the file's own "host" setting counts.
func (h *hostFinder) bindOf(host *tree.Node) bind {
	if host == nil {
		return h.named("host")
	}
	return max(unknownBind, h.value(host))
}

func (h *hostFinder) named(name string) bind {
	b, ok := h.known[name]
	if ok || len(h.known) > tree.MaxDepth {
		return b
	}
	h.known[name] = unstatedBind // ends a cycle
	for _, value := range h.values[name] {
		b = max(b, unknownBind, h.value(value))
	}
	h.known[name] = b
	return b
}

// value judges an expression by the addresses in it, which finds a default too.
func (h *hostFinder) value(host *tree.Node) (b bind) {
	host.Walk(func(n *tree.Node) bool {
		switch {
		case n.Is(tree.String) && loopbackHosts.start(n.Text):
			b = max(b, loopbackBind)
		case n.Is(tree.String) && (n.Text == "0.0.0.0" || n.Text == "::" || n == host && n.Text == ""):
			b = openBind
		case n.LastName() != "":
			b = max(b, h.named(n.Text))
			return false
		}
		return true
	})
	return b
}
