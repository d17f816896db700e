package verbs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/dedup"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var dedupVerb = verb.Verb{
	Name: "dedup", Family: verb.Save, Summary: "drop repeats and near copies from a list of texts",
	Usage: []string{"INPUT [--min-overlap X] [--max-hamming N] [--keep first|last|longest]"},
	Help: `INPUT is a file, or - for standard input. It holds a JSON array of strings, or
one text a line. The output is JSON: the texts that were kept, unchanged, and a
report that names each removed text and the one that stands for it.

Case, spacing and punctuation are disregarded. Texts that differ in a number, a
symbol or their count of English negations are never merged.`,
	Examples: []string{"arcaeon dedup notes.txt", "arcaeon dedup results.json --min-overlap 0.8 --keep longest"},
	Setup: func(flags *pflag.FlagSet) verb.Run {
		opts := dedup.Defaults()
		flags.Float64Var(&opts.MinOverlap, "min-overlap", opts.MinOverlap, "the share `X` of wording that copies have in common, from 0 to 1")
		hamming := countFlag(flags, "max-hamming", 0,
			fmt.Sprintf("the `N` bits that the fingerprints of copies may differ in, from 0 to 64 (default %d)", opts.MaxHamming))
		flags.StringVar((*string)(&opts.Keep), "keep", string(opts.Keep), "`WHICH` copy survives: first, last or longest")
		return func(env *verb.Env, args []string) (verb.Outcome, error) {
			if *hamming >= 0 {
				opts.MaxHamming = int(min(*hamming, 1<<31-1))
			}
			return runDedup(env, args, opts)
		}
	},
}

func runDedup(env *verb.Env, args []string, opts dedup.Options) (outcome verb.Outcome, err error) {
	if len(args) != 1 || args[0] == "" {
		return outcome, verb.Usagef("give one INPUT: a file, or - for standard input")
	}
	if err := opts.Check(); err != nil {
		return outcome, verb.Usagef("--%v", err)
	}
	input, err := readTexts(env, args[0])
	if _, system := errors.AsType[*fs.PathError](err); system && !wrongPath(err) {
		return outcome, err
	} else if system {
		return outcome, verb.BadInput(verdict.FileGap("INPUT", args[0], err).AsError())
	} else if err != nil {
		return outcome, verb.BadInput(fmt.Errorf("INPUT cannot be used: %w", err))
	}
	if input.Doubtful {
		env.Notef("INPUT was read as lines; to be read as JSON, it must be one valid array that holds only strings")
	}
	result, err := dedup.Dedup(input.Texts, opts)
	if err != nil {
		return outcome, err
	}
	text, err := canon.Form{KeepOrder: true, Indent: 1}.Line(result)
	if err == nil {
		_, err = env.Stdout.Write(text)
	}
	return verb.Done, err
}

func readTexts(env *verb.Env, path string) (dedup.Input, error) {
	if path == stdinPath {
		return dedup.Read(env.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return dedup.Input{}, err
	}
	defer file.Close()
	return dedup.Read(file)
}
