package vet

import (
	"bytes"
	"fmt"
	"path"
	"slices"
)

// compareHash returns nil if the target has the hash of a grade, whose files are
// listed in order. It keeps what it read, so that these same bytes are graded.
func (t *target) compareHash(want string, listed []string, unread []Unread) *Reproduction {
	onAllCores(t.sources, func(s *source) { t.load(s) })
	got := t.digest(func(s *source) string { return s.hash })
	if got == want {
		return nil
	}
	if t.matchesWithout(unread, want) {
		return untold("the files that the grade read are the same, but it could not read others that can be read here; grade the source again")
	}
	reasons := []string{fmt.Sprintf("the source differs: its source_sha256 is %s, and the grade states %.64s", got, want)}
	for _, s := range t.sources {
		switch known := holds(listed, s.path) || t.root == nil; {
		case s.hash == "" && known:
			return untold(fmt.Sprintf("%s is unread, so the hash cannot be compared: %s", s.path, s.unread[0].Reason))
		case s.hash != "" && !known && len(listed) > 0:
			reasons = append(reasons, "the grade does not list "+s.path)
		}
	}
	if t.root != nil && len(listed) == 0 {
		reasons = append(reasons, "the grade lists no files; if it is of one file, give that file and not a folder")
	}
	if t.wasResaved(want) {
		reasons = append(reasons, "it differs only in line endings or encoding, as after a trip through Windows; "+
			"get the files byte for byte (git: core.autocrlf=false), or grade them again")
	}
	return refuted(reasons...)
}

// matchesWithout reports whether a folder has a hash once the files and folders
// to which a grade had no access are left out.
func (t *target) matchesWithout(unread []Unread, hash string) bool {
	closed := map[string]bool{}
	for _, u := range unread {
		closed[path.Clean(u.File)] = u.Cause == CauseAccess
	}
	rest := target{root: t.root, sources: slices.DeleteFunc(slices.Clone(t.sources), func(s *source) bool {
		name := s.path
		for name != "." && !closed[name] {
			name = path.Dir(name)
		}
		return name != "."
	})}
	return t.root != nil && rest.digest(func(s *source) string { return s.hash }) == hash
}

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// selectAsPython makes the target's files those that the Python release hashed:
// it took .d.ts files for source, and knew fewer extensions.
func (t *target) selectAsPython(listed []string) {
	t.sources = slices.DeleteFunc(t.sources, func(s *source) bool {
		return slices.Contains([]string{".jsx", ".mts", ".cts"}, extension(s.path)) && !holds(listed, s.path)
	})
	for _, name := range t.skipped {
		if isScript(name) && !isSource(name) && holds(listed, name) {
			if info, err := t.root.Stat(name); err == nil {
				t.add(name, name, info)
			}
		}
	}
}

// wasResaved reports whether the target would have a hash if all its files had
// other line endings, or another byte-order mark.
func (t *target) wasResaved(hash string) bool {
	hashes := map[*source][]string{}
	for _, s := range t.sources {
		hashes[s] = resavedHashes(s.text)
	}
	for way := range resavedHashes(nil) {
		if t.digest(func(s *source) string { return hashes[s][way] }) == hash {
			return true
		}
	}
	return false
}

// resavedHashes returns the hashes of text with each line ending, with and
// without a byte-order mark.
func resavedHashes(text []byte) (hashes []string) {
	unix := toLF(text)
	for _, form := range [][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		hashes = append(hashes, sum(form), sum(append([]byte("\uFEFF"), form...)))
	}
	return hashes
}
