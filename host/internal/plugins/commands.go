package plugins

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// A bin is the folder of the plugins' commands. Each is a hard link to its
// plugin's executable, or else a copy. Other programs may live there too.
type bin string

// binOf returns the bin that goes with an installed plugin's folder.
func binOf(folder string) bin { return bin(filepath.Join(folder, "..", "..", "bin")) }

// Bin returns the folder that holds an installed plugin's commands.
func (p *Plugin) Bin() string { return string(binOf(p.Folder)) }

// CommandNames returns the names of the plugin's commands.
func (p *Plugin) CommandNames() (names []string) {
	for _, c := range p.Commands {
		names = append(names, c.Name)
	}
	return names
}

func (b bin) path(command string) string { return filepath.Join(string(b), executableName(command)) }

// checkFree refuses to replace a file that is from neither p nor its old version,
// or to hide a program on PATH, as a command called "git" would.
func (b bin) checkFree(p, old *Plugin) error {
	for _, name := range p.CommandNames() {
		path := b.path(name)
		if _, err := os.Lstat(path); err == nil && !hasHash(path, p.SHA256) && !b.isOf(old, name) {
			return refusef("%s is another program, so it was left alone; move it, or uninstall the package that it came with", path)
		}
		if found := b.otherOnPath(name); found != "" && !isOurName(name) {
			return refusef("its command %s would hide the program %s; give the command another name", name, found)
		}
	}
	return nil
}

// isOurName reports whether a command may hide another, as a shim does the Python one.
func isOurName(command string) bool {
	return strings.HasPrefix(command, "arcaeon-") || command == "mcp-vet"
}

// otherOnPath returns the first program of that name on PATH that is not the one in b.
func (b bin) otherOnPath(command string) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		found, err := exec.LookPath(filepath.Join(folder, command))
		if err == nil && !durable.SamePath(found, b.path(command)) {
			return found
		}
	}
	return ""
}

// link makes p's commands, each in one step.
func (b bin) link(p *Plugin) error {
	if len(p.Commands) == 0 {
		return nil
	}
	host, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(string(b), 0o755)
	}
	if err != nil {
		return err
	}
	name, origin := hostside.OriginFile(host, filepath.Dir(string(b)))
	if err := durable.Replace(filepath.Join(string(b), name), origin); err != nil {
		return err
	}
	if err := os.Chmod(filepath.Join(string(b), name), 0o644); err != nil { // as readable as the commands
		return err
	}
	staged := filepath.Join(string(b), ".arcaeon-unfinished")
	defer func() { _ = os.Remove(staged) }()
	for _, name := range p.CommandNames() {
		if hasHash(b.path(name), p.SHA256) { // it may be running, which on Windows bars replacing it
			continue
		}
		_ = os.Remove(staged)
		if err = os.Link(p.Path(), staged); err != nil {
			err = copyExecutable(p.Path(), staged)
		}
		if err == nil {
			err = os.Rename(staged, b.path(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unlink removes the commands of p, but for those in keep.
func (b bin) unlink(p *Plugin, keep []string) (err error) {
	entries, _ := os.ReadDir(string(b))
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), executableName(""))
		if !slices.Contains(keep, name) && b.isOf(p, name) {
			err = errors.Join(err, os.Remove(b.path(name)))
		}
	}
	return err
}

// isOf reports whether a command is that of an installed plugin. A link is known
// as such even if the manifest or the executable has been damaged.
func (b bin) isOf(p *Plugin, command string) bool {
	info, err := os.Lstat(b.path(command))
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(p.Folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		file, err := os.Lstat(filepath.Join(p.Folder, entry.Name()))
		return err == nil && os.SameFile(info, file)
	}) || slices.Contains(p.CommandNames(), command) && hasHash(b.path(command), p.SHA256)
}

// hasHash is false of a symbolic link, which is the user's wherever it leads.
func hasHash(path, sha256 string) bool {
	var file sdk.Manifest
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && file.SetExecutable(path) == nil && file.SHA256 == sha256
}
