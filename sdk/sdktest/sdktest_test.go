package sdktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/sdk"
)

var echo = sdk.Plugin{Name: "echo", Version: "1", Verbs: []sdk.Verb{{
	Name: "echo", Flags: []sdk.Flag{{Name: "to", Value: "WHO"}, {Name: "loud"}},
	Run: func(_ context.Context, c *sdk.Call) (sdk.Outcome, error) {
		fmt.Fprintln(c.Stderr, c.Args, c.Flag("to"), c.Has("loud"))
		_, err := io.Copy(c.Stdout, c.Stdin)
		return sdk.Done, err
	},
}}}

func TestRun(t *testing.T) {
	got := Run(t, echo, Command{Args: strings.Fields("echo --to a x --to=b --loud --loud=false -- --y"), Stdin: strings.NewReader("in")})
	if want := (Result{Outcome: sdk.Done, Stdout: "in", Stderr: "[x --y] b false\n"}); got != want {
		t.Errorf("got %+v", got)
	}
	if _, ok := errors.AsType[*sdk.UsageError](Run(t, echo, Command{Args: []string{"echo", "--nope"}}).Err); !ok {
		t.Error("an unknown flag was no usage error")
	}
}

func TestHost(t *testing.T) {
	ctx := t.Context()
	h := &Host{
		Reports:  map[string]*sdk.Report{"bad": {Verdict: sdk.Broken}},
		Verbs:    map[string]func([]byte, []string) *sdk.Result{"cat": func(in []byte, _ []string) *sdk.Result { return &sdk.Result{Stdout: in} }},
		Services: []sdk.Service{{Name: "same", Serve: func(_ context.Context, _ sdk.Host, b []byte) ([]byte, error) { return b, nil }}},
	}
	if _, err := h.Append(ctx, "none", []byte("{}"), []byte("null")); err == nil {
		t.Error("null was taken for a row")
	}
	if chains, err := h.Append(ctx, "good", []byte("{}"), []byte("{}")); err != nil || len(chains) != 2 {
		t.Errorf("got %q, %v", chains, err)
	}
	for path, want := range map[string]sdk.Outcome{"good": sdk.Verified, "bad": sdk.Broken, "none": sdk.CouldNotLook} {
		if r, err := h.Verify(ctx, path, false); err != nil || r.Verdict != want {
			t.Errorf("%s: got %+v, %v", path, r, err)
		}
	}
	known, _ := h.Run(ctx, []byte("x"), "cat")
	unknown, _ := h.Run(ctx, nil, "dog")
	if string(known.Stdout) != "x" || unknown.Exit != 2 {
		t.Errorf("got %+v and %+v", known, unknown)
	}
	reply, _ := h.Ask(ctx, "same", []byte("x"))
	if _, err := h.Ask(ctx, "other", nil); string(reply) != "x" || err == nil {
		t.Errorf("got %q and %v", reply, err)
	}
}
