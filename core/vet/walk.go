package vet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
)

// A target is a folder or a file, and what was found in it.
type target struct {
	label string
	// root is nil for a file. Whatever changes meanwhile, no read gets out of it.
	root    *os.Root
	real    string // the folder's absolute path, without links
	sources []*source
	skipped []string
	pruned  []string // the source files among skipped

	entries int
	size    int64
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// openTarget lists a target's files in order, and reads none.
func openTarget(name string) (*target, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	go batteryDigest() // on other cores, while this one lists the files
	go flow.Prepare()
	t := &target{label: label(name), skipped: []string{}}
	if !info.IsDir() {
		t.add(filepath.Base(name), name, info)
		return t, nil
	}
	if t.real, err = resolve(name); err == nil {
		t.root, err = os.OpenRoot(name)
	}
	if err != nil {
		return nil, verdict.FileGap("source files", name, err).AsError()
	}
	if err := t.walk(".", false); err != nil {
		t.close()
		return nil, err
	}
	slices.SortFunc(t.sources, func(a, b *source) int { return cmp.Compare(a.path, b.path) })
	slices.Sort(t.skipped)
	slices.Sort(t.pruned)
	return t, nil
}

func (t *target) close() {
	if t.root != nil {
		_ = t.root.Close() // it was only read
	}
}

func resolve(name string) (string, error) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil || filepath.IsAbs(name) {
		return name, err
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	here, err = filepath.EvalSymlinks(here)
	return filepath.Join(here, name), err
}

func (t *target) walk(folder string, pruned bool) error {
	entries, err := os.ReadDir(filepath.Join(t.real, folder))
	if err != nil && !pruned {
		t.addUnread(folder, CauseAccess, "the folder cannot be listed: "+cause(err))
	}
	t.entries += len(entries)
	for _, entry := range entries {
		name := entry.Name()
		rel, prune := path.Join(folder, name), pruned || isPrunedName(name)
		switch {
		case entry.IsDir():
			if err := t.walk(rel, prune); err != nil {
				return err
			}
		case prune || isTestFile(name):
			if isSource(name) {
				t.skipped, t.pruned = append(t.skipped, rel), append(t.pruned, rel)
			}
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // the latter is a junction on Windows
			t.addLink(rel)
		case !isSource(name):
			t.skipped = append(t.skipped, rel)
		default:
			if info, err := entry.Info(); err != nil {
				t.addUnread(rel, CauseAccess, "it cannot be read: "+cause(err))
			} else {
				t.add(rel, rel, info)
			}
		}
	}
	return t.checkLimits()
}

// addLink takes a link to a file of the target as a file. One to a folder of the
// target adds nothing, as that folder is judged under its own name.
func (t *target) addLink(rel string) {
	link := filepath.Join(t.real, rel)
	info, err := os.Stat(link)
	var to string
	if err == nil {
		to, err = filepath.EvalSymlinks(link)
	}
	inside, relErr := filepath.Rel(t.real, to)
	switch {
	case !isSource(rel) && (err != nil || !info.IsDir()):
		t.skipped = append(t.skipped, rel)
	case err != nil:
		t.addUnread(rel, CauseAccess, "it is a broken link: "+cause(err))
	case relErr != nil || !filepath.IsLocal(inside):
		t.addUnread(rel, CauseLink, "it is a link out of the target, which is not followed; scan a folder that holds both ends")
	case info.IsDir():
		t.skipped = append(t.skipped, rel)
	default:
		t.add(rel, inside, info)
	}
}

func (t *target) add(rel, onDisk string, info fs.FileInfo) {
	switch {
	case !info.Mode().IsRegular():
		t.addUnread(rel, CauseAccess, "it is not a regular file, so it is not opened")
	case info.Size() > maxFileSize:
		t.addUnread(rel, CauseSize, tooLarge())
	default:
		t.size += info.Size()
		t.sources = append(t.sources, &source{path: rel, onDisk: onDisk, size: info.Size()})
	}
}

func (t *target) addUnread(rel string, why Cause, reason string) {
	s := &source{path: rel}
	s.fail(why, reason)
	t.sources = append(t.sources, s)
}

func (t *target) checkLimits() error {
	var past string
	switch {
	case len(t.sources) > maxFiles:
		past = fmt.Sprintf("%d source files", maxFiles)
	case t.size > maxTargetSize:
		past = fmt.Sprintf("%d MiB of source", maxTargetSize>>20)
	case t.entries > maxEntries:
		past = fmt.Sprintf("%d files and folders", maxEntries)
	default:
		return nil
	}
	return t.gap("source files", verdict.ReasonBounded, "it has more than "+past+"; scan one server's folder at a time").AsError()
}

func (t *target) gap(lookedFor string, reason verdict.Reason, detail string) *verdict.Gap {
	return &verdict.Gap{LookedFor: lookedFor, Where: t.label, Reason: reason, Detail: detail}
}

func tooLarge() string {
	return fmt.Sprintf("it is larger than %d MiB; if it is a bundle, scan its source", maxFileSize>>20)
}

// cause returns an error without its path, which differs from machine to machine.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return err.Error()
}
