package receipt

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Targets returns the receipt files that targets name, each once.
//
// A folder gives its *.receipt.json or, if it has none, its *.json. A target with
// any of "*?[" that is not a path is a pattern, in which "**" spans folders.
// Anything else is taken as a file, whether it exists or not. The error is a
// [RequestError] if a folder or pattern gives nothing.
func Targets(targets []string) ([]string, error) {
	var paths []string
	seen := map[string]bool{}
	here, _ := os.Getwd()
	for _, target := range targets {
		found, err := expand(target)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, requestErrorf("no receipts in %s; check the path", target)
		}
		for _, path := range found {
			key := filepath.Clean(path)
			if !filepath.IsAbs(key) {
				key = filepath.Join(here, key)
			}
			if !seen[key] {
				seen[key], paths = true, append(paths, path)
			}
		}
	}
	return paths, nil
}

func expand(target string) ([]string, error) {
	info, err := os.Stat(target)
	switch {
	case err == nil && info.IsDir():
		return inFolder(target)
	case err == nil || !isPattern(target):
		return []string{target}, nil
	}
	var g globber
	volume := filepath.VolumeName(target)
	rest := filepath.ToSlash(target[len(volume):])
	if strings.HasPrefix(rest, "/") {
		volume += string(filepath.Separator)
	}
	g.match(volume, strings.FieldsFunc(rest, func(r rune) bool { return r == '/' }))
	slices.Sort(g.found)
	return g.found, g.err
}

func isPattern(s string) bool { return strings.ContainsAny(s, "*?[") }

func inFolder(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, suffix := range []string{FileSuffix, ".json"} {
		for _, entry := range entries {
			// "._x" is what macOS leaves beside x in archives and on shared drives.
			name := strings.ToLower(entry.Name())
			if !entry.IsDir() && strings.HasSuffix(name, suffix) && !strings.HasPrefix(name, "._") {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
		if len(paths) > 0 {
			break
		}
	}
	return paths, err
}

// A globber matches a pattern as a shell does: wildcards pass over hidden names,
// and "**" follows no link. A folder that cannot be listed is an error, since it
// may hold a receipt that fails.
type globber struct {
	found []string
	err   error
}

func (g *globber) match(path string, parts []string) {
	if len(parts) == 0 {
		if info, err := os.Stat(path); err == nil && !info.IsDir() || os.IsPermission(err) {
			g.found = append(g.found, path)
		}
		return
	}
	part, rest := parts[0], parts[1:]
	switch {
	case !isPattern(part):
		g.match(filepath.Join(path, part), rest)
		return
	case part == "**" && len(rest) == 0:
		g.match(path, []string{"*"})
	case part == "**":
		g.match(path, rest)
	}
	for _, entry := range g.list(path) {
		if strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(part, ".") {
			continue
		}
		switch ok, err := filepath.Match(part, entry.Name()); {
		case err != nil:
			g.err = requestErrorf("%q is neither a file nor a well-formed pattern", part)
		case part == "**" && entry.IsDir():
			g.match(filepath.Join(path, entry.Name()), parts)
		case part != "**" && ok:
			g.match(filepath.Join(path, entry.Name()), rest)
		}
	}
}

func (g *globber) list(path string) []fs.DirEntry {
	folder := filepath.Clean(path)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		g.err = err
	}
	return entries
}
