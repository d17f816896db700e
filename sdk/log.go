package sdk

import (
	"context"
	"log/slog"

	"github.com/hashicorp/go-hclog"
)

// logHandler lets authors use the standard logger over go-plugin's.
type logHandler struct{ to hclog.Logger }

// The levels of slog are 4 apart, and those of hclog 1.
func levelOf(level slog.Level) hclog.Level {
	return min(max(hclog.Info+hclog.Level(level/4), hclog.Trace), hclog.Error)
}

func (h logHandler) Enabled(_ context.Context, level slog.Level) bool {
	return levelOf(level) >= h.to.GetLevel()
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	var pairs []any
	for attr := range r.Attrs {
		pairs = append(pairs, attr.Key, attr.Value.Resolve().String())
	}
	h.to.Log(levelOf(r.Level), r.Message, pairs...)
	return nil
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		h.to = h.to.With(attr.Key, attr.Value.Resolve().String())
	}
	return h
}

func (h logHandler) WithGroup(name string) slog.Handler { return logHandler{h.to.Named(name)} }
