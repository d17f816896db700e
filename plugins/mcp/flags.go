package main

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// parseRaw reads the arguments that a built-in verb hands over unparsed. If they
// ask for help, it prints that, under the name by which users know the verb.
func parseRaw(c *sdk.Call, flags *pflag.FlagSet, usage, help string) (helped bool, err error) {
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	flags.Bool("legacy-exit", false, "use the exit codes of the old packages") // the host sees to it
	wanted := flags.BoolP("help", "h", false, "show this help")
	if err := flags.Parse(c.Args); err != nil {
		return false, sdk.Usagef("%v", err)
	}
	if *wanted {
		_, err = fmt.Fprintf(c.Stdout, "usage: arcaeon %s\n\n%s\n\nFlags:\n%s", usage, help, flags.FlagUsagesWrapped(80))
	}
	return *wanted, err
}
