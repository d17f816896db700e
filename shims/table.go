package main

// A shim stands for one of the old Python packages.
type shim struct {
	name, version string
	// commands are the programs that the package had.
	commands []command
	// verb is what replaces a package that had none.
	verb     string
	requires []string
}

// A command is an old program. The first of its routes that fits applies.
type command struct {
	name   string
	routes []route
}

// A route is one form of an old command.
type route struct {
	// word is the first argument that picks the route, which is then dropped. If it
	// is empty, any arguments do.
	word string
	to   string // the verb, and any words of its own
	// legacy asks for the old exit codes.
	legacy bool
	// helpOnly drops all arguments but -h and --help.
	helpOnly bool
}

var table = []shim{
	{name: "arcaeon-ledger", version: "0.8.1", commands: []command{{"arcaeon-ledger", []route{
		{word: "verify", to: "verify", legacy: true},
		{word: "append", to: "log", legacy: true},
		{word: "reconcile", to: "reconcile", legacy: true},
		{word: "--version", to: "version", helpOnly: true},
	}}}},
	{name: "arcaeon-adapter", version: "0.2.1", commands: []command{
		{"arcaeon-adapter", []route{{to: "proxy"}}},
		{"arcaeon-adapter-selftest", []route{{to: "selftest adapter", helpOnly: true}}},
	}},
	{name: "arcaeon-receipt", version: "0.2.1", commands: []command{{"arcaeon-receipt", []route{{to: "receipt", legacy: true}}}}},
	{name: "arcaeon-audit", version: "0.1.9", commands: []command{{"arcaeon-audit", []route{{to: "audit", legacy: true}}}}},
	{name: "arcaeon-mcp-vet", version: "0.0.18", commands: []command{{"mcp-vet", []route{{to: "vet", legacy: true}}}}},
	{name: "arcaeon-once", version: "0.2.4", commands: []command{{"arcaeon-once", []route{{to: "once", legacy: true}}}}},
	{name: "arcaeon-baseline", version: "0.1.10", commands: []command{{"arcaeon-baseline", []route{{to: "baseline"}}}}},
	{name: "arcaeon-meter", version: "0.1.8", commands: []command{{"arcaeon-meter", []route{{to: "meter"}}}}},
	{name: "arcaeon-compact", version: "0.1.6", verb: "compact"},
	{name: "arcaeon-dedup", version: "0.1.6", verb: "dedup"},
	{name: "arcaeon-distill", version: "0.1.8", verb: "distill"},
	{name: "arcaeon-continuity", version: "0.2.5", verb: "continuity"},
	{name: "arcaeon-all", version: "0.2.3", requires: []string{"mcp", "sign", "vet-ts"}},
}
