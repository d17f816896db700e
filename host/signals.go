package host

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/arcaeon-go/arcaeon/sdk/hostside"
)

// untilSignal runs work, which drives a plugin, with a context that a signal
// cancels. Once work has cleaned up, the process ends as that signal ends a
// built-in verb. Where it cannot, exit is the code that a shell would report.
func (h *host) untilSignal(work func(context.Context) error) (exit int, err error) {
	if !h.ownsSignals {
		return 0, work(h.ctx)
	}
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(caught, s)
		}
	}
	// With this, a closed stdout fails the write instead of ending the process.
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	defer signal.Stop(pipes)
	defer signal.Stop(caught)

	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- guarded(func() error { return work(ctx) }) }()

	var received os.Signal
	select {
	case received = <-caught:
		cancel()
		select {
		case <-done: //nolint:errcheck // the signal is the outcome
		case <-caught: // the user insists
		case <-time.After(2 * hostside.Grace): // stdout is blocked
		}
	case err = <-done:
		if errors.Is(h.stdout.err, syscall.EPIPE) {
			return 128 + int(syscall.SIGPIPE), nil
		}
		select {
		case received = <-caught: // it reached the plugin first
		default:
			return 0, err
		}
	}
	signal.Stop(caught)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second)
	}
	return 128 + int(received.(syscall.Signal)), nil
}
