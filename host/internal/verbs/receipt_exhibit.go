package verbs

import (
	"io"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var receiptExhibit = receiptCommand{
	name: "exhibit", usage: []string{"FILE"},
	help:  `"exhibit" prints a receipt for people, unless its body was altered.`,
	setup: func(*pflag.FlagSet, *receiptFlags) verb.Run { return printExhibit },
}

func printExhibit(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) != 1 {
		return verb.Outcome{}, verb.Usagef("give one receipt FILE")
	}
	exhibit, err := receipt.ExhibitFile(args[0])
	if err != nil {
		return verb.Outcome{}, err
	}
	_, err = io.WriteString(env.Stdout, exhibit)
	return verb.Done, err
}
