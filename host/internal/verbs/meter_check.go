package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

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
	_, noDB := os.Stat(db)
	m := meter.New(c.config)
	defer m.Close()
	decide, peek := m.Check, c.flags.on("peek")
	if peek {
		decide = m.Peek
	}
	d, err := decide(context.Background(), secret, cost)
	if _, stillNone := os.Stat(db); noDB != nil && stillNone == nil {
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
	if err = c.env.PrintJSON(d); err != nil && d.OK && !peek {
		err = fmt.Errorf("the use was counted, but the grant could not be shown: %w", err)
	}
	return outcome, errors.Join(d.Cause, err)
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
