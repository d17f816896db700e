package ledger

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Summary is the result of verifying several ledgers.
type Summary struct {
	// Verdict is the worst of the ledgers', or COULD NOT LOOK if there are none.
	Verdict verdict.Verdict `json:"verdict"`
	verdict.Counts
	Ledgers []FileReport `json:"ledgers"`
	// Gap is set if no ledger was found.
	*verdict.Gap
	// Notes name the files that were passed over.
	Notes []string `json:"notes"`
}

// A FileReport is one ledger of a [Summary].
type FileReport struct {
	Path string `json:"path"`
	*Report
}

// VerifyAll checks the files that paths name, and every *.jsonl at any depth of
// the folders that they name. Pin files are passed over, with a note. Files are
// checked in parallel, so the functions in opts must be safe for that.
func VerifyAll(paths []string, opts Options) *Summary {
	s := &Summary{Ledgers: []FileReport{}, Notes: []string{}}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			s.Ledgers = append(s.Ledgers, FileReport{Path: path})
			continue
		}
		before := len(s.Ledgers)
		s.searchTree(path)
		slices.SortFunc(s.Ledgers[before:], func(a, b FileReport) int { return strings.Compare(a.Path, b.Path) })
		if len(s.Ledgers) == before && len(paths) > 1 {
			empty := newReport()
			empty.Scope, empty.Gap = ScopeEmpty, noLedgers(path)
			s.Ledgers = append(s.Ledgers, FileReport{path, empty})
		}
	}

	var next atomic.Int64
	var wg sync.WaitGroup
	var failure atomic.Pointer[workerPanic]
	for range min(runtime.GOMAXPROCS(0), maxWorkers/2) {
		wg.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					failure.Store(&workerPanic{value})
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(s.Ledgers)); i = next.Add(1) - 1 {
				if file := &s.Ledgers[i]; file.Report == nil {
					file.Report = VerifyFile(file.Path, opts)
				}
			}
		})
	}
	wg.Wait()
	if p := failure.Load(); p != nil {
		panic(p.value)
	}

	s.Ledgers = slices.DeleteFunc(s.Ledgers, func(file FileReport) bool {
		if file.isPinFile {
			s.Notes = append(s.Notes, file.Path+": a pin file, passed over; --witness holds one ledger against it")
		} else {
			s.Add(file.Verdict)
		}
		return file.isPinFile
	})
	if s.Verdict = s.Worst(); len(s.Ledgers) == 0 {
		s.Gap = noLedgers(strings.Join(paths, ", "))
	}
	return s
}

func noLedgers(where string) *verdict.Gap {
	return &verdict.Gap{LookedFor: "ledgers (*.jsonl)", Where: where, Reason: verdict.ReasonEmpty, Detail: "no ledger was found"}
}

// searchTree adds the ledgers under root. Links to folders are followed last,
// so that a folder with two names goes by its own.
func (s *Summary) searchTree(root string) {
	seen := map[string]bool{}
	for pending := []string{root}; len(pending) > 0; {
		pending = append(pending[1:], s.search(pending[0], seen)...)
	}
}

// search adds the ledgers under folder, and returns the links to folders there.
// What cannot be listed may hold ledgers, so it counts as one not checked.
func (s *Summary) search(folder string, seen map[string]bool) (links []string) {
	id := realPath(folder)
	if seen[id] {
		return nil
	}
	seen[id] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.Ledgers = append(s.Ledgers, FileReport{folder, unreadable(folder, err)})
	}
	// Not filepath.Join, whose cleaning is wrong across links.
	if filepath.Clean(folder) == "." && !strings.Contains(folder, "..") {
		folder = ""
	} else if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator)
	}
	for _, entry := range entries {
		path, kind := folder+entry.Name(), entry.Type()
		if kind&fs.ModeSymlink != 0 {
			if target, err := os.Stat(path); err == nil {
				kind = target.Mode().Type()
			}
		}
		switch {
		case entry.IsDir():
			links = append(links, s.search(path, seen)...)
		case kind.IsDir():
			links = append(links, path)
		case !strings.EqualFold(filepath.Ext(path), ".jsonl"):
		case kind&fs.ModeNamedPipe != 0: // it might never answer
			s.Ledgers = append(s.Ledgers, FileReport{path, unreadable(path, disk.ErrNotRegular)})
		default:
			s.Ledgers = append(s.Ledgers, FileReport{Path: path})
		}
	}
	return links
}

// realPath returns a folder's absolute path without links, or else path itself.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		if here, err := os.Getwd(); err == nil {
			path = here + string(filepath.Separator) + path
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
