package host

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (h *host) helpVerb() verb.Verb {
	names := func([]string) (names []string, files bool) {
		for _, v := range h.listedVerbs() {
			names = append(names, v.Name)
		}
		return names, false
	}
	return verb.Verb{
		Name: "help", Family: verb.Tools, Summary: "list the verbs, or explain one",
		Usage: []string{"[VERB]"}, Help: "Lists the verbs, or prints the help of one.", Complete: names,
		Examples: []string{"arcaeon help verify"},
		Setup:    func(*pflag.FlagSet) verb.Run { return h.help },
	}
}

func (h *host) help(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) == 0 {
		h.printVerbs(env.Stdout)
		return verb.Done, nil
	}
	v, err := h.find(args[0])
	if err != nil {
		return verb.Outcome{}, err
	}
	printHelp(env.Stdout, v, h.command(v).Flags())
	return verb.Done, nil
}

func (h *host) printVerbs(w io.Writer) {
	fmt.Fprint(w, "usage: arcaeon VERB [ARGS]\n\nA record of what an AI agent did, which it cannot quietly rewrite.\n")
	var family verb.Family
	listed, widths := h.listedVerbs(), map[verb.Family]int{}
	for _, v := range listed {
		widths[v.Family] = max(widths[v.Family], len(v.Name), 11)
	}
	for _, v := range listed {
		if v.Family != family {
			family = v.Family
			fmt.Fprintf(w, "\n%s\n", family)
		}
		fmt.Fprintf(w, "  %-*s %s\n", widths[family], v.Name, v.Summary)
	}
	fmt.Fprint(w, "\nExit codes: 0 checked or done, 1 a bad finding, 2 bad usage, 3 COULD NOT LOOK.\n",
		"Start with \"arcaeon demo\". \"arcaeon VERB --help\" explains a verb.\n")
}

func printUsage(w io.Writer, v verb.Verb) {
	lead := "usage:"
	for _, form := range v.Usage {
		if form != "" {
			form = " " + form
		}
		fmt.Fprintf(w, "%6s arcaeon %s%s\n", lead, v.Name, form)
		lead = ""
	}
}

func printHelp(w io.Writer, v verb.Verb, flags *pflag.FlagSet) {
	printUsage(w, v)
	fmt.Fprintf(w, "\n%s\n\nFlags:\n%s", v.Help, flags.FlagUsagesWrapped(80))
	if len(v.Examples) > 0 {
		fmt.Fprintln(w, "\nExamples:")
	}
	for _, example := range v.Examples {
		fmt.Fprintf(w, "  %s\n", example)
	}
}
