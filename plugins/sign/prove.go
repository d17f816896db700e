package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/proof"
	"github.com/arcaeon-go/arcaeon/sdk"
)

var proveVerb = sdk.Verb{
	Name: "prove", Summary: "write a proof of one row that shows no other",
	Usage: []string{"LEDGER --line N -o FILE [--checkpoint FILE]"},
	Help: `Writes a .tlog-proof file to FILE: the row on line N, and the
hashes that tie it to LEDGER.checkpoint, or to the one given by --checkpoint.
The checkpoint's time-stamp, if it has one, is copied to FILE.tsr. Only an
earlier proof is overwritten. The signatures are for "check" to judge.`,
	Examples: []string{"arcaeon prove agent.jsonl --line 12 -o refund.tlog-proof"},
	Flags: []sdk.Flag{
		{Name: "line", Value: "N", Usage: "the row's line in LEDGER, counted from 1"},
		{Name: "output", Short: "o", Value: "FILE", Usage: "where to write the proof"},
		{Name: "checkpoint", Value: "FILE", Usage: "a checkpoint other than LEDGER.checkpoint"},
	},
	Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
		r := newReport()
		return finish(c, r, prove(ctx, c, r))
	},
}

func prove(ctx context.Context, c *sdk.Call, r *report) error {
	path, err := onePath(c, "LEDGER", "line", "output")
	if err != nil {
		return err
	}
	line, err := strconv.ParseInt(c.Flag("line"), 10, 64)
	if err != nil || line < 1 {
		return sdk.Usagef("--line takes a line number, counted from 1")
	}
	output, from := c.Flag("output"), cmp.Or(c.Flag("checkpoint"), checkpointOf(path))
	if !freeForProof(output, path) {
		return sdk.Usagef("%s is not an earlier proof, so it is not overwritten; choose another file", output)
	}

	// The checkpoint before the ledger, which can only have grown since.
	signed, err := readCheckpoint(from)
	if isMissing(err) && !c.Has("checkpoint") {
		return gapf("a checkpoint", from, verdict.ReasonMissing, `no such file; check the path, or run "arcaeon checkpoint" first`)
	} else if err != nil {
		return err
	}
	stamp := stampOf(signed, from)
	r.describe(signed)
	read := &scan{path: path, limit: signed.Size, line: line}
	if err := read.run(ctx); err != nil {
		return err
	}
	if err := read.extends(signed, from); err != nil {
		return unauthenticated(err, from)
	}
	if read.entry == nil {
		return sdk.Usagef(`line %d is not a row; the ledger has %d rows, which "arcaeon show" lists`, line, read.rows)
	}
	if r.Line, r.Index = line, &read.index; read.index >= signed.Size {
		return gapf("a checkpoint that covers the row", from, verdict.ReasonBounded,
			`it covers %d rows, and this is row %d; run "arcaeon checkpoint" again`, signed.Size, read.index+1)
	}
	if read.loose {
		return looseGap(path, line)
	}

	p := &proof.Proof{Entry: read.entry, Index: read.index, Checkpoint: signed}
	if p.Path, err = read.tree.Inclusion(read.index); err != nil {
		return err
	}
	if err := saveStamped(output, p.Bytes(), stamp); err != nil {
		return err
	}
	if r.Proof = output; stamp != nil {
		r.Timestamp = &stampReport{File: output + stampSuffix}
	}
	if note := read.outcome.note(); note != "" {
		r.Notes = append(r.Notes, note)
		fmt.Fprintln(c.Stderr, "arcaeon prove:", note)
	}
	if !signed.Cosigned() {
		r.notef("only the owner vouched: the checkpoint has no cosignature")
	}
	return nil
}

// freeForProof reports whether path is an earlier proof, or a new name that the
// ledger will not need. That keeps any key or policy safe, wherever it lies.
func freeForProof(path, ledgerPath string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().IsRegular() && beginsAsProof(path)
	}
	own := checkpointOf(ledgerPath)
	needed := []string{ledgerPath, ledgerPath + lockSuffix, own, own + pendingSuffix, own + stampSuffix, own + lockSuffix}
	return !slices.ContainsFunc(needed, func(name string) bool { return durable.SamePath(path, name) })
}
