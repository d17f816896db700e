package verbs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/redact"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/host/internal/proxy"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// seamImpl names this program in the rows that it records.
const seamImpl = "arcaeon/" + verb.Version

var proxyVerb = verb.Verb{
	Name: "proxy", Family: verb.Record, Summary: "record an MCP server's tool calls, out of the agent's hands",
	Usage: []string{"--ledger PATH [FLAGS] -- COMMAND...", "--ledger PATH [FLAGS] --http-forward URL [--listen HOST:PORT]"},
	Help: `Stands between an MCP client and a server, and passes every byte unchanged. Each
tool call is on disk before the server sees it, and is refused if it cannot be.
Rows hold digests, not payloads, unless --raw is given. It exits as COMMAND does.
With --http-forward it serves HTTP until it is interrupted, and then exits 0.`,
	Examples: []string{
		"arcaeon proxy --ledger calls.jsonl --server files -- npx -y some-mcp-server",
		"arcaeon proxy --ledger calls.jsonl --http-forward http://127.0.0.1:3001/mcp --listen :8808",
	},
	Wraps: true, VersionLine: seamImpl,
	Setup: func(flags *pflag.FlagSet) verb.Run {
		c := &proxyCommand{
			ledger:    textFlag(flags, "ledger", "append to the ledger at `PATH`"),
			server:    textFlag(flags, "server", "the `LABEL` of the server in rows (default: from its command or URL)"),
			session:   textFlag(flags, "session", "the `ID` of the session in rows (default: a new UUID)"),
			raw:       flags.Bool("raw", false, "record arguments and results too, secrets and all"),
			failOpen:  flags.Bool("fail-open", false, "forward a call even if it cannot be recorded"),
			maxFrame:  countFlag(flags, "max-frame", 1, "read messages of up to `N` bytes (default 64 MiB)"),
			tape:      textFlag(flags, "tape", "also write a tape at `PATH`, for reconcile"),
			side:      textFlag(flags, "side", "the `SIDE` that the tape is from: agent (default) or tool"),
			namespace: textFlag(flags, "tape-namespace", "the tape's namespace `NS`"),
			witness:   textFlag(flags, "pin-witness", "at the end, pin the tape at the hosted witness at `URL`"),
			pair:      textFlag(flags, "tape-pair", "the other tape's namespace `NS`, to send with that pin"),
			grace:     secondsFlag(flags, "grace", 7*time.Second, "once the client has gone, stop a server that is idle for `SECONDS` (default 7)"),
			forward:   textFlag(flags, "http-forward", "forward HTTP to the server at `URL`, instead of running a COMMAND"),
			listen:    textFlag(flags, "listen", "serve HTTP on `HOST:PORT` (default: a free port of 127.0.0.1)"),
			timeout:   secondsFlag(flags, "upstream-timeout", 300*time.Second, "give up on an HTTP connection that is idle for `SECONDS` (default 300)"),
			given:     flags.Changed,
		}
		return c.run
	},
}

type proxyCommand struct {
	ledger, server, session *string
	tape, side, namespace   *string
	witness, pair           *string
	raw, failOpen           *bool
	maxFrame                *int64
	forward, listen         *string
	grace, timeout          *time.Duration
	given                   func(flag string) bool
}

func secondsFlag(flags *pflag.FlagSet, name string, initial time.Duration, usage string) *time.Duration {
	flags.Func(name, usage, func(given string) error {
		seconds, err := strconv.ParseFloat(given, 64)
		if err != nil || !(seconds > 0 && seconds < 1e9) {
			return errors.New("it must be a number of seconds above 0")
		}
		initial = time.Duration(seconds * float64(time.Second))
		return nil
	})
	return &initial
}

