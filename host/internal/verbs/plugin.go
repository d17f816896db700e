package verbs

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/plugins"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var pluginVerb = verb.Verb{
	Name: "plugin", Family: verb.Tools, Summary: "add, list, remove or write plugins",
	Usage: []string{
		"add NAME|PATH|GIT-URL|ARCHIVE... [--sha256 HEX]", "list [--json]", "info NAME [--json]", "remove NAME...", "new NAME",
	},
	Help: `Plugins add verbs. "add" takes a first-party NAME, which works offline; a PATH
to Go source, a built plugin or an archive; a git URL, with #TAG if need be; or
the https URL of an archive. Adding again upgrades. "new" writes the source of a
working plugin. The NAME "ts" means vet-ts, and "add all" adds mcp, sign and
vet-ts. The name of an old Python package, such as arcaeon-ledger, adds a shim
with its commands.

A plugin is not sandboxed: it can do all that you can. Add only what you trust.`,
	Examples: []string{"arcaeon plugin add mcp", "arcaeon plugin new hello && arcaeon plugin add ./hello"},
	Complete: completePlugin,
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return pluginCommand{
			sha256: textFlag(flags, "sha256", "the `HEX` hash that an archive must have; required for a URL"),
			json:   flags.Bool("json", false, "print JSON"),
		}.run
	},
}

func completePlugin(args []string) (words []string, files bool) {
	switch {
	case len(args) == 0:
		return []string{"add", "list", "info", "remove", "new"}, false
	case args[0] == "add":
		return append(plugins.Names(plugins.Catalogue()), "all"), true
	case args[0] == "info" || args[0] == "remove":
		installed, _ := plugins.Installed()
		return plugins.Names(installed), false
	}
	return nil, false
}

type pluginCommand struct {
	sha256 *string
	json   *bool
}

func (c pluginCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		return verb.Outcome{}, verb.Usagef("say what to do")
	}
	action, names := args[0], args[1:]
	var err error
	switch {
	case *c.sha256 != "" && (action != "add" || len(names) != 1):
		err = verb.Usagef("--sha256 goes with add, and one archive")
	case *c.json && action != "list" && action != "info":
		err = verb.Usagef("--json goes with list or info")
	case action == "add" && len(names) > 0:
		err = c.add(env, names)
	case action == "list" && len(names) == 0:
		err = c.list(env)
	case action == "info" && len(names) == 1:
		err = c.info(env, names[0])
	case action == "remove" && len(names) > 0:
		err = removePlugins(env, names)
	case action == "new" && len(names) == 1:
		err = newPlugin(env, names[0])
	default:
		err = verb.Usagef("%q is none of the forms below", strings.Join(args, " "))
	}
	return verb.Done, err
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

func verbNames(env *verb.Env, p *plugins.Plugin) string {
	var names []string
	for _, v := range p.Verbs {
		if !env.Unlisted(v.Name) {
			names = append(names, v.Name)
		}
	}
	return listed(names)
}

func serviceNames(p *plugins.Plugin) string {
	var names []string
	for _, s := range p.Services {
		names = append(names, s.Name)
	}
	return listed(names)
}

func (c pluginCommand) list(env *verb.Env) error {
	installed, err := plugins.Installed()
	if err != nil {
		return err
	}
	usable := []*plugins.Plugin{}
	for _, p := range installed {
		if p.Err == nil {
			usable = append(usable, p)
			continue
		}
		env.Notef("%v", p.Check())
		err = errors.New("not every plugin could be read")
	}
	if *c.json {
		return errors.Join(err, env.PrintJSON(map[string]any{"plugins": usable}))
	}
	table := tabwriter.NewWriter(env.Stdout, 0, 0, 2, ' ', 0)
	for i, p := range usable {
		if i == 0 {
			fmt.Fprintln(table, "NAME\tVERSION\tVERBS")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, p.Version, verbNames(env, p))
	}
	_ = table.Flush()
	if len(installed) == 0 {
		env.Notef("no plugins are installed")
	}
	for _, p := range plugins.Catalogue() {
		if have := plugins.Named(installed, p.Name); have == nil && !p.IsShim() || have != nil && have.SHA256 != p.SHA256 {
			env.Notef("available: arcaeon plugin add %s (%s)", p.Name, p.Version)
		}
	}
	return err
}

// installedPlugin returns the plugin that the user named.
func installedPlugin(name string) (*plugins.Plugin, error) {
	installed, err := plugins.Installed()
	p := plugins.Named(installed, plugins.Meant(name, installed))
	if err == nil && p == nil {
		err = verb.BadInput(fmt.Errorf("no plugin %q is installed; installed: %s", name, listed(plugins.Names(installed))))
	}
	return p, err
}

func (c pluginCommand) info(env *verb.Env, name string) error {
	p, err := installedPlugin(name)
	if err != nil {
		return err
	}
	if p.Err != nil {
		return p.Check()
	}
	if *c.json {
		return errors.Join(env.PrintJSON(p), p.Check())
	}
	for _, row := range [][2]string{
		{"name", p.Name}, {"version", p.Version}, {"summary", p.Summary}, {"protocol", fmt.Sprint(p.Protocol)},
		{"verbs", verbNames(env, p)}, {"services", serviceNames(p)}, {"secrets", listed(p.Secrets)},
		{"commands", strings.Join(p.CommandNames(), ", ")}, {"requires", strings.Join(p.Requires, ", ")},
		{"executable", quote.Visible(p.Path())}, {"sha256", p.SHA256},
	} {
		if row[1] != "" {
			fmt.Fprintf(env.Stdout, "%-11s %s\n", row[0], row[1])
		}
	}
	return p.Check()
}

func removePlugins(env *verb.Env, names []string) error {
	for _, name := range names {
		p, err := installedPlugin(name)
		if err == nil {
			err = plugins.Remove(p)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(env.Stdout, "removed %s\n", p.Name)
		if len(p.Requires) > 0 {
			env.Notef("the plugins that came with it stay; to remove them too, run: arcaeon plugin remove %s", strings.Join(p.Requires, " "))
		}
	}
	return nil
}

func newPlugin(env *verb.Env, folder string) error {
	folder = filepath.Clean(folder)
	name := filepath.Base(folder)
	if env.Reserved("", name) {
		return verb.BadInput(fmt.Errorf("the verb %q is arcaeon's own; choose another name", name))
	}
	if err := plugins.New(folder); err != nil {
		return err
	}
	if folder == name {
		folder = "./" + name
	}
	fmt.Fprintln(env.Stdout, quote.Visible(folder))
	env.Notef("edit %s/main.go, then run: arcaeon plugin add %s && arcaeon %s", folder, folder, name)
	return nil
}
