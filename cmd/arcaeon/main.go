// Arcaeon keeps a record of what an AI agent did that the agent cannot quietly
// rewrite, and that anyone can check. Run "arcaeon help" for its verbs.
package main

import (
	"os"

	"github.com/arcaeon-go/arcaeon/host"
)

func main() { os.Exit(host.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
