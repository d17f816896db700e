package verbs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/audit"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/terminal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var auditVerb = verb.Verb{
	Name: "audit", Family: verb.Prove, Summary: "export a ledger as a bundle for an auditor, or check one",
	Usage: []string{
		"export LEDGER FOLDER [--witness PINS --ns NS] [--system-id ID] [--provider NAME] [--instrument-notes FILE]",
		"verify LEDGER|FOLDER", "pin LEDGER PINS NS",
	},
	Help: `"export" copies the ledger, which may be in use, into FOLDER with what checking
the copy found and a summary for people. It writes the bundle whatever the
verdict, and exits by that verdict. "verify" checks a ledger, and holds a
bundle's records against the hash and the pin that it states. "pin" is
"arcaeon pin --witness", with one line of text as its output.`,
	Examples: []string{
		"arcaeon audit export agent.jsonl bundle --witness pins.jsonl --ns agent",
		"arcaeon audit verify bundle",
	},
	VersionLine: "arcaeon-audit " + verb.Version,
	Complete:    subcommands("export", "verify", "pin"),
	Setup: func(flags *pflag.FlagSet) verb.Run {
		return auditCommand{
			systemID:  flags.String("system-id", "", "the `ID` of the system that the ledger is of"),
			provider:  flags.String("provider", "", "the `NAME` of its provider"),
			witness:   textFlag(flags, "witness", "hold the ledger against the pin file `PINS`"),
			namespace: textFlag(flags, "ns", "the ledger's name `NS` in PINS"),
			notes:     textFlag(flags, "instrument-notes", "embed `FILE`, your notes on what the check cannot see"),
		}.run
	},
}

// subcommands completes the first argument with names, and later ones with files.
func subcommands(names ...string) func([]string) ([]string, bool) {
	return func(args []string) ([]string, bool) {
		if len(args) == 0 {
			return names, false
		}
		return nil, true
	}
}

type auditCommand struct {
	systemID, provider, witness, namespace, notes *string
}

func (c auditCommand) run(env *verb.Env, args []string) (outcome verb.Outcome, err error) {
	operands := map[string]int{"verify": 1, "export": 2, "pin": 3}
	switch {
	case len(args) == 0:
		return outcome, verb.Usagef("say what to do")
	case operands[args[0]] != len(args)-1 || len(args) == 1:
		return outcome, verb.Usagef("%q is none of the forms below", strings.Join(args, " "))
	case args[0] == "verify" && *c.witness != "":
		return outcome, verb.BadInput(fmt.Errorf("--witness goes with export; to check against your own pins, run: %s", c.verifyCommand(args[1])))
	case args[0] != "export" && *c.systemID+*c.provider+*c.witness+*c.namespace+*c.notes != "":
		return outcome, verb.Usagef("these flags go with export")
	}
	path, err := ledgerFile(args[1:2])
	if err != nil {
		return outcome, err
	}
	switch args[0] {
	case "verify":
		outcome = auditVerify(env, path)
	case "pin":
		outcome, err = auditPin(env, pin.Request{Ledger: path, File: args[2], Namespace: args[3]})
	default:
		outcome, err = c.export(env, path, args[2])
	}
	_, refused := errors.AsType[verdict.Refusal](err)
	if !refused && !outcome.Done && outcome.Verdict == verdict.CouldNotLook {
		outcome.Case = verb.Incomplete
	}
	return outcome, err
}

// verifyCommand returns the command that holds a ledger or bundle against c's pins.
func (c auditCommand) verifyCommand(path string) string {
	if isFolder(path) {
		path = audit.RecordsIn(path)
	}
	command := fmt.Sprintf("arcaeon verify %s --witness %s", quote.ShellPath(path), quote.ShellPath(*c.witness))
	if *c.namespace != "" {
		command += " --ns " + quote.Shell(*c.namespace)
	}
	return command
}

