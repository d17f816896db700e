package cohort

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/receipt"
)

// Save writes text, the report in some form, to path. It replaces a file only if
// force is set, and never one that the report is of: the error is then a
// [receipt.RequestError].
func (r *Report) Save(path string, text []byte, force bool) error {
	if err := checkOutput(path, force, r.inputs); err != nil {
		return err
	}
	if err := disk.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return durable.Replace(path, text)
}

// checkOutput refuses a path that is taken, or that belongs to an input or to
// the files that go with one.
func checkOutput(path string, force bool, inputs []string) error {
	info, err := os.Stat(path)
	exists, name := err == nil, filepath.Base(path)
	if exists && !info.Mode().IsRegular() {
		return refuse("%s is not a file; name one to write", path)
	}
	for _, input := range inputs {
		if input == "" {
			continue
		}
		for _, kept := range []string{input, exhibitOf(input), input + receipt.PinSuffix, input + ".lock"} {
			if (exists || filepath.Base(kept) == name) && durable.SamePath(path, kept) {
				return refuse("%s is one of the cohort's own files; write to another", path)
			}
		}
	}
	if exists && !force {
		return refuse("%s exists; write to another file, or replace it with --force", path)
	}
	return nil
}

// exhibitOf returns where a receipt's exhibit would be.
func exhibitOf(path string) string {
	for _, suffix := range []string{receipt.FileSuffix, ".json"} {
		if cut := len(path) - len(suffix); cut >= 0 && strings.EqualFold(path[cut:], suffix) {
			return path[:cut] + receipt.ExhibitSuffix
		}
	}
	return path + receipt.ExhibitSuffix
}
