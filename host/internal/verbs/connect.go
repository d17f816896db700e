package verbs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/host/internal/connect"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var connectVerb = verb.Verb{
	Name: "connect", Family: verb.Tools, Summary: "set a coding agent up to have its tool calls recorded",
	Usage: []string{"CLIENT [--project] [--ledger PATH] [--write]", "CLIENT [--project] --undo"},
	Help: `Shows the change that registers "arcaeon hook" with CLIENT and puts its stdio MCP
servers behind "arcaeon proxy". Nothing is written without --write or --undo, and
each file is backed up first. CLIENT is claude, codex, gemini or cursor.`,
	Examples: []string{"arcaeon connect claude", "arcaeon connect cursor --project --write", "arcaeon connect codex --undo"},
	Complete: func(args []string) ([]string, bool) {
		if len(args) > 0 {
			return nil, false
		}
		return connect.Names(), false
	},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		c := &connectCommand{
			write:   flags.Bool("write", false, "make the change"),
			undo:    flags.Bool("undo", false, "take out what --write added"),
			project: flags.Bool("project", false, "use the settings of the project in this folder, not the user's"),
			ledger:  textFlag(flags, "ledger", "record in the ledger at `PATH` (default ~/.arcaeon/CLIENT.jsonl)"),
		}
		return c.run
	},
}

type connectCommand struct {
	write, undo, project *bool
	ledger               *string
}

func (c *connectCommand) run(env *verb.Env, args []string) (verb.Outcome, error) {
	setup, err := c.setup(args)
	if err != nil {
		return verb.Outcome{}, err
	}
	changes, err := setup.Plan()
	if err != nil {
		return verb.Outcome{}, verb.BadInput(fmt.Errorf("nothing was changed: %w", err))
	}
	if *c.write || *c.undo {
		if err := connect.Apply(changes); err != nil {
			return verb.Outcome{}, err
		}
	}

	changed := false
	for _, change := range changes {
		for _, line := range change.Diff {
			fmt.Fprintln(env.Stdout, quote.Visible(line))
			changed = true
		}
		for _, note := range change.Notes {
			env.Notef("%s", note)
		}
		if change.Backup != "" {
			env.Notef("%s is backed up as %s", change.Path, change.Backup)
		}
	}
	switch {
	case !changed:
		env.Notef("there is nothing to change")
	case *c.undo:
		env.Notef("next, restart the client; the ledger is kept")
	case *c.write:
		env.Notef("calls will be recorded in %s", setup.Ledger)
		env.Notef("next, %s", setup.Client.Next)
	default:
		env.Notef("calls would be recorded in %s", setup.Ledger)
		env.Notef("nothing was written; add --write to make this change")
	}
	return verb.Done, nil
}

func (c *connectCommand) setup(args []string) (*connect.Setup, error) {
	client, known := connect.Find(strings.Join(args, " "))
	if !known {
		return nil, verb.Usagef("give one CLIENT: %s", strings.Join(connect.Names(), ", "))
	}
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) {
		return nil, fmt.Errorf("the home folder must be an absolute path, and is %q", home)
	}
	ours := filepath.Join(home, ".arcaeon")
	s := &connect.Setup{Client: client, Root: home, Project: *c.project, Undo: *c.undo, State: filepath.Join(ours, "connect")}
	if s.Ledger, err = filepath.Abs(cmp.Or(*c.ledger, filepath.Join(ours, client.Name+".jsonl"))); err != nil {
		return nil, err
	}
	if isFolder(s.Ledger) {
		return nil, verb.Usagef("%s is a folder; give the path of a file", s.Ledger)
	}
	if s.Project {
		// The same project must have the same name by whichever link it is entered.
		if s.Root, err = os.Getwd(); err == nil {
			s.Root, err = filepath.EvalSymlinks(s.Root)
		}
		if err != nil {
			return nil, err
		}
	} else if s.MovedHome, err = client.MovedHome(); err != nil {
		return nil, verb.BadInput(err)
	}
	s.Program, err = connect.Program()
	return s, err
}
