package flow

import (
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// A Result is what [Analyse] learnt.
type Result struct {
	// Findings has one for each sink and check, in no fixed order.
	Findings []finding.Finding
	Handlers []Handler
	// Reached has each function that a handler can call, handlers included, once.
	Reached []Reach
	// Descriptions has the text that tools and their parameters show to a model.
	Descriptions []Description
	// Unfinished says which limits stopped the analysis, if any did.
	Unfinished []string
}

// A Handler is a function that a client can call.
type Handler struct {
	Name string // the tool's if that is known, else the function's
	File *tree.File
	Line int // where it is registered
	Func *tree.Node
}

// A Reach is a function, and the first handler that was found to call it.
type Reach struct {
	File    *tree.File
	Func    *tree.Node
	Handler *Handler
}

// A Description is text for a model. Parts that are not known are left out.
type Description struct {
	File *tree.File
	Line int
	Text string
}
