package host

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (h *host) completionVerb() verb.Verb {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return verb.Verb{
		Name: "completion", Family: verb.Tools, Summary: "print a shell's completion script",
		Usage: []string{strings.Join(shells, " | ")}, Complete: verb.Words(shells),
		Help: "Prints a script that completes verbs, flags and files. Load it from the\n" +
			"shell's start-up file. Bash needs its bash-completion package.",
		Examples: []string{
			"source <(arcaeon completion bash)",
			"source <(arcaeon completion zsh)",
			"arcaeon completion fish | source",
			"arcaeon completion powershell | Out-String | Invoke-Expression",
		},
		Setup: func(*pflag.FlagSet) verb.Run { return h.completion },
	}
}

func (h *host) completion(env *verb.Env, args []string) (verb.Outcome, error) {
	root := h.root()
	switch strings.Join(args, " ") {
	case "bash":
		return verb.Done, root.GenBashCompletionV2(env.Stdout, true)
	case "zsh":
		return verb.Done, root.GenZshCompletion(env.Stdout)
	case "fish":
		return verb.Done, root.GenFishCompletion(env.Stdout, true)
	case "powershell":
		return verb.Done, root.GenPowerShellCompletionWithDesc(env.Stdout)
	}
	return verb.Outcome{}, verb.Usagef("name one shell")
}

// completer adapts a verb's Complete to cobra, which offers files only when it
// is given no words.
func completer(v verb.Verb) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		words, files := v.Complete(args)
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, typed) })
		if files && len(words) == 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}
