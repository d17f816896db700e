package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// vetPaths are those of the vet tools: absolute, with links resolved.
type vetPaths struct {
	root  string // they read nothing outside it
	audit string // empty if there is no home folder to hold it
}

const (
	errNoAuditLedger = plainError("there is no home folder for the audit ledger; set MCP_VET_AUDIT_LEDGER")
	errOutsideRoot   = plainError("the path is outside the scan root, which is MCP_VET_SCAN_ROOT or else the server's working folder")
)

func vetPathsFromEnv() (p vetPaths, err error) {
	if p.root, err = locate(cmp.Or(os.Getenv("MCP_VET_SCAN_ROOT"), ".")); err != nil {
		return p, err
	}
	audit := os.Getenv("MCP_VET_AUDIT_LEDGER")
	if home, _ := os.UserHomeDir(); audit == "" && home != "" {
		audit = filepath.Join(home, ".mcp_vet", "audit.jsonl")
	}
	if audit != "" {
		p.audit, err = locate(audit)
	}
	return p, err
}

// confine returns the file under the root that an agent's path names. The
// refusal of a path outside is the same whether or not anything is there.
func (p vetPaths) confine(path string) (string, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return "", plainError("path must name a file")
	}
	if !filepath.IsAbs(path) {
		path = p.root + string(filepath.Separator) + path
	}
	// On Windows, merely resolving a network path would open a connection.
	if !strings.EqualFold(filepath.VolumeName(path), filepath.VolumeName(p.root)) {
		return "", errOutsideRoot
	}
	found, err := filepath.EvalSymlinks(path)
	if err != nil {
		found = nearest(path)
	}
	if inside, err := filepath.Rel(p.root, found); err != nil || !filepath.IsLocal(inside) {
		return "", errOutsideRoot
	}
	return found, err
}

// nearest returns where the longest part of a broken path that can be followed leads.
func nearest(path string) string {
	for range maxLinks {
		path = resolve(path, maxLinks)
		_, err := filepath.EvalSymlinks(path)
		if err == nil || errors.Is(err, fs.ErrNotExist) {
			return path
		}
		path = filepath.Dir(path)
	}
	return ""
}

// source returns the name by which the host is to read a file: the one that was
// given, which reports then show, if it means the same in the working folder.
func (p vetPaths) source(given string) (string, error) {
	path, err := p.confine(given)
	if errors.Is(err, fs.ErrNotExist) {
		return "", plainError("no such file under the scan root")
	}
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", plainError("path must name one regular file; for a folder, run: arcaeon vet FOLDER")
	}
	if here, err := locate(given); err == nil && here == path && given != "-" {
		return given, nil
	}
	return path, nil
}

// ledgerAt returns the ledger to verify, which need not exist. The audit ledger
// is the default, and the one file that may lie outside the root.
func (p vetPaths) ledgerAt(given string) (string, error) {
	if given == "" || filepath.Clean(given) == p.audit || given == os.Getenv("MCP_VET_AUDIT_LEDGER") {
		if p.audit == "" {
			return "", errNoAuditLedger
		}
		return p.audit, nil
	}
	path, err := p.confine(given)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	if isStream(path) {
		return "", plainError("path must name a file, and not a pipe or a device")
	}
	return path, err
}
