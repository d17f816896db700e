package hostside

import (
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// BindFlags declares a verb's flags. Parsing them fills the map that it
// returns, which is then the value for [sdk.Call.Flags].
func BindFlags(set *pflag.FlagSet, flags []sdk.Flag) map[string][]string {
	given := map[string][]string{}
	for _, f := range flags {
		// pflag would take a back-quoted word for the name of the value.
		declared := set.VarPF(flagValue{f, given}, f.Name, f.Short, strings.ReplaceAll(f.Usage, "`", "'"))
		if f.Value == "" {
			declared.NoOptDefVal = "true"
		}
	}
	return given
}

type flagValue struct {
	sdk.Flag
	given map[string][]string
}

func (f flagValue) String() string { return "" }

func (f flagValue) Type() string {
	if f.Value == "" {
		return "bool"
	}
	return f.Value
}

func (f flagValue) Set(value string) error {
	if f.Value != "" {
		f.given[f.Name] = append(f.given[f.Name], value)
		return nil
	}
	on, err := strconv.ParseBool(value)
	if delete(f.given, f.Name); on {
		f.given[f.Name] = []string{"true"}
	}
	return err
}
