// Package vet reads the source of an MCP server and reports where a tool's
// arguments can reach a shell, a path, a URL's host, a query or a deserialiser,
// with a few other classes of flaw. It never runs or imports what it reads, and
// follows no link out of the target.
//
// [GradeTarget] grades a folder or a file, [GradeFile] one file, and [Verify]
// holds a grade against its source. As JSON the grades are what "arcaeon vet"
// prints; package report has the other formats. Act on [Scope.Outcome]: a grade
// without findings is no pass if something was left unread.
//
// Python needs nothing else. TypeScript and JavaScript need [Options.LowerJS].
package vet

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// toolName is the name that grades state. [Scope.BatteryDigest] tells checkers apart.
const toolName = "mcp_vet"

// The limits. A larger file is unread, and a larger target is refused.
const (
	maxFileSize   = 32 << 20
	maxFiles      = 100_000   // source files that are not pruned
	maxTargetSize = 512 << 20 // of those files together
	maxEntries    = 2_000_000 // files and folders, pruned ones included
)

// Options adjust a scan. The zero value reads Python only.
type Options struct {
	// LowerJS parses a batch of TypeScript and JavaScript files, and returns one
	// File for each, in order. It is called only if there are any, and never twice
	// at once. If it is nil or fails, they are unread.
	LowerJS func([]tree.Source) ([]*tree.File, error)
	// PrepareJS, if it is set, runs while the scripts are being read, if there are
	// any. It may start what LowerJS needs, which is not called before it returns.
	PrepareJS func()
	// NoSuppress disregards vet-ignore comments, which the scanned party writes.
	NoSuppress bool
}

// ErrFolder reports a folder where one file must be.
var ErrFolder = errors.New("it is a folder")

// Checks returns the checks, in the order of reports.
func Checks() []finding.Check {
	return []finding.Check{
		finding.UnsafeExec, finding.UnsafeDeser, finding.SSRF, finding.PathTraversal, finding.SQLInjection,
		finding.ToolPoisoning, finding.ZeroAuth, finding.SecretInCode, finding.AuditRecord,
		finding.UnreceiptedAllow, finding.ExceptReturnsSuccess,
	}
}

// GradeTarget grades a folder as one program, or one file. Source that cannot be
// read is part of the grade. The error is a [*fs.PathError] if the target cannot
// be found, and a [*verdict.GapError] if it is past the limits.
func GradeTarget(path string, opts Options) (*TargetGrade, error) {
	t, err := openTarget(path)
	if err != nil {
		return nil, err
	}
	defer t.close()
	return t.grade(opts), nil
}

// GradeFile grades one file, as Python unless its name says otherwise. It
// follows no import. For a folder the error wraps [ErrFolder].
func GradeFile(path string, opts Options) (*FileGrade, error) {
	if isFolder(path) {
		return nil, &fs.PathError{Op: "grade", Path: path, Err: ErrFolder}
	}
	whole, err := GradeTarget(path, opts)
	if err != nil {
		return nil, err
	}
	return whole.asFile(path), nil
}

// label returns a path as a grade states it.
func label(path string) string { return filepath.ToSlash(filepath.Clean(path)) }
