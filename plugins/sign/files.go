package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/policy"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/proof"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/tsa"
)

// What follows the name of a checkpoint in those of its companions.
const (
	stampSuffix   = ".tsr"
	pendingSuffix = ".pending"
	lockSuffix    = ".lock"
)

// checkpointOf returns where a ledger's checkpoint is kept. A link leads to that
// of its target, so that a ledger has one signed history under any name.
func checkpointOf(ledgerPath string) string {
	if info, err := os.Lstat(ledgerPath); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(ledgerPath); err == nil {
			ledgerPath = target
		}
	}
	return ledgerPath + ".checkpoint"
}

// load parses a text file, as it was before an editor or mail changed its line
// ends. The error is a [*verdict.GapError].
func load[T any](path, what string, limit int64, parse func([]byte) (T, error)) (value T, err error) {
	text, err := durable.ReadText(path, limit)
	if text = tidy(text); err == nil && len(text) == 0 {
		err = errors.New("it is empty")
	}
	if err == nil {
		value, err = parse(text)
	}
	if err != nil {
		return value, fileGap(what, path, err)
	}
	return value, nil
}

// tidy ends each line with a bare LF, and drops blank lines at the end. It works in place.
func tidy(text []byte) []byte {
	const space = " \t\r\n"
	tidied := text[:0]
	for line := range bytes.Lines(bytes.TrimRight(text, space)) {
		tidied = append(append(tidied, bytes.TrimRight(line, space)...), '\n')
	}
	return tidied
}

func fileGap(what, path string, err error) error { return verdict.FileGap(what, path, err).AsError() }

// isMissing reports whether a file could not be loaded because it does not exist.
func isMissing(err error) bool {
	failed, ok := errors.AsType[*verdict.GapError](err)
	return ok && failed.Reason == verdict.ReasonMissing
}

func readCheckpoint(path string) (*checkpoint.Checkpoint, error) {
	return load(path, "a checkpoint", checkpoint.MaxSize, func(text []byte) (*checkpoint.Checkpoint, error) {
		return checkpoint.Parse(bytes.TrimLeft(text, "\n"))
	})
}

func readPolicy(path string) (*policy.Policy, error) {
	return load(path, "a policy", policy.MaxSize, policy.Parse)
}

// beginsAsProof reads only the start of a file, which may be a whole ledger.
func beginsAsProof(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 256)
	_, _ = io.ReadFull(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), start)
	return proof.Is(bytes.TrimSpace(start))
}

// readStamp reads the time-stamp that lies beside a checkpoint or proof.
func readStamp(beside string) (*tsa.Stamp, error) {
	file, err := os.Open(beside + stampSuffix)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reply, err := io.ReadAll(io.LimitReader(file, post.MaxBody))
	if err != nil {
		return nil, err
	}
	return tsa.Parse(reply)
}

// stampOf returns the time-stamp of c, which was read from path, if it has one.
func stampOf(c *checkpoint.Checkpoint, path string) *tsa.Stamp {
	if stamp, err := readStamp(path); err == nil && stamp.Covers(c.Bytes()) {
		return stamp
	}
	return nil
}

// saveStamped writes a file and, beside it, its time-stamp. With none, it removes
// an earlier one. It touches no file there that is not a time-stamp.
func saveStamped(path string, data []byte, stamp *tsa.Stamp) error {
	_, err := readStamp(path)
	stale := err == nil
	if stamp != nil && !stale && !errors.Is(err, fs.ErrNotExist) {
		return fileGap("a place for the time-stamp", path+stampSuffix, errors.New("it is not a time-stamp, so it was not overwritten; move it"))
	}
	if err = durable.Replace(path, data); err != nil {
		return fileGap("a place to write", path, err)
	}
	if stamp != nil {
		err = durable.Replace(path+stampSuffix, stamp.Reply)
	} else if stale {
		err = os.Remove(path + stampSuffix)
	}
	if err != nil {
		return fileGap("a place for the time-stamp", path+stampSuffix, err)
	}
	return nil
}
