package hostside

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/arcaeon-go/arcaeon/sdk"
	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// Run runs one of the plugin's verbs on the arguments, flags and Stdin of c.
// When ctx is done the verb is interrupted and, after [Grace], killed.
//
// If the verb reads standard input, a Read of c.Stdin may outlast Run.
func (s *Session) Run(ctx context.Context, verb string, c *sdk.Call) (sdk.Outcome, error) {
	// The stream outlives ctx, so that a verb can still say its last words.
	live, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(Grace, s.process.kill)
		_, _ = s.plugin.Interrupt(live, &wire.Empty{})
	})()

	start := &wire.Start{Verb: verb, Args: wire.Bytes(c.Args)}
	for name, values := range c.Flags {
		start.Flags = append(start.Flags, &wire.Flag{Name: name, Values: wire.Bytes(values)})
	}
	stream, err := s.plugin.Run(live)
	if err == nil {
		err = stream.Send(&wire.Input{Kind: &wire.Input_Start{Start: start}})
	}
	for reading := false; err == nil; {
		var out *wire.Output
		out, err = stream.Recv()
		switch kind := out.GetKind().(type) {
		case *wire.Output_Stdout:
			if _, err := s.process.stdout.Write(kind.Stdout); err != nil {
				return sdk.CouldNotLook, err
			}
		case *wire.Output_Stderr:
			_, _ = s.process.stderr.Write(kind.Stderr)
		case *wire.Output_WantStdin:
			if !reading {
				reading = true
				go sendStdin(stream, c.Stdin)
			}
		case *wire.Output_Result:
			if reading && kind.Result.GetFailure().GetKind() == wire.Failure_FORWARD {
				return sdk.CouldNotLook, s.failure("forwarded after reading standard input, which would lose that input")
			}
			return sdk.Outcome(kind.Result.GetOutcome()), kind.Result.GetFailure().Err()
		}
	}
	return sdk.CouldNotLook, s.lost(ctx)
}

func sendStdin(stream wire.Plugin_RunClient, stdin io.Reader) {
	buffer := make([]byte, wire.MaxChunk)
	for {
		n, err := stdin.Read(buffer)
		if n > 0 && stream.Send(&wire.Input{Kind: &wire.Input_Stdin{Stdin: buffer[:n]}}) != nil {
			return
		}
		if errors.Is(err, io.EOF) {
			_ = stream.CloseSend()
			return
		}
		if err != nil {
			_ = stream.Send(&wire.Input{Kind: &wire.Input_StdinError{StdinError: []byte(err.Error())}})
			return
		}
	}
}
