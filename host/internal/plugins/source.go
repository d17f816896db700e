package plugins

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// An obtainer fetches, unpacks or builds a plugin, in the scratch folder.
type obtainer func() (*Plugin, error)

// resolve works out what kind of source was given, and touches nothing.
func (in *Installer) resolve(source string) (obtainer, error) {
	if in.SHA256 != "" && (len(in.SHA256) != 64 || strings.Trim(in.SHA256, "0123456789abcdefABCDEF") != "") {
		return nil, refusef("--sha256 must be 64 hex digits")
	}
	info, err := os.Stat(source)
	var obtain obtainer
	switch {
	case sdk.ValidName(source):
		obtain, err = fromCatalogue(source, err == nil)
	case err != nil && isURL(source):
		return in.resolveURL(source)
	case err != nil:
		return nil, refusef("%w; give a first-party name, a path, a git URL or an archive", err)
	case info.Mode().IsRegular():
		return func() (*Plugin, error) { return in.fromFile(source, source) }, nil
	case strings.HasSuffix(filepath.Clean(source), ".git"):
		obtain = func() (*Plugin, error) { return in.fromGit(source, "") }
	default:
		obtain = func() (*Plugin, error) { return in.fromFolder(source) }
	}
	if err == nil && in.SHA256 != "" {
		err = errNothingToHash
	}
	return obtain, err
}

var errNothingToHash = refusef("--sha256 applies only to an archive or an executable")

// fromCatalogue never looks in the working folder, where anything might lie.
func fromCatalogue(name string, alsoHere bool) (obtainer, error) {
	catalogue := Catalogue()
	if p := Named(catalogue, name); p != nil {
		return func() (*Plugin, error) { return p, nil }, nil
	}
	if name == vetTS && !alsoHere {
		return nil, refusef(howToBuildVetTS)
	}
	if alsoHere {
		return nil, refusef("%s is not a first-party plugin; for the one in this folder, run: arcaeon plugin add ./%s", name, name)
	}
	if len(catalogue) == 0 {
		return nil, refusef("no catalogue of first-party plugins is installed with this arcaeon; use \"make install\" or a whole release archive")
	}
	return nil, refusef("%s is not a first-party plugin; those are: %s", name, strings.Join(Names(catalogue), ", "))
}

// Names returns the names of plugins.
func Names(all []*Plugin) (names []string) {
	for _, p := range all {
		names = append(names, p.Name)
	}
	return names
}

// fromFile takes an archive or an executable. name is what the user called it.
func (in *Installer) fromFile(path, name string) (*Plugin, error) {
	if in.SHA256 != "" {
		var file sdk.Manifest
		if err := file.SetExecutable(path); err != nil {
			return nil, err
		}
		if !strings.EqualFold(file.SHA256, in.SHA256) {
			return nil, verdict.Refusal("its SHA-256 is " + file.SHA256 + ", not the one given")
		}
	}
	unpack := unpackerFor(name)
	if unpack == nil {
		p, err := describe(path)
		if err != nil {
			err = fmt.Errorf("its name is not that of an archive (.tar.gz, .tgz, .tar, .zip), and %w", err)
		}
		return p, err
	}
	folder := filepath.Join(in.work, "unpacked")
	if err := extract(unpack, path, folder); err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(folder); len(entries) == 1 && entries[0].IsDir() {
		folder = filepath.Join(folder, entries[0].Name())
	}
	return in.fromFolder(folder)
}

// fromFolder builds Go source, or else takes a manifest and its executable.
func (in *Installer) fromFolder(folder string) (*Plugin, error) {
	if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil {
		p := read(folder)
		if errors.Is(p.Err, os.ErrNotExist) {
			return nil, refusef("it holds neither go.mod nor %s", manifestName)
		}
		return p, nil
	}
	built := filepath.Join(in.work, executableName("built"))
	if err := in.tool(folder, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built, "."); err != nil {
		return nil, err
	}
	return describe(built)
}

// tool runs git or go.
func (in *Installer) tool(folder, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, in.Stderr, in.Stderr
	cmd.Env = append(verb.Environ(), "GOWORK=off")
	hostside.DieWithHost(cmd)
	err := cmd.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("this source needs %s, which is not on PATH; install it, or add a prebuilt archive", name)
	} else if err != nil {
		return fmt.Errorf("%s failed (%w)", name, err)
	}
	return nil
}

// describe asks an executable for its manifest.
func describe(path string) (*Plugin, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "--manifest")
	var stdout, stderr firstBytes
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = verb.Environ(), &stdout, &stderr, time.Second
	hostside.DieWithHost(cmd)
	if err := cmd.Run(); ctx.Err() != nil {
		return nil, fmt.Errorf("it did not print its manifest within %v", startLimit)
	} else if err != nil {
		said, _, _ := bytes.Cut(stderr, []byte("\n"))
		return nil, refusef("it does not run as a plugin (%w) %.200s", err, said)
	}
	p := &Plugin{Folder: filepath.Dir(path)}
	p.Manifest, p.Err = decode(bytes.NewReader(stdout))
	p.Executable = filepath.Base(path)
	return p, nil
}

// firstBytes keeps just more than a manifest may have.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), maxManifest+1-len(*b))]...)
	return len(p), nil
}
