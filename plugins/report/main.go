// The report plugin writes a ledger into one offline page, which verifies it in
// the browser. "go generate" builds that page, and must come before "go build".
package main

//go:generate go run -trimpath ./internal/assemble

import (
	"fmt"
	"os"

	"github.com/arcaeon-go/arcaeon/plugins/report/internal/page"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const version = "0.11.0"

func main() {
	blank, err := page.Built()
	if err != nil {
		fmt.Fprintln(os.Stderr, `it was built without its page; run "go generate" in plugins/report, then build it again`)
		os.Exit(1)
	}
	sdk.Serve(sdk.Plugin{
		Name: "report", Version: version, Summary: "a page that verifies a ledger in a browser",
		Verbs: []sdk.Verb{reportVerb(blank)},
	})
}
