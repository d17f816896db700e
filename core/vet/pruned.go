package vet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// notePrunedImports marks as unread the pruned files that the files in reach of a
// handler import. Whatever their names suggest, they are part of the server.
func (g *TargetGrade) notePrunedImports(t *target, inReach map[*tree.File]bool) {
	pruned := map[string]string{} // by path without extension
	for _, file := range t.pruned {
		if !slices.ContainsFunc(strings.Split(file, "/"), isForeignName) {
			pruned[moduleKey(file, isScript(file))] = file
		}
	}
	if len(pruned) == 0 {
		return
	}
	for _, s := range t.sources { // an import means the scanned file, if there is one
		delete(pruned, moduleKey(s.path, isScript(s.path)))
	}
	importers := map[string]string{}
	for _, s := range t.sources {
		if !inReach[s.file] {
			continue
		}
		s.file.Body.Walk(func(n *tree.Node) bool {
			for _, key := range importedKeys(s.path, n) {
				if file := pruned[key]; file != "" && importers[file] == "" {
					importers[file] = s.path
				}
			}
			return true
		})
	}
	for _, file := range slices.Sorted(maps.Keys(importers)) {
		g.Unread = append(g.Unread, Unread{
			File: file, Cause: CausePruned, Reason: importers[file] + " imports it, but its name or folder is pruned; rename that, or scan a renamed copy",
		})
	}
}

// moduleKey spells a file and an import of it alike.
func moduleKey(file string, script bool) string {
	if !script {
		return "py:" + strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
	}
	if isScript(file) {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return "js:" + strings.TrimSuffix(file, "/index")
}

// importedKeys returns the modules that a node of a file may import.
func importedKeys(file string, n *tree.Node) (keys []string) {
	member := ""
	if n.Is(tree.Member) {
		member, n = n.Text, n.Kid(0)
	}
	if !n.Is(tree.Import) {
		return nil
	}
	folder := path.Dir(file)
	if isScript(file) {
		if !strings.HasPrefix(n.Text, ".") {
			return nil
		}
		return []string{moduleKey(path.Join(folder, n.Text), true)}
	}
	name := strings.TrimLeft(n.Text, ".")
	dots := len(n.Text) - len(name)
	name = path.Join(strings.ReplaceAll(name, ".", "/"), member)
	if dots > 0 {
		return []string{moduleKey(path.Join(folder, strings.Repeat("../", dots-1), name), false)}
	}
	for ; folder != "."; folder = path.Dir(folder) { // any folder above may be on the module path
		keys = append(keys, moduleKey(path.Join(folder, name), false))
	}
	return append(keys, moduleKey(name, false))
}

// prunedImports returns the files that notePrunedImports marked.
func (g *TargetGrade) prunedImports() (files []string) {
	for _, u := range g.Unread {
		if u.Cause == CausePruned {
			files = append(files, u.File)
		}
	}
	return files
}
