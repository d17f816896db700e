package main

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arcaeon-go/arcaeon/core/hosted/hostedtest"
)

// witness drives a hosted witness on loopback, which lasts as long as the script:
//
//	witness start               sets ARCAEON_WITNESS_URL, and KEY to a key that it knows
//	witness stop
//	witness set NAME VALUE      prefix, extras, cap or credits
//	witness next PATH FAULT     see hostedtest.Faults
//	witness next PATH CODE BODY
//	witness got                 prints the requests since the last time, one a line
func witness(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		w := hostedtest.Start()
		witnesses.Store(ts, w)
		ts.Defer(w.Close)
		ts.Setenv("ARCAEON_WITNESS_URL", w.URL)
		ts.Setenv("KEY", hostedtest.Key)
		return
	}
	running, _ := witnesses.Load(ts)
	switch w := running.(*hostedtest.Witness); {
	case args[0] == "stop":
		w.Close()
	case args[0] == "got":
		fmt.Fprint(ts.Stdout())
		for _, r := range w.Requests() {
			fmt.Fprintln(ts.Stdout(), r.Method, r.Target, r.Body, r.Header.Get("Authorization"))
		}
	case args[0] == "set":
		w.Set(func(s *hostedtest.Settings) {
			_, err := fmt.Sscan(args[2], map[string]any{"prefix": &s.Prefix, "extras": &s.Extras, "cap": &s.Cap, "credits": &s.Credits}[args[1]])
			ts.Check(err)
		})
	case args[0] == "next" && len(args) == 4:
		status, err := strconv.Atoi(args[2])
		ts.Check(err)
		w.Next(args[1], hostedtest.Answer(status, args[3]))
	case args[0] == "next" && hostedtest.Faults[args[2]] != nil:
		w.Next(args[1], hostedtest.Faults[args[2]])
	default:
		ts.Fatalf("unknown use of witness")
	}
}

// witnesses holds the witness of each script.
var witnesses sync.Map
