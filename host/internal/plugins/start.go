package plugins

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// startLimit allows for a virus scanner's first look at a new executable.
const startLimit = 10 * time.Second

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
		Name: p.Name, Path: p.Path(), Env: verb.Environ(p.Secrets...), Host: host, Stdout: stdout, Stderr: stderr, Timeout: startLimit,
	})
}
