package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// probeMain makes the test binary a plugin. PROBE_ variables vary its manifest
// when it is added, and plant faults when it is started.
func probeMain() {
	if len(os.Args) == 1 {
		switch os.Getenv("PROBE_FAULT") {
		case "exit":
			os.Exit(0)
		case "protocol":
			fmt.Println("1|99|unix|/nowhere|grpc|")
			time.Sleep(time.Hour)
		case "hang":
			_ = os.WriteFile("pid", fmt.Append(nil, os.Getpid()), 0o600)
			time.Sleep(time.Hour)
		}
	}
	name := cmp.Or(os.Getenv("PROBE_NAME"), "probe")
	sdk.Serve(sdk.Plugin{
		Name: name, Version: cmp.Or(os.Getenv("PROBE_VERSION"), "1.0"), Secrets: strings.Fields(os.Getenv("PROBE_SECRETS")),
		Verbs: []sdk.Verb{{
			Name: cmp.Or(os.Getenv("PROBE_VERB"), name), Summary: "do as the first argument says", Usage: []string{"ACTION [ARGS]"},
			Flags: []sdk.Flag{{Name: "to", Value: "WHO", Usage: "a flag with a value"}, {Name: "loud", Usage: "a switch"}},
			Words: []string{"echo", "cat"},
			Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
				action := c.Args[0]
				if c.Args = c.Args[1:]; action == "outcome" {
					return sdk.Outcome(c.Args[0]), nil
				}
				return sdk.Done, probeActions[action](ctx, c)
			},
		}, {
			Name: name + "-shim", Summary: "forward everything", RawArgs: true,
			Run: func(_ context.Context, c *sdk.Call) (sdk.Outcome, error) { return sdk.Forward(c.Args...) },
		}},
		Services: []sdk.Service{{Name: name + "-reverse", Serve: func(ctx context.Context, host sdk.Host, request []byte) ([]byte, error) {
			if string(request) == "again" {
				return host.Ask(ctx, name+"-reverse", request)
			}
			slices.Reverse(request)
			return request, nil
		}}},
	})
}

func say(c *sdk.Call, format string, args ...any) error {
	_, err := fmt.Fprintf(c.Stdout, format+"\n", args...)
	return err
}

var earlyStdout = os.Stdout

var probeActions = map[string]func(context.Context, *sdk.Call) error{
	"echo": func(_ context.Context, c *sdk.Call) error {
		c.Log.Info("echoing", "count", len(c.Args))
		fmt.Fprintln(c.Stderr, "a hint")
		return say(c, "%q %q %v", c.Args, c.Flags["to"], c.Has("loud"))
	},
	"print": func(context.Context, *sdk.Call) error { _, err := fmt.Fprintln(earlyStdout, "plain print"); return err },
	"env":   func(_ context.Context, c *sdk.Call) error { return say(c, "[%s]", os.Getenv(c.Args[0])) },
	"cat":   func(_ context.Context, c *sdk.Call) error { _, err := io.Copy(c.Stdout, c.Stdin); return err },
	"fail":  func(context.Context, *sdk.Call) error { return errors.New("it \x1b[2Jfailed\nbadly") },
	"usage": func(context.Context, *sdk.Call) error { return sdk.Usagef("not like that") },
	"panic": func(context.Context, *sdk.Call) error { panic("a secret") },
	"exit":  func(context.Context, *sdk.Call) error { os.Exit(0); return nil },
	"fatal": func(context.Context, *sdk.Call) error { log.Fatal("last words"); return nil },
	"stray": func(context.Context, *sdk.Call) error { go func() { panic("a secret") }(); select {} },
	"read":  func(_ context.Context, c *sdk.Call) error { _, err := os.ReadFile(c.Args[0]); return err },
	"peek": func(_ context.Context, c *sdk.Call) error {
		_, _ = c.Stdin.Read(make([]byte, 1))
		_, err := sdk.Forward(c.Args...)
		return err
	},
	"yes": func(_ context.Context, c *sdk.Call) (err error) {
		for err == nil {
			err = say(c, "y")
		}
		return err
	},
	"orphan": func(context.Context, *sdk.Call) error {
		child := exec.Command("sh", "-c", "while printf . >&2; do sleep 0.01; done")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		return child.Start()
	},
	"wait": func(ctx context.Context, c *sdk.Call) error {
		if err := say(c, "%d", os.Getpid()); err != nil || c.Has("loud") {
			time.Sleep(time.Hour)
		}
		<-ctx.Done()
		return say(c, "cleaned up")
	},
	"append": func(ctx context.Context, c *sdk.Call) error {
		chains, err := c.Host.Append(ctx, c.Args[0], []byte(c.Args[1]), []byte("{}"))
		if err != nil {
			return err
		}
		return say(c, "%s", chains)
	},
	"verify": func(ctx context.Context, c *sdk.Call) error {
		r, err := c.Host.Verify(ctx, c.Args[0], false)
		if err != nil {
			return err
		}
		return say(c, "%s|%d|%s|%s", r.Verdict, r.Rows, r.FirstBreak, r.Reason)
	},
	"run": func(ctx context.Context, c *sdk.Call) error {
		r, err := c.Host.Run(ctx, []byte(c.Flag("to")), c.Args...)
		if err != nil {
			return err
		}
		return say(c, "%d|%q|%q", r.Exit, r.Stdout, r.Stderr)
	},
	"ask": func(ctx context.Context, c *sdk.Call) error {
		reply, err := c.Host.Ask(ctx, c.Args[0], []byte(c.Args[1]))
		if err != nil {
			return err
		}
		return say(c, "%s", reply)
	},
}
