// Package relay lets this process stand in for a command that it runs, as far as
// signals go.
package relay

import (
	"os"
	"os/signal"
	"sync/atomic"
	"time"
)

// Signals catches the signals that are meant for the command. Its zero value is ready.
type Signals struct {
	caught      chan os.Signal
	interrupted atomic.Bool
}

// Catch keeps signals from ending this process, and returns those that the
// command has not been sent too. One that is ignored, as under nohup, stays so.
func (s *Signals) Catch() <-chan os.Signal {
	s.caught = make(chan os.Signal, len(relayed))
	for _, sig := range relayed {
		if !signal.Ignored(sig) {
			signal.Notify(s.caught, sig)
		}
	}
	onward := make(chan os.Signal, len(relayed))
	go func(caught <-chan os.Signal) {
		for sig := range caught {
			if sig == os.Interrupt {
				s.interrupted.Store(true)
			}
			if !fromKeyboard(sig) {
				select {
				case onward <- sig:
				default: // the command has ended
				}
			}
		}
	}(s.caught)
	return onward
}

// Stop gives signals their usual effect again.
func (s *Signals) Stop() {
	if s.caught != nil {
		signal.Stop(s.caught)
		close(s.caught)
		s.caught = nil
	}
}

// Follow is told of the signal that ended the command. If that is an interrupt
// which this process got too, it ends the same way: only then does a shell stop
// its script at Ctrl-C.
func (s *Signals) Follow(sig os.Signal) {
	if sig != os.Interrupt || !s.interrupted.Load() {
		return
	}
	s.Stop()
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
		time.Sleep(time.Second)
	}
}
