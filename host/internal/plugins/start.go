package plugins

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// startLimit allows for a virus scanner's first look at a new executable.
const startLimit = 10 * time.Second

// secrets are the variables that only a plugin that names them gets.
var secrets = []string{"ARCAEON_KEY", "ARCAEON_WITNESS_KEY", "MCP_VET_RECEIPT_KEY"}

// environment returns this process's, less the secrets that are not wanted.
func environment(wanted []string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name) // Windows ignores case
		return slices.Contains(secrets, name) && !slices.Contains(wanted, name)
	})
}

// Check reports whether the plugin is usable, and is still what was installed.
func (p *Plugin) Check() error {
	var now sdk.Manifest
	err := p.Err
	if err == nil {
		err = now.SetExecutable(p.Path())
	}
	if err == nil && now.SHA256 != p.SHA256 {
		err = errHash
	}
	if err != nil {
		return fmt.Errorf("the plugin %s cannot be used: %w; add it again, or run: arcaeon plugin remove %s", p.Name, err, p.Name)
	}
	return nil
}

// Start checks the plugin and starts it. Its log goes to stderr if ARCAEON_LOG
// asks for that.
func (p *Plugin) Start(ctx context.Context, host sdk.Host, stdout, stderr io.Writer) (*hostside.Session, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	return hostside.Start(ctx, hostside.Config{
		Name: p.Name, Path: p.Path(), Env: environment(p.Secrets), Host: host, Stdout: stdout, Stderr: stderr, Timeout: startLimit,
	})
}
