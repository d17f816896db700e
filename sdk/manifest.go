package sdk

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// Protocol is the version of the protocol that this SDK speaks.
const Protocol = wire.Protocol

// A Manifest is the file plugin.json. With it the host can give help and find a
// verb without starting anything. A plugin run with --manifest prints its own.
type Manifest struct {
	Plugin
	Protocol   int    `json:"protocol"`
	Executable string `json:"executable"` // a file beside the manifest
	SHA256     string `json:"sha256"`     // of that file
}

// SetExecutable makes the file at path the manifest's executable.
func (m *Manifest) SetExecutable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	m.Executable, m.SHA256 = filepath.Base(path), hex.EncodeToString(hash.Sum(nil))
	return nil
}

// Validate says what is wrong with a manifest of this [Protocol], if anything is.
func (m *Manifest) Validate() error {
	switch {
	case !filepath.IsLocal(m.Executable) || strings.ContainsAny(m.Executable, `/\`) || m.Executable == ".":
		return fmt.Errorf(`"executable" is %q, which is not the name of a file beside the manifest`, m.Executable)
	case len(m.SHA256) != 2*sha256.Size || strings.Trim(m.SHA256, "0123456789abcdef") != "":
		return errors.New(`"sha256" must be 64 lower-case hex digits`)
	}
	return m.Plugin.Validate()
}

// Validate says why the host would refuse p, if it would.
func (p Plugin) Validate() error {
	var v validator
	v.names("plugin", p.Name)
	v.require(p.Version != "", "the plugin has no version")
	v.require(len(p.Verbs)+len(p.Services)+len(p.Commands)+len(p.Requires) > 0, "the plugin has no verb and no service")
	v.lines(p.Version, p.Summary)
	v.lines(p.Secrets...)

	var verbs, services []string
	for _, verb := range p.Verbs {
		verbs = append(verbs, verb.Name)
		v.lines(slices.Concat([]string{verb.Summary}, verb.Usage, verb.Examples, verb.Words, strings.Split(verb.Help, "\n"))...)
		v.require(!verb.RawArgs || len(verb.Flags) == 0, "the verb %q has RawArgs, so it cannot have flags", verb.Name)
		flags := []string{"help", "version", "legacy-exit"} // every verb has these
		shorts := "h"
		for _, flag := range verb.Flags {
			v.require(flag.Short == "" || len(flag.Short) == 1 && ValidName(flag.Short) && !strings.Contains(shorts, flag.Short),
				"the short form %.80q must be one lower-case letter that no other flag has", flag.Short)
			shorts += flag.Short
			flags = append(flags, flag.Name)
			v.lines(flag.Value, flag.Usage)
		}
		v.names("flag", flags...)
	}
	for _, service := range p.Services {
		services = append(services, service.Name)
	}
	commands := []string{"arcaeon"}
	for _, command := range p.Commands {
		commands = append(commands, command.Name)
	}
	v.names("command", commands...)
	v.names("required plugin", p.Requires...)
	v.names("verb", verbs...)
	v.names("service", services...)
	return v.err
}

// ValidName reports whether name can be that of a plugin, verb, flag or service.
func ValidName(name string) bool {
	return len(name) > 0 && len(name) <= 64 && 'a' <= name[0] && name[0] <= 'z' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// A validator keeps the first fault.
type validator struct{ err error }

func (v *validator) require(ok bool, format string, args ...any) {
	if !ok && v.err == nil {
		v.err = fmt.Errorf(format, args...)
	}
}

func (v *validator) names(kind string, names ...string) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		v.require(ValidName(name), "the %s name %.80q must be up to 64 lower-case letters, digits and hyphens, starting with a letter", kind, name)
		v.require(!seen[name], "the %s name %q is taken", kind, name)
		seen[name] = true
	}
}

// lines checks text that help will print, which must not drive the terminal.
func (v *validator) lines(texts ...string) {
	for _, text := range texts {
		v.require(!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }), "%.80q holds a control character", text)
	}
}
