package main

import (
	"context"
	"net/url"
	"os"
	"slices"

	"golang.org/x/mod/sumdb/note"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/policy"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
	"github.com/arcaeon-go/arcaeon/sdk"
)

var checkpointVerb = sdk.Verb{
	Name: "checkpoint", Summary: "sign a ledger's tree, and have witnesses cosign it",
	Usage: []string{"LEDGER --key FILE [--policy FILE] [--tsa URL]"},
	Help: `Verifies the ledger, signs the root of its Merkle tree, has the policy's
witnesses cosign it, and saves the note as LEDGER.checkpoint. It refuses a
ledger that does not extend the last one. Witnesses see the key's name, the row
count and hashes, but no row.`,
	Flags: []sdk.Flag{
		{Name: "key", Value: "FILE", Usage: `the private key, from "arcaeon sign keygen"`},
		{Name: "policy", Value: "FILE", Usage: "the witnesses to ask, and how many must agree"},
		{Name: "tsa", Value: "URL", Usage: "an RFC 3161 authority, to time-stamp the checkpoint"},
	},
	Examples: []string{"arcaeon checkpoint agent.jsonl --key agent.key --policy witnesses.policy"},
	Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		s := &signing{report: newReport(), policy: new(policy.Policy)}
		err := s.prepare(c)
		if err == nil {
			err = s.run(ctx)
		}
		return finish(c, s.report, err)
	},
}

// A signing is one run of checkpoint.
type signing struct {
	report     *report
	ledger     string
	key        *key
	policy     *policy.Policy
	policyPath string
	tsa        *url.URL // nil if none is wanted
	store      store
}

func (s *signing) prepare(c *sdk.Call) (err error) {
	if s.ledger, err = onePath(c, "LEDGER", "key"); err != nil {
		return err
	}
	if c.Has("tsa") {
		if s.tsa, err = post.ParseURL(c.Flag("tsa")); err != nil {
			return sdk.Usagef("--tsa: %v", err)
		}
	}
	if s.key, err = readKey(c.Flag("key")); err != nil {
		return err
	}
	if s.policyPath = c.Flag("policy"); s.policyPath != "" {
		if s.policy, err = readPolicy(s.policyPath); err != nil {
			return err
		}
		if !slices.ContainsFunc(s.policy.Logs, func(k note.Verifier) bool { return k.KeyHash() == s.key.KeyHash() }) {
			s.report.notef(`the policy has no line for this key, which "check" will need: log %s`, s.key.vkey)
		}
	}
	// Before the lock, so that a mistyped path leaves no file behind.
	info, err := os.Stat(s.ledger)
	if err == nil && !info.Mode().IsRegular() {
		err = verdict.ErrNotRegular
	}
	if err != nil {
		return fileGap("a ledger", s.ledger, err)
	}
	s.store.path = checkpointOf(s.ledger)
	return nil
}

func (s *signing) run(ctx context.Context) error {
	// Held from before the ledger is read until the witnesses have answered: a
	// later run that overtook this one would make it look like a cut.
	unlock, err := durable.Lock(s.store.path)
	if err != nil {
		return fileGap("the checkpoint's lock", s.store.path+lockSuffix, err)
	}
	defer unlock()

	read, signed, err := s.sign(ctx)
	if err != nil {
		return err
	}
	s.report.describe(signed)
	s.report.VKey, s.report.Checkpoint = s.key.vkey, s.store.path+pendingSuffix

	answers := s.collect(ctx, read, signed)
	for _, a := range answers {
		if a.err == nil {
			signed.Add(a.signature)
		}
	}
	quorumErr := s.report.tally(s.policy, s.policyPath, answers, verdict.ReasonNetwork)
	if verdictOf(quorumErr) == verdict.Broken {
		return quorumErr
	}
	if quorumErr != nil && s.store.last != nil && s.store.last.Cosigned() {
		s.report.notef("%s is unchanged, and covers %d rows", s.store.path, s.store.last.Size)
		return worst(s.store.hold(signed), quorumErr)
	}
	s.store.inherit(signed)
	stamp, stampErr := s.stamp(ctx, signed)
	return worst(s.store.promote(signed, stamp, s.report), quorumErr, stampErr, read.bound())
}

// sign signs the ledger's tree if it extends all that was signed before, and has
// the note on disk before anyone else can see it.
func (s *signing) sign(ctx context.Context) (*scan, *checkpoint.Checkpoint, error) {
	if err := s.store.load(s.key); err != nil {
		return nil, nil, err
	}
	read := &scan{path: s.ledger, limit: everyRow, sizes: s.store.sizes(), durable: true}
	err := read.run(ctx)
	s.report.Notes = append(s.report.Notes, read.notes...)
	if err == nil {
		err = s.store.admit(read, s.key)
	}
	if err == nil && read.rows == 0 {
		err = gapf("rows to sign", s.ledger, verdict.ReasonEmpty, "it has no rows, so nothing was signed")
	}
	if err != nil {
		return nil, nil, err
	}
	root, err := read.tree.Root(read.rows)
	if err != nil {
		return nil, nil, err
	}
	signed, err := checkpoint.Sign(s.key, read.rows, root)
	if err != nil {
		return nil, nil, err
	}
	return read, signed, s.store.hold(signed)
}
