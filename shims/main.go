// The shims are the names of the old Python packages, as plugins. They share this
// one program, and differ only in their manifests, which --manifests prints.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"

	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

func (s shim) plugin() sdk.Plugin {
	p := sdk.Plugin{Name: s.name, Version: s.version, Summary: "a shim for the Python package; " + ending, Requires: s.requires}
	for _, c := range s.commands {
		p.Verbs, p.Commands = append(p.Verbs, c.asVerb()), append(p.Commands, c.asProgram())
	}
	if s.verb != "" {
		p.Verbs = append(p.Verbs, command{s.name, []route{{to: s.verb}}}.asVerb())
	}
	return p
}

func main() {
	all := sdk.Plugin{Name: "shims", Version: version, Summary: "every command of the old Python packages"}
	var manifests []sdk.Manifest
	for _, s := range table {
		p := s.plugin()
		all.Verbs, all.Commands = append(all.Verbs, p.Verbs...), append(all.Commands, p.Commands...)
		manifests = append(manifests, sdk.Manifest{Plugin: p, Protocol: sdk.Protocol})
	}
	if !slices.Equal(os.Args[1:], []string{"--manifests"}) {
		sdk.Serve(all)
	} else if err := json.NewEncoder(os.Stdout).Encode(manifests); err != nil {
		log.Fatal(err)
	}
}
