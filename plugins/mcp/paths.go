package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// paths are the files that the tools work on: absolute, with links resolved.
type paths struct {
	ledger, namespaces, calls string
	vetPaths
}

func pathsFor(c *sdk.Call) (paths, error) {
	main, err := locate(cmp.Or(c.Flag("log"), os.Getenv("ARCAEON_LEDGER_LOG"), "agent.log.jsonl"))
	if err != nil {
		return paths{}, err
	}
	beside := filepath.Dir(main)
	namespaces, err := locate(cmp.Or(c.Flag("ns-dir"), os.Getenv("ARCAEON_LEDGER_NS_DIR"), filepath.Join(beside, "ledgers")))
	if err != nil {
		return paths{}, err
	}
	calls, err := locate(cmp.Or(os.Getenv("ARCAEON_CALL_RECORD"), filepath.Join(beside, "arcaeon.calls.jsonl")))
	if err != nil {
		return paths{}, err
	}
	if isStream(main) || isStream(calls) {
		return paths{}, sdk.Usagef("the ledger or the call record is a pipe or a device; give the path of a file")
	}
	if sameFile(main, calls) {
		return paths{}, sdk.Usagef("the ledger and the call record are one file, so the agent could forge the record; move one")
	}
	vet, err := vetPathsFromEnv()
	if err == nil && sameFile(main, vet.audit) {
		err = sdk.Usagef("the ledger and vet's audit ledger are one file, so the agent could forge a scan; move one")
	}
	return paths{main, namespaces, calls, vet}, err
}

var namespacePattern = regexp.MustCompile(`\A[A-Za-z0-9][A-Za-z0-9._-]*\z`)

// namespace returns the path of a namespace's ledger. It is never a record of
// calls, nor the main ledger, whose breaks are not the agent's to declare.
func (p paths) namespace(name string) (string, error) {
	if len(name) > 64 || !namespacePattern.MatchString(name) {
		return "", plainError("a namespace is a letter or digit, then up to 63 letters, digits, dots, hyphens or underscores")
	}
	file := name + ".jsonl"
	path := filepath.Join(p.namespaces, file)
	if isDevice := !filepath.IsLocal(file) || isStream(path); isDevice || sameFile(path, p.calls) || sameFile(path, p.audit) || sameFile(path, p.ledger) {
		return "", plainError("that namespace is reserved; choose another")
	}
	return path, nil
}

// isStream reports whether path names a pipe or a device, whose reading could
// hold up the server for ever.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// sameFile reports whether two absolute paths may name one file, now or once it
// is created. Case is ignored, as some file systems ignore it.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil && os.SameFile(infoA, infoB) {
		return true
	}
	return strings.EqualFold(resolve(a, maxLinks), resolve(b, maxLinks))
}

// locate returns the absolute path of the file that opening path would reach.
func locate(path string) (_ string, err error) {
	if runtime.GOOS == "windows" {
		path, err = filepath.Abs(path)
	} else if !filepath.IsAbs(path) {
		// Abs would clean the path, and on Unix "link/.." is not ".".
		var folder string
		folder, err = os.Getwd()
		path = folder + "/" + path
	}
	return resolve(path, maxLinks), err
}

const maxLinks = 40

// resolve follows the links in an absolute path, whose end need not exist yet.
func resolve(path string, links int) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	folder, name := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	if !errors.Is(err, fs.ErrNotExist) || folder == "" || name == "" || links == 0 {
		return path
	}
	folder = resolve(folder, links)
	path = filepath.Join(folder, name)
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return resolve(target, links-1)
}
