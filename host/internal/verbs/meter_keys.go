package verbs

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/meter"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

func (c meterCall) add() (verb.Outcome, error) {
	monthly, err := c.flags.number("cap", 0, 100)
	if err != nil {
		return verb.Outcome{}, err
	}
	if c.flags.on("unlimited") {
		if c.flags.text("cap", "") != "" {
			return verb.Outcome{}, verb.Usagef("give --cap or --unlimited, not both")
		}
		monthly = int64(meter.Unlimited)
	}
	key, secret, err := meter.AddKey(c.config.Keys, c.flags.text("plan", ""), meter.Cap(monthly), c.flags.text("label", ""))
	if err != nil {
		return verb.Outcome{}, err
	}
	defer survivingClosedPipe()()
	if _, err := fmt.Fprintf(c.env.Stdout, "key_id: %s\nsecret: %s\nKeep the secret now: only its hash is stored.\n", key.ID, secret); err != nil {
		return verb.Outcome{}, fmt.Errorf("key %s was added, but its secret could not be shown; revoke it: %w", key.ID, err)
	}
	return verb.Done, nil
}

func (c meterCall) revoke() (verb.Outcome, error) {
	key, err := meter.RevokeKey(c.config.Keys, c.ident)
	if err == nil {
		_, err = fmt.Fprintln(c.env.Stdout, "revoked:", quote.Visible(key.ID))
	}
	return verb.Done, err
}

func (c meterCall) list() (verb.Outcome, error) {
	keys, err := meter.ListKeys(c.config.Keys)
	if gap, ok := errors.AsType[*verdict.GapError](err); ok && gap.Reason == verdict.ReasonMissing && c.flags.text("keys", "") == "" {
		c.env.Notef(`there is no %s here; "keys add" makes it`, c.config.Keys)
	} else if err != nil {
		return verb.Outcome{}, err
	}
	var text bytes.Buffer
	for _, key := range keys {
		fields := []string{key.ID, "plan=" + key.Plan, "cap=" + key.Cap.String()}
		if key.Malformed {
			fields = []string{key.ID, "MALFORMED ENTRY (always denied; repair or remove it)"}
		} else if key.Label != "" {
			fields = append(fields, "label="+key.Label)
		}
		writeKeyLine(&text, fields, key.Revoked)
		if key.Cap == meter.Unconfigured && !key.Revoked {
			c.env.Notef("warning: %s has no valid cap, and is always denied: %s", quote.Visible(key.ID), meterCapHint)
		}
	}
	if len(keys) == 0 {
		text.WriteString("(no keys)\n")
	}
	_, err = text.WriteTo(c.env.Stdout)
	return verb.Done, err
}

// writeKeyLine parts fields by two blanks. So that no label can pass for another
// field, a second blank within one is spelled out.
func writeKeyLine(out *bytes.Buffer, fields []string, revoked bool) {
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(quote.Visible(field), "  ", ` \x20`)
	}
	if revoked {
		fields = append(fields, "REVOKED")
	}
	out.WriteString(strings.Join(fields, "  ") + "\n")
}
