package sdk

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// Serve is a plugin's main. It returns when the host has done with the plugin,
// and ends the process if the host dies. Started by hand, it says how to install
// the plugin or, given --manifest, prints its [Manifest]. Started as one of its
// commands, it becomes arcaeon.
func Serve(p Plugin) {
	if err := p.Validate(); err != nil {
		fatal(err)
	}
	runIfCommand(p.Commands)
	if slices.Equal(os.Args[1:], []string{"--manifest"}) {
		if err := printManifest(p); err != nil {
			fatal(err)
		}
		return
	}
	if os.Getenv(wire.Handshake.MagicCookieKey) != wire.Handshake.MagicCookieValue {
		fatal(fmt.Errorf("this is the Arcaeon plugin %s %s; install it with: arcaeon plugin add %s", p.Name, p.Version, os.Args[0]))
	}

	lifeline := wire.TakeLifeline()
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		os.Exit(3)
	}()

	logger := hclog.New(&hclog.LoggerOptions{Name: p.Name, Level: wire.LogLevel(), Output: os.Stderr})
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		VersionedPlugins: wire.Set(func(broker *plugin.GRPCBroker) wire.PluginServer {
			_ = os.Unsetenv(wire.Handshake.MagicCookieKey) // no host starts the plugin's children
			return newServer(p, broker, slog.New(logHandler{logger}))
		}),
		GRPCServer: wire.NewServer,
		Logger:     logger,
	})
}

func fatal(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(2)
}

func printManifest(p Plugin) error {
	m := Manifest{Plugin: p, Protocol: Protocol}
	self, err := os.Executable()
	if err == nil {
		err = m.SetExecutable(self)
	}
	if err != nil {
		return err
	}
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", " ")
	return out.Encode(m)
}
