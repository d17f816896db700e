// Package sdk is all that the author of an Arcaeon plugin imports.
//
// A plugin is a program whose main calls [Serve]. It offers verbs, which users
// run as "arcaeon VERB", and services, which other verbs ask for. The host
// parses flags, prints help, completes and picks the exit code, so a verb is
// only its own logic. "arcaeon plugin new NAME" writes a working one, and
// package sdktest tests one without a process.
package sdk

import (
	"context"
	"io"
	"log/slog"
	"maps"
	"slices"
)

// A Plugin is what a program offers. Names, here and in verbs, flags and
// services, are lower-case letters, digits and hyphens, and start with a letter.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Summary string `json:"summary,omitempty"`

	Verbs    []Verb    `json:"verbs,omitempty"`
	Services []Service `json:"services,omitempty"`
	Commands []Command `json:"commands,omitempty"`

	// Requires names first-party plugins, which are added with this one.
	Requires []string `json:"requires,omitempty"`

	// Secrets names the variables that the plugin needs, out of ARCAEON_KEY,
	// ARCAEON_WITNESS_KEY and MCP_VET_RECEIPT_KEY. The host withholds the others.
	Secrets []string `json:"secrets,omitempty"`
}

// A Verb is a subcommand of arcaeon.
type Verb struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`         // one line, for the list of verbs
	Usage    []string `json:"usage,omitempty"` // each form, after "arcaeon NAME"
	Help     string   `json:"help,omitempty"`
	Examples []string `json:"examples,omitempty"`
	Flags    []Flag   `json:"flags,omitempty"`

	// Words are what completion offers as arguments, in place of files.
	Words []string `json:"words,omitempty"`
	// RawArgs turns the host's parsing off: flags, --help too, arrive in Args.
	RawArgs bool `json:"raw_args,omitempty"`

	// Run carries the verb out. ctx is cancelled when the user interrupts, after
	// which it has two seconds to return. An error is printed and gives exit 3,
	// or 2 if it comes from [Usagef].
	Run func(ctx context.Context, c *Call) (Outcome, error) `json:"-"`
}

// A Flag is an option of a verb.
type Flag struct {
	Name string `json:"name"` // without the dashes
	// Short is one letter that also spells the flag, as "o" gives -o.
	Short string `json:"short,omitempty"`
	// Value names the flag's value in help, such as "PATH". A flag without one is
	// a switch.
	Value string `json:"value,omitempty"`
	Usage string `json:"usage"`
}

// A Service answers requests from other verbs. What the bytes mean is between
// them; JSON passes unchanged. Serve may be called concurrently.
type Service struct {
	Name  string                                                                         `json:"name"`
	Serve func(ctx context.Context, host Host, request []byte) (reply []byte, err error) `json:"-"`
}

// A Call is one run of a verb, in the user's working folder.
type Call struct {
	Args []string // what is left after the flags
	// Flags holds each value that was given for a flag. A switch that is on has
	// the value "true".
	Flags map[string][]string

	Stdin  io.Reader
	Stdout io.Writer // for results
	Stderr io.Writer // for everything else

	Host Host
	// Log is for diagnosis. It shows only if the user sets ARCAEON_LOG.
	Log *slog.Logger
}

// Flag returns the last value given for a flag, or "" if there is none.
func (c *Call) Flag(name string) string {
	if values := c.Flags[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Has reports whether a flag was given.
func (c *Call) Has(name string) bool { return len(c.Flags[name]) > 0 }

// CheckFlags returns a [*UsageError] unless each required flag was given, and each
// flag was given once and with a value. It keeps an unset shell variable, as in
// --witness "$PINS", from turning a check off.
func (c *Call) CheckFlags(required ...string) error {
	for _, name := range slices.Concat(required, slices.Sorted(maps.Keys(c.Flags))) {
		switch values := c.Flags[name]; {
		case len(values) > 1:
			return Usagef("give --%s only once", name)
		case len(values) == 0 || values[0] == "":
			return Usagef("give --%s and its value", name)
		}
	}
	return nil
}
