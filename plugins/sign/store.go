package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/tsa"
)

// A store is the notes beside a ledger. Use it under the lock of path.
//
// A note is pending from when it is signed until it takes the last one's place.
// So no crash forgets what the key has signed, and no outage among the witnesses
// costs the checkpoint that they did cosign.
type store struct {
	path          string
	last, pending *checkpoint.Checkpoint // as found; nil if absent
}

// load fails on a file that is no checkpoint, which is thus never overwritten.
func (s *store) load() (err error) {
	if s.last, err = readCheckpoint(s.path); err != nil && !isMissing(err) {
		return err
	}
	if s.pending, err = readCheckpoint(s.path + pendingSuffix); err != nil && !isMissing(err) {
		return err
	}
	return nil
}

func (s *store) sizes() (sizes []int64) {
	for _, c := range []*checkpoint.Checkpoint{s.last, s.pending} {
		if c != nil {
			sizes = append(sizes, c.Size)
		}
	}
	return sizes
}

// admit checks that a ledger extends both notes.
func (s *store) admit(read *scan) (err error) {
	if s.last != nil {
		err = read.extends(s.last, s.path)
	}
	if s.pending != nil && err == nil {
		err = read.extends(s.pending, s.path+pendingSuffix)
	}
	return err
}

// hold saves c as the pending note.
func (s *store) hold(c *checkpoint.Checkpoint) error {
	if err := durable.Replace(s.path+pendingSuffix, c.Bytes()); err != nil {
		return fileGap("a place for the checkpoint", s.path+pendingSuffix, err)
	}
	return nil
}

// inherit gives c the other signatures of the last note, if it is of the same tree.
func (s *store) inherit(c *checkpoint.Checkpoint) {
	if s.last != nil {
		c.Merge(s.last)
	}
}

// promote makes c the ledger's checkpoint. The last one is kept under another
// name if it has a kind of evidence that c lacks.
func (s *store) promote(c *checkpoint.Checkpoint, stamp *tsa.Stamp, r *report) error {
	if stamp == nil {
		stamp = stampOf(c, s.path)
	}
	if s.last != nil {
		lastStamp := stampOf(s.last, s.path)
		if lastStamp != nil && stamp == nil || s.last.Cosigned() && !c.Cosigned() {
			kept, err := s.keepLast(lastStamp)
			if err != nil {
				return err
			}
			r.notef("the last checkpoint has cosignatures or a time-stamp that this one lacks, and is kept as %s", kept)
		}
	}
	if err := saveStamped(s.path, c.Bytes(), stamp); err != nil {
		return err
	}
	if r.Checkpoint = s.path; stamp != nil && r.Timestamp == nil {
		r.Timestamp = &stampReport{Time: timeText(stamp.Time), File: s.path + stampSuffix}
	}
	_ = os.Remove(s.path + pendingSuffix) // if it stays, it only repeats the checkpoint
	return nil
}

// keepLast copies the last note to a name that is free.
func (s *store) keepLast(stamp *tsa.Stamp) (string, error) {
	path := fmt.Sprintf("%s.%d", s.path, s.last.Size)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, saveStamped(path, s.last.Bytes(), stamp)
		} else if err != nil {
			return "", fileGap("a place for the last checkpoint", path, err)
		}
		path = fmt.Sprintf("%s.%d-%d", s.path, s.last.Size, n)
	}
}
