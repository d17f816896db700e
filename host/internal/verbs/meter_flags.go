package verbs

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/meter"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// meterFlags has the values given for each flag. They are checked after parsing,
// because the parser quotes what it refuses, and that may be a secret.
type meterFlags map[string][]string

func declareMeterFlags(flags *pflag.FlagSet) meterFlags {
	f := meterFlags{}
	declare := func(as func(string, string, func(string) error), name, usage string) {
		as(name, usage, func(given string) error {
			f[name] = append(f[name], given)
			return nil
		})
	}
	declare(flags.Func, "keys", "the keys file's `PATH` (default keys.json)")
	declare(flags.Func, "db", "the usage database's `PATH` (default: beside the keys file, as keys_usage.sqlite3)")
	declare(flags.Func, "plan", "keys add: the key's `PLAN` (default free)")
	declare(flags.Func, "cap", "keys add: allow `N` uses a month (default 100)")
	declare(flags.BoolFunc, "unlimited", "keys add: count uses, but allow any number")
	declare(flags.Func, "label", "keys add: `TEXT` that says whose key it is")
	declare(flags.Func, "secret-env", "check: take the secret from the variable `NAME`, not from stdin")
	declare(flags.Func, "cost", "check: count `N` uses (default 1)")
	declare(flags.BoolFunc, "peek", "check: decide, but count nothing")
	declare(flags.Func, "ledger", "check: record the grant or denial in `LEDGER`")
	declare(flags.Func, "plan-cap", "the cap of a plan's keys that have none, as `PLAN=N` or PLAN=unlimited; repeatable")
	declare(flags.Func, "month", "usage, export: the month, as `YYYY-MM` (default: this one)")
	declare(flags.Func, "fmt", "export: the `FORMAT`, json or csv (default json)")
	return f
}

func (f meterFlags) validate(subcommand string, allowed []string) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		switch values := f[name]; {
		case name != "keys" && !slices.Contains(allowed, name):
			return verb.Usagef("--%s does not go with %s", name, subcommand)
		case slices.ContainsFunc(values, meter.HoldsSecret):
			return verb.Usagef("--%s was given a secret, which does not belong there", name)
		case name != "label" && slices.Contains(values, ""):
			return verb.Usagef("--%s is empty", name)
		case name != "plan-cap" && len(slices.Compact(values)) > 1:
			return verb.Usagef("--%s was given twice", name)
		case (name == "peek" || name == "unlimited") && values[0] != "true" && values[0] != "false":
			return verb.Usagef("--%s takes no value", name)
		}
	}
	return nil
}

func (f meterFlags) text(name, usual string) string {
	if len(f[name]) == 0 {
		return usual
	}
	return f[name][0]
}

func (f meterFlags) on(name string) bool { return f.text(name, "") == "true" }

func (f meterFlags) number(name string, least, usual int64) (int64, error) {
	n, err := strconv.ParseInt(f.text(name, strconv.FormatInt(usual, 10)), 10, 64)
	if err != nil || n < least {
		return 0, verb.Usagef("--%s must be a whole number, %d or more", name, least)
	}
	return n, nil
}

func (f meterFlags) config(env *verb.Env) (meter.Config, error) {
	c := meter.Config{Keys: f.text("keys", "keys.json"), DB: f.text("db", ""), Plans: map[string]meter.Cap{}}
	for _, given := range f["plan-cap"] {
		at := strings.LastIndexByte(given, '=')
		n, err := strconv.ParseUint(given[at+1:], 10, 63)
		monthly := meter.Cap(n)
		if given[at+1:] == "unlimited" {
			monthly, err = meter.Unlimited, nil
		}
		if at < 1 || err != nil {
			return c, verb.Usagef("--plan-cap must be PLAN=N, with N a whole number, or PLAN=unlimited")
		} else if earlier, ok := c.Plans[given[:at]]; ok && earlier != monthly {
			return c, verb.Usagef("--plan-cap gives one plan two caps")
		}
		c.Plans[given[:at]] = monthly
	}
	if path := f.text("ledger", ""); path != "" {
		if _, err := ledgerFile([]string{path}); err != nil {
			return c, err
		} else if c.Owns(path) {
			return c, verb.Usagef("--ledger names the keys file, the database or one of their side files; give it a file of its own")
		}
		c.Ledger = env.NewWriter(path)
	}
	return c, nil
}
