package host

import (
	"context"
	"fmt"
	"slices"

	"github.com/arcaeon-go/arcaeon/host/internal/plugins"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// startService starts the plugin that offers a service.
func (h *host) startService(ctx context.Context, name string) (*hostside.Session, error) {
	installed, err := plugins.Installed()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(installed, func(p *plugins.Plugin) bool {
		return slices.ContainsFunc(p.Services, func(s sdk.Service) bool { return s.Name == name })
	})
	if i < 0 {
		return nil, noService(name)
	}
	next, err := h.nested(ctx, nil, nil, h.env.Stderr)
	if err != nil {
		return nil, err
	}
	next.env.Name = h.env.Name
	return installed[i].Start(ctx, newCallbacks(next), h.env.Stderr, h.env.Stderr)
}

// noService names a service that no plugin offers.
type noService string

func (s noService) Error() string {
	return fmt.Sprintf("no installed plugin offers the service %q", string(s))
}

func (noService) Unwrap() error { return verb.ErrNoPlugin }

// service is [verb.Env.Service].
func (h *host) service(name string) (ask func([]byte) ([]byte, error), done func(), err error) {
	session, err := h.startService(h.ctx, name)
	if err != nil {
		return nil, nil, err
	}
	return func(request []byte) ([]byte, error) { return session.Ask(h.ctx, name, request) }, session.Close, nil
}
