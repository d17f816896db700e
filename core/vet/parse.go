package vet

import (
	"errors"
	"fmt"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/internal/parallel"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/check"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/flow"
	"github.com/arcaeon-go/arcaeon/core/vet/python"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// batchSize is about how much source goes to LowerJS at once.
const batchSize = 4 << 20

// parse reads and parses every file, and runs the checks that need no other.
func (t *target) parse(opts Options) {
	var scripts, modules []*source
	for _, s := range t.sources {
		if isScript(s.path) {
			scripts = append(scripts, s)
		} else {
			modules = append(modules, s)
		}
	}
	var running sync.WaitGroup
	running.Go(func() {
		if len(scripts) > 0 && opts.PrepareJS != nil {
			var reading sync.WaitGroup
			reading.Go(func() { onAllCores(scripts, func(s *source) { t.load(s) }) })
			survives(opts.PrepareJS)
			reading.Wait()
		}
		for len(scripts) > 0 {
			n := 0
			for size := int64(0); n < len(scripts) && size < batchSize; n++ {
				size += scripts[n].size
			}
			batch := t.lower(scripts[:n], opts)
			running.Go(func() { onAllCores(batch, (*source).checkScript) })
			scripts = scripts[n:]
		}
	})
	onAllCores(modules, func(s *source) {
		if !t.load(s) {
			return
		}
		if !survives(func() { s.file = python.Parse(s.path, s.raw) }) {
			s.fail(CauseFrontEnd, "a bug stopped its parser")
			return
		}
		s.check()
	})
	running.Wait()
}

// lower has a batch of scripts parsed, and returns those that were.
func (t *target) lower(batch []*source, opts Options) (lowered []*source) {
	onAllCores(batch, func(s *source) { t.load(s) })
	var request []tree.Source
	for _, s := range batch {
		if s.hash != "" {
			lowered, request = append(lowered, s), append(request, tree.Source{Path: s.path, Text: s.text})
		}
	}
	if len(request) == 0 {
		return nil
	}
	var files []*tree.File
	err := errors.New("there is no parser for TypeScript and JavaScript")
	if opts.LowerJS != nil && !survives(func() { files, err = opts.LowerJS(request) }) {
		err = errors.New("a bug stopped its parser")
	}
	if err == nil && len(files) != len(request) {
		err = fmt.Errorf("its parser was given %d files and returned %d", len(request), len(files))
	}
	for i := 0; err == nil && i < len(files); i++ {
		if files[i] == nil || files[i].Path != request[i].Path {
			err = errors.New("its parser returned other files than it was given")
		}
	}
	for i, s := range lowered {
		if err != nil {
			s.fail(CauseFrontEnd, err.Error())
		} else {
			s.file = files[i]
		}
	}
	if err != nil {
		return nil
	}
	return lowered
}

// checkScript also hashes the tree, without its name, since a file may be renamed.
func (s *source) checkScript() {
	unnamed := *s.file
	unnamed.Path = ""
	survives(func() { s.treeHash = sum(tree.EncodeFiles([]*tree.File{&unnamed})) })
	s.check()
}

// scriptTrees returns one hash of the trees of all scripts, or "" if there is none.
func (t *target) scriptTrees() string {
	var hashes []byte
	for _, s := range t.sources {
		hashes = append(hashes, s.treeHash...)
	}
	if len(hashes) == 0 {
		return ""
	}
	return sum(hashes)
}

// check notes what the parser skipped, and checks the rest.
func (s *source) check() {
	for _, skip := range s.file.Skipped {
		s.unread = append(s.unread, Unread{s.path, int(skip.Line), int(max(skip.Line, skip.EndLine)), CauseSyntax, skip.Reason})
	}
	if s.parsed() {
		s.surveyed = &flow.File{File: s.file} // for the case of a crash
		s.crashed = !survives(func() {
			s.surveyed = flow.Survey(s.file)
			s.findings = check.File(s.file, s.text)
		})
	} else if len(s.unread) == 0 {
		s.fail(CauseSyntax, "it does not parse")
	}
}

// survives runs work, and reports whether it ended without a panic. The panic's
// value is dropped, as it may quote a secret.
func survives(work func()) (ok bool) {
	defer func() { _ = recover() }()
	work()
	return true
}

func onAllCores(sources []*source, work func(*source)) {
	parallel.Each(len(sources), func(_ *struct{}, i int) { work(sources[i]) })
}
