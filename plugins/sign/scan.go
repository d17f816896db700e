package main

import (
	"context"
	"math"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/tree"
)

const everyRow = math.MaxInt64

// A scan is one verifying pass over a ledger, which builds its tree on the way.
type scan struct {
	path    string
	limit   int64   // how many rows go into the tree
	sizes   []int64 // of earlier trees, whose roots and proofs will be asked for
	line    int64   // of a row to prove, if any
	durable bool

	found
}

// found is what a scan saw.
type found struct {
	tree      tree.Tree
	rows      int64
	looseLine int64 // the first in the tree that its leaf does not fully bind
	notes     []string

	entry   []byte // of the row on line
	index   int64
	loose   bool
	outcome outcomeSearch
}

// run reads the ledger. A chain with a break is a finding; adopted rows, declared
// breaks and a torn tail are not.
func (s *scan) run(ctx context.Context) error {
	r := ledger.VerifyFile(s.path, ledger.Options{Durable: s.durable, Leaves: func(l *ledger.Leaf) error {
		s.add(l)
		if l.Index%1024 == 0 {
			return ctx.Err()
		}
		return nil
	}})
	if r.Rows == 0 {
		s.found = found{}
	}
	s.rows, s.notes = r.Rows, r.Notes
	switch {
	case r.Verdict == verdict.Broken:
		return brokenf("the ledger is broken: %v", r.FirstBreak)
	case r.Err != nil || r.Scope == ledger.ScopeSizeLimit:
		return r.AsError()
	}
	return nil
}

func (s *scan) add(l *ledger.Leaf) {
	if l.Index == 0 {
		s.found = found{}
		for _, size := range s.sizes {
			s.tree.Watch(size - 1)
		}
	}
	if l.Line == s.line {
		s.entry, s.index, s.loose = l.Entry(), l.Index, l.Loose
		s.tree.Watch(l.Index)
	}
	s.outcome.add(l, s.line)
	if l.Index >= s.limit {
		return
	}
	if l.Loose && s.looseLine == 0 {
		s.looseLine = l.Line
	}
	s.tree.Append(l.Hash)
}

// extends checks that the ledger begins with the rows of c, which was read from path.
func (s *scan) extends(c *checkpoint.Checkpoint, path string) error {
	if s.rows < c.Size {
		return brokenf("%s covers %d rows, but the ledger has %d; it was cut, or is another ledger", path, c.Size, s.rows)
	}
	root, err := s.tree.Root(c.Size)
	if err == nil && root != c.Root {
		return brokenf("the ledger's first %d rows are not those that %s covers; it was rewritten, or is another ledger", c.Size, path)
	}
	return err
}

// unauthenticated is for a misfit with a checkpoint whose signature nobody has
// checked. A damaged note gives the same, so it does not accuse the ledger.
func unauthenticated(misfit error, path string) error {
	if verdictOf(misfit) != verdict.Broken {
		return misfit
	}
	return gapf("a checkpoint that fits the ledger", path, verdict.ReasonUnreadable,
		`it does not fit the ledger, so either the checkpoint is damaged, or the ledger was cut, rewritten or is another; "arcaeon check" tells which`)
}

// bound checks that the tree fixes all that its rows say.
func (s *scan) bound() error {
	if s.looseLine == 0 {
		return nil
	}
	return looseGap(s.path, s.looseLine)
}

func looseGap(path string, line int64) error {
	return gapf("rows that their hashes fully cover", path, verdict.ReasonBounded,
		"line %d has a repeated key, invalid UTF-8 or a number with more digits than its hash covers, so it could change unnoticed", line)
}
