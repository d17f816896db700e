package plugins

import (
	"cmp"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var errHash = errors.New("its executable does not match the SHA-256 in its manifest")

// refusef reports a plugin or a source that is not acceptable.
func refusef(format string, args ...any) error { return verb.BadInput(fmt.Errorf(format, args...)) }

// An Installer adds plugins.
type Installer struct {
	// Reserved reports whether a plugin may not have a verb.
	Reserved func(plugin, verb string) bool
	// SHA256 is what an archive or an executable must hash to, if it is set.
	SHA256 string
	// Stderr gets the messages of git and go.
	Stderr io.Writer

	work string // a scratch folder
}

// Add installs a plugin from the catalogue, a folder, an executable, an archive
// or a URL. It replaces any of the same name, which it returns as well. Either
// all of that happens, or nothing does.
func (in *Installer) Add(source string) (added, replaced *Plugin, err error) {
	obtain, err := in.resolve(source)
	if err != nil {
		return nil, nil, err
	}
	folder, unlock, err := lockRoot()
	if err != nil {
		return nil, nil, err
	}
	defer unlock()

	// Not the system's temporary folder, where programs may be barred from running.
	in.work = filepath.Join(folder, ".work")
	if err := cmp.Or(os.RemoveAll(in.work), os.Mkdir(in.work, 0o700)); err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(in.work) }()

	p, err := obtain()
	if err == nil {
		err = p.refusal()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s was not added: %w", redact(source), err)
	}
	installed, err := readAll(folder)
	if err == nil {
		err = in.conflict(p, installed)
	}
	if err == nil {
		added, err = in.place(p, filepath.Join(folder, p.Name))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s was not added: %w", p.Name, err)
	}
	return added, Named(installed, p.Name), nil
}

// refusal gives p.Err its exit code: 3 for another protocol, as at a start.
func (p *Plugin) refusal() error {
	if _, ok := errors.AsType[protocolError](p.Err); ok || p.Err == nil {
		return p.Err
	}
	return verb.BadInput(p.Err)
}

// lockRoot makes installing and removing take turns.
func lockRoot() (folder string, unlock func(), err error) {
	if folder, err = root(); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(folder, ".lock"))
	if err = os.MkdirAll(folder, 0o755); err == nil {
		err = lock.Lock()
	}
	return folder, func() { _ = lock.Unlock() }, err
}

func (in *Installer) conflict(p *Plugin, installed []*Plugin) error {
	for _, v := range p.Verbs {
		if in.Reserved(p.Name, v.Name) {
			return refusef("the verb %q is arcaeon's own; give it another name", v.Name)
		}
	}
	for _, other := range installed {
		for _, offer := range p.offers() {
			if other.Name != p.Name && slices.Contains(other.offers(), offer) {
				return refusef("the plugin %s already has the %s; to replace it, first run: arcaeon plugin remove %s", other.Name, offer, other.Name)
			}
		}
	}
	return nil
}

func (p *Plugin) offers() (all []string) {
	for _, v := range p.Verbs {
		all = append(all, "verb "+v.Name)
	}
	for _, s := range p.Services {
		all = append(all, "service "+s.Name)
	}
	for _, c := range p.Commands {
		all = append(all, "command "+c.Name)
	}
	return all
}

// place copies p into folder. The executable is named after its hash, so the old
// version stays whole until the one rename of the manifest switches to the new.
func (in *Installer) place(p *Plugin, folder string) (*Plugin, error) {
	placed := &Plugin{Manifest: p.Manifest, Folder: folder}
	staged := filepath.Join(in.work, placedName(p.Name, p.SHA256))
	if err := copyExecutable(p.Path(), staged); err != nil {
		return nil, err
	}
	if err := placed.SetExecutable(staged); err != nil {
		return nil, err
	}
	if placed.SHA256 != p.SHA256 {
		return nil, verb.BadInput(errHash)
	}
	if err := checkPlatform(staged); err != nil {
		return nil, err
	}
	manifest, err := json.MarshalIndent(placed.Manifest, "", " ")
	if err != nil {
		return nil, err
	}
	stagedManifest := filepath.Join(in.work, manifestName)
	if err := create(stagedManifest, 0o644, strings.NewReader(string(manifest)+"\n")); err != nil {
		return nil, err
	}
	bin, old := binOf(folder), read(folder)
	if err := bin.checkFree(placed, old); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	if placed.Check() != nil { // else it may be running, which on Windows bars replacing it
		if err := os.Rename(staged, placed.Path()); err != nil {
			return nil, err
		}
	}
	if err := bin.link(placed); err != nil {
		return nil, err
	}
	if err := os.Rename(stagedManifest, filepath.Join(folder, manifestName)); err != nil {
		return nil, err
	}
	_ = bin.unlink(old, placed.CommandNames()) // those that only the old version had
	_ = removeExecutables(folder, placed.Executable)
	return placed, nil
}

// placedName is what an installed executable is called.
func placedName(plugin, sha256 string) string {
	return executableName("arcaeon-" + plugin + "-" + sha256[:hashInName])
}

const hashInName = 12

// removeExecutables removes what place has put in a plugin's folder, but for keep.
// Anything else is the user's: ARCAEON_HOME may be a project with its own "plugins".
func removeExecutables(folder, keep string) (err error) {
	entries, _ := os.ReadDir(folder)
	pattern := placedName(filepath.Base(folder), strings.Repeat("?", hashInName))
	for _, entry := range entries {
		if placed, _ := filepath.Match(pattern, entry.Name()); placed && entry.Name() != keep {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

// checkPlatform keeps a build for another system from replacing one that works.
// Only Linux is strict about the processor; the others can emulate.
func checkPlatform(executable string) error {
	info, err := buildinfo.ReadFile(executable)
	if err != nil {
		return nil //nolint:nilerr // it is not Go, so there is no telling
	}
	for _, setting := range info.Settings {
		if setting.Key == "GOOS" && setting.Value != runtime.GOOS ||
			setting.Key == "GOARCH" && setting.Value != runtime.GOARCH && runtime.GOOS == "linux" {
			return refusef("it was built for %s, and this is %s/%s", setting.Value, runtime.GOOS, runtime.GOARCH)
		}
	}
	return nil
}

func executableName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func copyExecutable(from, to string) error {
	if info, err := os.Stat(from); err != nil || !info.Mode().IsRegular() {
		return refusef("its executable %s is not there", filepath.Base(from))
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return create(to, 0o755, source)
}

// create writes a new file and syncs it, so that a rename cannot outlast its content.
func create(path string, mode os.FileMode, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// Remove uninstalls a plugin, usable or not, and its commands.
func Remove(p *Plugin) error {
	_, unlock, err := lockRoot()
	if err != nil {
		return err
	}
	defer unlock()
	if err := binOf(p.Folder).unlink(p, nil); err != nil {
		return err
	}
	if info, err := os.Lstat(p.Folder); err == nil && !info.IsDir() { // a link to a folder of the user's
		return os.Remove(p.Folder)
	}
	// Without its manifest it is gone, whatever becomes of the rest.
	if err := os.RemoveAll(filepath.Join(p.Folder, manifestName)); err != nil {
		return err
	}
	err = removeExecutables(p.Folder, "")
	_ = os.Remove(p.Folder) // if nothing else is in it
	return err
}