func (c *proxyCommand) run(env *verb.Env, command []string) (verb.Outcome, error) {
	switch {
	case *c.ledger == "":
		return verb.Outcome{}, verb.Usagef("give --ledger PATH")
	case *c.side != "" && *c.side != seam.SideAgent && *c.side != seam.SideTool:
		return verb.Outcome{}, verb.Usagef("--side must be agent or tool")
	case *c.witness != "" && *c.tape == "":
		return verb.Outcome{}, verb.Usagef("--pin-witness needs --tape PATH")
	case *c.forward != "":
		return c.runHTTP(env, command)
	case c.given("listen") || c.given("upstream-timeout"):
		return verb.Outcome{}, verb.Usagef("--listen and --upstream-timeout need --http-forward URL")
	case len(command) == 0:
		return verb.Outcome{}, verb.Usagef("give the server's COMMAND after --, or --http-forward URL")
	}
	session, err := c.open(env, "mcp-stdio", serverLabel(command))
	if err != nil {
		return verb.Outcome{}, err
	}
	ctx, stop := untilStopped()
	defer stop()
	exit := proxy.Stdio{
		Session: session, Command: command, Env: verb.Environ(), Grace: *c.grace,
		Stdin: env.Stdin, Stdout: env.Relay, Stderr: env.Stderr,
	}.Run(ctx)
	return verb.Outcome{Exit: &exit}, nil
}

func (c *proxyCommand) runHTTP(env *verb.Env, command []string) (verb.Outcome, error) {
	if len(command) > 0 || c.given("grace") {
		return verb.Outcome{}, verb.Usagef("--http-forward takes no COMMAND and no --grace")
	}
	upstream, err := proxy.ParseUpstream(*c.forward)
	if err != nil {
		return verb.Outcome{}, verb.Usagef("--http-forward: %v", err)
	}
	host, port, err := net.SplitHostPort(cmp.Or(*c.listen, ":0"))
	if err != nil || !proxy.IsPort(port) {
		return verb.Outcome{}, verb.Usagef("--listen must be HOST:PORT, such as 127.0.0.1:8808")
	}
	session, err := c.open(env, "mcp-http", upstream.Label())
	if err != nil {
		return verb.Outcome{}, err
	}
	ctx, stop := untilStopped()
	defer stop()
	exit := proxy.HTTP{
		Session: session, Upstream: upstream, Listen: net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), Timeout: *c.timeout,
	}.Run(ctx)
	return verb.Outcome{Exit: &exit}, nil
}

func (c *proxyCommand) open(env *verb.Env, kind, label string) (proxy.Session, error) {
	warn := func(message string) { env.Notef("%s", message) }
	pinTape, err := c.tapePinner(warn)
	if err != nil {
		return proxy.Session{}, err
	}
	recorder, err := seam.Open(seam.Config{
		Source: seam.Source{Seam: kind, Impl: seamImpl, Session: *c.session, Server: cmp.Or(*c.server, label)},
		Ledger: *c.ledger, Tape: seam.TapeConfig{Path: *c.tape, Side: *c.side, Namespace: *c.namespace, OverHTTP: *c.forward != ""},
		Raw: *c.raw, FailOpen: *c.failOpen, MaxFrame: max(*c.maxFrame, 0), Warn: warn, PinTape: pinTape,
	})
	if err != nil {
		return proxy.Session{}, verb.BadInput(fmt.Errorf("nothing was started: %w", err))
	}
	return proxy.Session{Recorder: recorder, Version: verb.Version, Warn: warn}, nil
}

// tapePinner returns what pins the tape, if that was asked for. A pin that is
// sure to fail is warned of now, and does not keep the server from running.
func (c *proxyCommand) tapePinner(warn func(string)) (func(seam.TapeConfig) any, error) {
	if *c.witness == "" {
		if *c.pair != "" {
			warn("--tape-pair does nothing without --pin-witness")
		}
		return nil, nil
	}
	client, err := hosted.New(*c.witness, cmp.Or(strings.TrimSpace(os.Getenv("ARCAEON_WITNESS_KEY")), hosted.EnvKey()))
	if err != nil {
		return nil, verb.BadInput(fmt.Errorf("nothing was started: --pin-witness: %w", err))
	}
	pinner := proxy.TapePinner{Client: client, Pair: *c.pair, Warn: warn}
	if err := pinner.Obstacle(*c.namespace); err != nil {
		warn("the tape will not be pinned: " + err.Error())
	}
	return pinner.Pin, nil
}

// untilStopped returns a context that a signal to stop ends. It also makes a
// closed stdout fail a write instead of ending the process unrecorded.
func untilStopped() (context.Context, func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}

// serverLabel names a server after its Python module, or else its program.
func serverLabel(command []string) string {
	command, _ = redact.Command(command)
	if i := slices.Index(command, "-m"); i >= 0 && i+1 < len(command) {
		return command[i+1]
	}
	name := filepath.Base(command[0])
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
