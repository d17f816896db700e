package verbs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/plugins"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (c pluginCommand) add(env *verb.Env, sources []string) error {
	installer := plugins.Installer{Reserved: env.Reserved, SHA256: *c.sha256, Stderr: env.Stderr}
	var commands []string
	var bin string
	defer func() { explainPath(env, bin, commands) }()

	if slices.Contains(sources, "all") && !slices.Contains(sources, "report") {
		defer env.Notef(`"all" is the Python release's extras; for the page that verifies itself, run: arcaeon plugin add report`)
	}
	sources = plugins.Expand(sources)
	for i := 0; i < len(sources); i++ {
		added, replaced, err := installer.Add(sources[i])
		if err != nil {
			return err
		}
		printAdded(env, added, replaced)
		sources, installer.SHA256 = plugins.Expand(append(sources, lacking(added.Requires)...)), ""
		commands, bin = append(commands, added.CommandNames()...), added.Bin()
	}
	return nil
}

// lacking drops the plugins that are installed and usable: they may be the user's own builds.
func lacking(required []string) []string {
	installed, _ := plugins.Installed() // if they cannot be listed, adding one says so
	return slices.DeleteFunc(plugins.Expand(required), func(name string) bool {
		p := plugins.Named(installed, name)
		return p != nil && p.Check() == nil
	})
}

func printAdded(env *verb.Env, added, replaced *plugins.Plugin) {
	fmt.Fprintf(env.Stdout, "added %s %s", added.Name, added.Version)
	if replaced != nil && replaced.Err == nil {
		fmt.Fprintf(env.Stdout, " in place of %s", replaced.Version)
	}
	switch {
	case len(added.Commands) > 0:
		fmt.Fprintf(env.Stdout, "; commands: %s\n", listed(added.CommandNames()))
	case len(added.Verbs) > 0:
		fmt.Fprintf(env.Stdout, "; verbs: %s\n", verbNames(env, added))
	case len(added.Services) > 0:
		fmt.Fprintf(env.Stdout, "; services: %s\n", serviceNames(added))
	default:
		fmt.Fprintf(env.Stdout, "; requires: %s\n", listed(added.Requires))
	}
	if len(added.Secrets) > 0 {
		env.Notef("%s will be given %s", added.Name, strings.Join(added.Secrets, ", "))
	}
}

// explainPath says what it takes for a shell to find the commands in bin.
func explainPath(env *verb.Env, bin string, commands []string) {
	if len(commands) == 0 {
		return
	}
	isBin := func(folder string) bool { return durable.SamePath(folder, bin) }
	ready := slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), isBin)
	for _, name := range commands {
		if found, err := exec.LookPath(name); err == nil && !isBin(filepath.Dir(found)) {
			env.Notef("PATH finds another %s first: %s", name, found)
			ready = false
		}
	}
	if ready {
		env.Notef("the commands are in %s, which is on PATH", bin)
		return
	}
	line := `export PATH=` + quote.Shell(bin) + `:"$PATH"`
	if runtime.GOOS == "windows" {
		line = `$env:Path = '` + strings.ReplaceAll(bin, "'", "''") + `;' + $env:Path`
	}
	env.Notef("to have its commands on PATH, add this to your shell's profile: %s", line)
}
