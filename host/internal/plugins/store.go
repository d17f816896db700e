// Package plugins installs, finds and starts plugins.
//
// Each lives in its own folder under $ARCAEON_HOME/plugins, as a manifest and an
// executable. Nothing is ever taken from the working folder or PATH.
package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/arcaeon-go/arcaeon/sdk"
)

const (
	manifestName = "plugin.json"
	maxManifest  = 1 << 20
)

// A Plugin is a manifest and the folder that it is in.
type Plugin struct {
	sdk.Manifest
	Folder string `json:"folder"`
	// Err says why the manifest cannot be used. Of such a plugin only the name is
	// known, and perhaps the names of its verbs.
	Err error `json:"-"`
}

// Path returns the path of the executable.
func (p *Plugin) Path() string { return filepath.Join(p.Folder, p.Executable) }

// root returns the folder of the installed plugins, which need not exist.
func root() (string, error) {
	if home := os.Getenv("ARCAEON_HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, "plugins"))
	}
	data, _ := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case runtime.GOOS == "windows":
		data = os.Getenv("LocalAppData")
	case filepath.IsAbs(xdg):
		data = xdg
	case runtime.GOOS == "darwin":
		data = filepath.Join(data, "Library", "Application Support")
	default:
		data = filepath.Join(data, ".local", "share")
	}
	if !filepath.IsAbs(data) {
		return "", errors.New("there is no home folder to keep plugins in; set ARCAEON_HOME")
	}
	return filepath.Join(data, "arcaeon", "plugins"), nil
}

// Installed returns the installed plugins, by name. It starts none of them.
func Installed() ([]*Plugin, error) {
	folder, err := root()
	if err != nil {
		return nil, nil //nolint:nilerr // with no home, none can have been installed
	}
	return readAll(folder)
}

func readAll(folder string) ([]*Plugin, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the plugins cannot be listed: %w", err)
	}
	var all []*Plugin
	for _, entry := range entries {
		if !sdk.ValidName(entry.Name()) || entry.Type().IsRegular() {
			continue
		}
		p := read(filepath.Join(folder, entry.Name()))
		if p.Err == nil && p.Name != entry.Name() {
			p = &Plugin{Folder: p.Folder, Err: fmt.Errorf("%s names another plugin", manifestName)}
		}
		// A folder without a manifest is an installation that did not finish.
		if p.Name = entry.Name(); !errors.Is(p.Err, fs.ErrNotExist) {
			all = append(all, p)
		}
	}
	return all, nil
}

func read(folder string) *Plugin { return readManifest(filepath.Join(folder, manifestName)) }

func readManifest(path string) *Plugin {
	p := &Plugin{Folder: filepath.Dir(path)}
	file, err := os.Open(path)
	if err != nil {
		p.Err = err
		return p
	}
	defer file.Close()
	p.Manifest, p.Err = decode(file)
	return p
}

// A protocolError reports a plugin that was built for another arcaeon.
type protocolError int

func (e protocolError) Error() string {
	return fmt.Sprintf("it speaks protocol %d, and this arcaeon speaks %d", int(e), sdk.Protocol)
}

func decode(r io.Reader) (m sdk.Manifest, err error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxManifest+1))
	switch {
	case err != nil:
		return m, err
	case len(text) > maxManifest:
		return m, errors.New("its manifest is over 1 MiB")
	}
	err = json.Unmarshal(text, &m)
	if m.Protocol == 0 && err == nil {
		err = errors.New(`it has no "protocol"`)
	} else if m.Protocol != 0 && m.Protocol != sdk.Protocol {
		return namesOnly(m), protocolError(m.Protocol)
	}
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return namesOnly(m), fmt.Errorf("its manifest is not valid: %w", err)
	}
	return m, nil
}

// namesOnly keeps enough of an unusable manifest for its verbs to say so.
func namesOnly(m sdk.Manifest) (kept sdk.Manifest) {
	for _, v := range m.Verbs {
		if sdk.ValidName(v.Name) {
			kept.Verbs = append(kept.Verbs, sdk.Verb{Name: v.Name, RawArgs: true})
		}
	}
	return kept
}

// Named returns the plugin of that name, or nil.
func Named(all []*Plugin, name string) *Plugin {
	for _, p := range all {
		if p.Name == name {
			return p
		}
	}
	return nil
}
