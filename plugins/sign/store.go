package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/tsa"
	"github.com/arcaeon-go/arcaeon/sdk"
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

// load reads the notes that k is to follow. It fails on a file that is no
// checkpoint, which is thus never overwritten.
func (s *store) load(k *key) (err error) {
	if s.last, err = readOwn(s.path, k); err != nil {
		return err
	}
	if s.last != nil && s.last.Origin != k.Name() {
		return sdk.Usagef("%s is of %.300q, but the key is of %q; give that ledger's key, or move the file to begin again", s.path, s.last.Origin, k.Name())
	}
	s.pending, err = readOwn(s.path+pendingSuffix, k)
	return err
}

// readOwn returns nil if there is no such note. A damaged one must not accuse the ledger.
func readOwn(path string, k *key) (*checkpoint.Checkpoint, error) {
	c, err := readCheckpoint(path)
	if isMissing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if _, err := c.SignedBy(k.public); errors.Is(err, checkpoint.ErrForged) {
		return nil, fileGap("a checkpoint", path, errors.New("it has changed since it was signed; restore or remove it"))
	}
	return c, nil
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
func (s *store) admit(read *scan, k *key) error {
	lastErr := fits(read, s.last, s.path, k)
	pendingErr := fits(read, s.pending, s.path+pendingSuffix, k)
	if pendingErr != nil {
		pendingErr = fmt.Errorf("%w. If that note is of a bad copy, and the ledger has since been restored, remove it", pendingErr)
	}
	return worst(lastErr, pendingErr)
}

// fits holds a ledger against a note, if there is one. Only one that k signed can accuse it.
func fits(read *scan, c *checkpoint.Checkpoint, path string, k *key) error {
	if c == nil {
		return nil
	}
	misfit := read.extends(c, path)
	if _, err := c.SignedBy(k.public); err != nil {
		return unauthenticated(misfit, path)
	}
	return misfit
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
// name if it is time-stamped, since the earlier time is the better evidence, or
// if it is cosigned and c is not.
func (s *store) promote(c *checkpoint.Checkpoint, stamp *tsa.Stamp, r *report) error {
	if s.last != nil {
		lastStamp := stampOf(s.last, s.path)
		if stamp == nil && bytes.Equal(c.Bytes(), s.last.Bytes()) {
			stamp = lastStamp
		} else if lastStamp != nil || s.last.Cosigned() && !c.Cosigned() {
			kept, err := s.keepLast(lastStamp)
			if err != nil {
				return err
			}
			r.notef("the earlier checkpoint is kept as %s", kept)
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

// keepLast copies the last note to a name that is free, unless an earlier copy
// is as good: so a ledger that does not grow gathers no files.
func (s *store) keepLast(stamp *tsa.Stamp) (string, error) {
	path := fmt.Sprintf("%s.%d", s.path, s.last.Size)
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return path, saveStamped(path, s.last.Bytes(), stamp)
		} else if err != nil {
			return "", fileGap("a place for the last checkpoint", path, err)
		}
		if c, err := readCheckpoint(path); err == nil && c.Origin == s.last.Origin && c.Root == s.last.Root &&
			len(c.Signatures) >= len(s.last.Signatures) && (stamp == nil || stampOf(c, path) != nil) {
			return path, nil
		}
		path = fmt.Sprintf("%s.%d-%d", s.path, s.last.Size, n)
	}
}
