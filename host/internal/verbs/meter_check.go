package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/meter"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

const meterCapHint = "make its monthly_cap a whole number such as 100, with no quotes or point; only a key without one takes --plan-cap PLAN=N"

func (c meterCall) check() (outcome verb.Outcome, err error) {
	cost, err := c.flags.number("cost", 1, 1)
	if err != nil {
		return outcome, err
	}
	secret, err := c.secret()
	if err != nil {
		return outcome, err
	}
	// A mistyped path must not pass for a denial.
	if _, err := os.Stat(c.config.Keys); errors.Is(err, os.ErrNotExist) {
		return outcome, verdict.FileGap("the keys file", c.config.Keys, err).AsError()
	}
	db := cmp.Or(c.config.DB, meter.DefaultDB(c.config.Keys))
	wasBlank := blankFile(db)
	m := meter.New(c.config)
	defer m.Close()
	decide, peek := m.Check, c.flags.on("peek")
	if peek {
		decide = m.Peek
	}
	d, err := decide(context.Background(), secret, cost)
	if wasBlank && !blankFile(db) {
		c.env.Notef("%s is new, so every count starts at 0; if uses were counted before, give that database as --db", db)
	}
	switch {
	case err != nil:
		return outcome, err
	case d.OK:
		outcome = verb.Done
	case d.Reason == meter.NoCapConfigured:
		c.env.Notef("the key has no valid cap in %s: %s", c.config.Keys, meterCapHint)
		fallthrough
	case d.Cause == nil:
		outcome.Verdict = verdict.Broken
	}
	defer survivingClosedPipe()()
	if err = c.env.PrintJSON(d); err != nil && d.OK && !peek {
		err = fmt.Errorf("the use was counted, but the grant could not be shown: %w", err)
	}
	return outcome, errors.Join(d.Cause, err)
}

// blankFile reports whether a file is absent or empty, as a failed restore leaves it.
func blankFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}

// survivingClosedPipe makes a closed stdout an error until restore is called, so
// that a change that was made but not shown can be told on stderr.
func survivingClosedPipe() (restore func()) {
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	return func() { signal.Stop(pipes) }
}

// secret does not name the variable, as that name may be a mistyped secret.
func (c meterCall) secret() (string, error) {
	name := c.flags.text("secret-env", "")
	if name == "" {
		return readSecret(c.env)
	}
	secret, set := os.LookupEnv(name)
	if !set {
		c.env.Notef("the variable that --secret-env names is not set; export it, and give its name without a $")
	}
	return strings.TrimSpace(secret), nil
}
