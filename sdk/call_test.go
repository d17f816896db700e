package sdk_test

import (
	"fmt"
	"testing"

	"github.com/arcaeon-go/arcaeon/sdk"
)

func TestCheckFlags(t *testing.T) {
	for want, flags := range map[string]map[string][]string{
		"<nil>":                     {"key": {"k"}, "strict": {"true"}},
		"give --key and its value":  {"pins": {"p"}},
		"give --pins and its value": {"key": {"k"}, "pins": {""}},
		"give --key only once":      {"key": {"a", "b"}},
	} {
		if got := fmt.Sprint((&sdk.Call{Flags: flags}).CheckFlags("key")); got != want {
			t.Errorf("%v: got %s, want %s", flags, got, want)
		}
	}
}
