package plugins

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/sdk"
)

//go:embed template
var template embed.FS

const (
	sdkModule = "github.com/arcaeon-go/arcaeon/sdk"
	sdkFolder = "third_party/arcaeon-sdk"
)

// New writes the source of a working plugin into a folder that does not exist
// yet, and is named after it.
func New(folder string) (err error) {
	name := filepath.Base(folder)
	if !sdk.ValidName(name) {
		return refusef("the name %q must be lower-case letters, digits and hyphens, and start with a letter", name)
	}
	files, err := scaffold(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); errors.Is(err, fs.ErrExist) {
		return refusef("%s exists already; choose another name", folder)
	} else if err != nil {
		return err
	}
	for file, content := range files {
		path := filepath.Join(folder, file)
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			_ = os.RemoveAll(folder)
			return err
		}
	}
	return nil
}

// scaffold returns the files of a new plugin, by path.
func scaffold(name string) (map[string]string, error) {
	files := map[string]string{}
	err := errors.Join(
		eachFile(sdk.Source(), func(path, content string) {
			if !strings.HasSuffix(path, "_test.go") {
				files[sdkFolder+"/"+path] = content
			}
		}),
		eachFile(template, func(path, content string) {
			files[strings.TrimSuffix(filepath.Base(path), ".txt")] = strings.ReplaceAll(content, "NAME", name)
		}),
	)
	// It needs just what the SDK needs, so it builds without "go mod tidy".
	_, needs, _ := strings.Cut(files[sdkFolder+"/go.mod"], "\n")
	files["go.mod"] = "module arcaeon-plugin-" + name + "\n" + needs +
		"\nrequire " + sdkModule + " v0.0.0\n\nreplace " + sdkModule + " => ./" + sdkFolder + "\n"
	files["go.sum"] = files[sdkFolder+"/go.sum"]
	return files, err
}

func eachFile(tree fs.FS, f func(path, content string)) error {
	return fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, path)
		f(path, string(content))
		return err
	})
}
