// Package connect edits a coding agent's settings so that its tool calls are
// recorded, and takes those edits out again.
package connect

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// A Setup says what to connect to what. Its paths are absolute.
type Setup struct {
	Client Client
	Root   string // the home folder or, with Project, the project's
	// MovedHome, from [Client.MovedHome], is used in place of Root. A project has none.
	MovedHome string
	Project   bool
	Undo      bool
	Program   string
	Ledger    string
	// State is the folder for backups and receipts. A copy of a config that lay
	// beside it could be committed with a project, secrets and all.
	State string
}

// A Change is what would become of one config.
type Change struct {
	Path string
	// Diff has the lines of a diff by setting, so that it never quotes a
	// neighbour such as an env block. It is empty if the file stays as it is.
	// Like Notes, it is not escaped for a terminal.
	Diff  []string
	Notes []string
	// Backup is set by [Apply], if there was a file to copy.
	Backup string

	target        string      // Path, with links followed
	info          fs.FileInfo // nil if there is no file
	before, after string
	deletes, undo bool
	state         string // what the names of its receipt and backups start with
	receipt       *receipt
}

func (c *Change) receiptName() string { return c.state + ".added.json" }

// Plan works out the changes, and writes nothing.
func (s *Setup) Plan() ([]*Change, error) {
	servers := s.Client.userMCP
	if s.Project {
		servers = s.Client.projectMCP
	}
	var changes []*Change
	for _, name := range slices.Compact([]string{s.Client.hooks, servers}) {
		c := &Change{Path: s.locate(name), undo: s.Undo}
		if err := s.plan(c, name == s.Client.hooks, name == servers); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Path, err)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func (s *Setup) plan(c *Change, hasHooks, hasServers bool) (err error) {
	if err := c.read(); err != nil {
		return err
	}
	id := sha256.Sum256([]byte(c.Path))
	c.state = filepath.Join(s.State, fmt.Sprintf("%s-%x-%s", s.Client.Name, id[:6], filepath.Base(c.Path)))
	if c.receipt, err = loadReceipt(c.receiptName()); err != nil {
		return err
	}

	body := strings.TrimPrefix(c.before, bom)
	e := editor{Setup: s, Change: c}
	e.document = document{source: body, toml: filepath.Ext(c.Path) == ".toml", lenient: s.Client.allowComments}
	const empty = "{}\n"
	if !e.toml && strings.Trim(body, space) == "" {
		e.source, c.receipt.Blank, c.receipt.Created = empty, &body, c.info == nil
	}
	if strings.Contains(body, "\x00") {
		return errors.New("it is UTF-16, or not text; save it as UTF-8")
	}
	if err := e.parse(); err != nil {
		return err
	}
	e.run(hasHooks, hasServers)
	if s.Undo && e.source == empty && c.receipt.Blank != nil {
		e.source, c.deletes = *c.receipt.Blank, c.receipt.Created && !isLink(c.Path)
	}
	c.after = strings.TrimSuffix(c.before, body) + e.source
	return e.err
}

// An editor makes one Change.
type editor struct {
	*Setup
	*Change
	document
}

func (e *editor) run(hasHooks, hasServers bool) {
	hooks, servers := e.addHooks, e.wrapServers
	if e.Undo {
		hooks, servers = e.removeHooks, e.unwrapServers
	}
	if hasHooks {
		hooks()
	}
	if hasServers {
		servers()
	}
}

func (e *editor) show(p path, lines ...string) {
	if len(e.Diff) == 0 {
		e.Diff = []string{"--- " + e.Path, "+++ " + e.Path}
	}
	e.Diff = append(append(e.Diff, fmt.Sprintf("@@ %v @@", p)), lines...)
}

// Reasons to leave a setting alone.
const (
	otherSetup = "it already records, with another ledger or program; to change those, use --undo first"
	notOurs    = "it is not as connect wrote it, and still records"
)

func (e *editor) leave(p path, why string) {
	e.Notes = append(e.Notes, fmt.Sprintf("%s: %v is left alone: %s", e.Path, p, why))
}