func auditVerify(env *verb.Env, path string) verb.Outcome {
	progress, done := terminal.Progress(env.Stderr)
	r := audit.Verify(path, progress)
	done()
	var line string
	switch gap := r.Ledger.Gap; {
	case r.Verdict == verdict.Verified:
		line = fmt.Sprintf("VERIFIED: %d records, each linked to the one before.%s", r.Ledger.Rows, bundleChecks(r))
	case r.Verdict == verdict.Broken:
		line = "FAIL: " + r.Why
	case gap != nil && gap.Reason == verdict.ReasonBounded:
		line = fmt.Sprintf("UNVERIFIED: no break in %d records, but the verified_scope is %s: %s", r.Ledger.Rows, r.Ledger.Scope, gap.Detail)
	default:
		line = "COULD NOT LOOK: " + r.Why
	}
	fmt.Fprintln(env.Stdout, quote.Visible(line))
	adviseOnBundle(env, path)
	if r.Ledger.Verdict == verdict.Broken {
		for _, note := range r.Ledger.Notes {
			env.Notef("%s", note)
		}
	}
	return verb.Outcome{Verdict: r.Verdict}
}

// bundleChecks says what else a pass rests on, and what it leaves open.
func bundleChecks(r *audit.Result) (text string) {
	if r.Resaved {
		text = " Line endings and encoding aside, they have the hash that the bundle states."
	} else if r.HashMatches {
		text = " They have the hash that the bundle states."
	}
	if r.PinnedRows > 0 {
		return text + fmt.Sprintf(" The first %d agree with its pin. That pin is the exporter's word: truncation is unchecked until you compare one of your own.", r.PinnedRows)
	}
	return text + " No pin was compared, so truncation is unchecked."
}

func auditPin(env *verb.Env, req pin.Request) (verb.Outcome, error) {
	if req.File == "" || req.File == stdinPath {
		return verb.Outcome{}, verb.Usagef("PINS must be the path of a file")
	}
	taken, err := takePin(env, req, func(error) {}) // its failures go to stderr alone
	if err != nil {
		return verb.Outcome{}, err
	}
	fmt.Fprintln(env.Stdout, quote.Visible(fmt.Sprintf("Pinned '%s': rows=%d chain=%s -> %s", taken.Namespace, taken.Rows, taken.Chain, req.File)))
	return verb.Done, nil
}

func (c auditCommand) export(env *verb.Env, path, folder string) (verb.Outcome, error) {
	if *c.witness != "" && *c.namespace == "" {
		if names := pin.ReadFile(*c.witness).Namespaces(); names != "" {
			return verb.Outcome{}, verb.BadInput(fmt.Errorf("--witness needs --ns NS, which the bundle will state; %s has %s", *c.witness, names))
		}
	}
	if (*c.witness == "") != (*c.namespace == "") {
		return verb.Outcome{}, verb.Usagef("give both --witness PINS and --ns NS, or neither")
	}
	progress, done := terminal.Progress(env.Stderr)
	b, err := audit.Export(audit.Request{
		Ledger: path, Folder: folder, SystemID: *c.systemID, Provider: *c.provider, Tool: "arcaeon-audit/" + verb.Version,
		Witness: *c.witness, Namespace: *c.namespace, Notes: *c.notes, Progress: progress,
	})
	done()
	if _, ok := errors.AsType[audit.RequestError](err); ok {
		err = verb.BadInput(err)
	} else if wrongPath(err) {
		err = fmt.Errorf("cannot write the bundle: %w; check the path and its permissions", err)
	}
	if err != nil {
		return verb.Outcome{}, err
	}
	i := b.Integrity
	fmt.Fprintf(env.Stdout, "Exported bundle to %s/ (%s)\n", quote.Visible(strings.TrimRight(folder, "/")), strings.Join(b.Files, ", "))
	fmt.Fprintf(env.Stdout, "Verdict: %v  (finding: %s)  (chain_ok=%s, truncation_checked=%s, truncation_ok=%s)\n",
		i.Verdict, i.Finding, spelled(i.ChainOK), spelled(&i.TruncationChecked), spelled(i.TruncationOK))
	fmt.Fprintf(env.Stdout, "Witness: %s  (independence=%s)\n", i.Witness.Kind, i.Witness.Independence)
	if b.Why != "" {
		env.Notef("%v: %s", i.Verdict, b.Why)
	}
	return verb.Outcome{Verdict: i.Verdict}, nil
}

// spelled returns a boolean as scripts written for the Python release expect it.
func spelled(b *bool) string {
	switch {
	case b == nil:
		return "None"
	case *b:
		return "True"
	}
	return "False"
}
