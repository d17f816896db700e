package verb

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/quote"
)

// An Env is a running verb's view of the process.
type Env struct {
	Name   string // the verb's
	Stdin  io.Reader
	Stdout io.Writer // results only
	Stderr io.Writer
	// Relay is stdout for another program's bytes. Unlike with Stdout, a failed
	// write does not change the exit code.
	Relay io.Writer

	// Reserved reports whether a plugin may not have a verb.
	Reserved func(plugin, verb string) bool
	// Unlisted reports whether a plugin's verb is left out of lists.
	Unlisted func(verb string) bool
	// Service starts the plugin that offers a service. ask is safe for concurrent
	// use, and done stops the plugin. If none offers it, err wraps [ErrNoPlugin].
	Service func(name string) (ask func(request []byte) ([]byte, error), done func(), err error)
	// Forward runs a plugin's verb on this verb's streams. If its plugin is not
	// installed, the error is a [UsageError] that says how to add it.
	Forward func(verb string, args ...string) (Outcome, error)
}

// ErrNoPlugin reports that what was asked for needs a plugin.
var ErrNoPlugin = errors.New("no installed plugin offers it")

// NewWriter returns a ledger writer whose warnings go to stderr.
func (e *Env) NewWriter(path string) *ledger.Writer {
	w := ledger.NewWriter(path)
	w.Warn = func(message string) { e.Notef("warning: %s", message) }
	return w
}

// Notef prints one line on stderr. Whatever it quotes cannot drive the terminal.
func (e *Env) Notef(format string, args ...any) {
	fmt.Fprintf(e.Stderr, "%s: %s\n", strings.TrimSpace("arcaeon "+e.Name), quote.Visible(fmt.Sprintf(format, args...)))
}

// PrintJSON prints a report: indented by one space, with non-ASCII escaped.
func (e *Env) PrintJSON(report any) error {
	text, err := canon.Form{KeepOrder: true, ASCII: true, Indent: 1}.Line(report)
	if err == nil {
		_, err = e.Stdout.Write(text)
	}
	return err
}
