package verbs

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

var demoVerb = verb.Verb{
	Name: "demo", Family: verb.Tools, Summary: "log two rows, tamper with one, and catch it",
	Usage: []string{""}, Complete: verb.Words([]string{}),
	Help:     "Shows a ledger at work, in a temporary folder that it then removes.",
	Examples: []string{"arcaeon demo"},
	Setup:    func(*pflag.FlagSet) verb.Run { return demo },
}

func demo(env *verb.Env, args []string) (verb.Outcome, error) {
	if len(args) > 0 {
		return verb.Outcome{}, verb.Usagef("it takes no arguments")
	}
	folder, err := os.MkdirTemp("", "arcaeon-demo-")
	if err != nil {
		return verb.Outcome{}, err
	}
	// Printed at the end, so that a closed pipe cannot leave the folder behind.
	var story bytes.Buffer
	err = tellDemo(&story, filepath.Join(folder, "agent.jsonl"))
	_ = os.RemoveAll(folder)
	_, _ = story.WriteTo(env.Stdout)
	return verb.Done, err
}

func tellDemo(out io.Writer, path string) error {
	_, err := ledger.NewWriter(path).AppendAll([][]byte{
		[]byte(`{"tool": "refund", "result": "denied"}`),
		[]byte(`{"tool": "email", "to": "customer"}`),
	})
	if err != nil {
		return err
	}
	honest, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "An agent logs two actions. Each row's chain covers it and all before it:\n\n%s\n", honest)
	before := ledger.VerifyFile(path, ledger.Options{})
	fmt.Fprintf(out, "Anyone can check the file:\n\n%v: %d rows\n\n", before.Verdict, before.Rows)

	edited := bytes.Replace(honest, []byte("denied"), []byte("approved"), 1)
	if err := os.WriteFile(path, edited, 0o600); err != nil {
		return err
	}
	fmt.Fprintf(out, "Later, one word on line 1 is changed from \"denied\" to \"approved\":\n\n%s\n", edited)
	after := ledger.VerifyFile(path, ledger.Options{})
	fmt.Fprintf(out, "The same check now says:\n\n%v: %v\n", after.Verdict, after.FirstBreak)

	if before.Verdict != verdict.Verified || after.Verdict != verdict.Broken {
		return verdict.Refusal("the verdicts should have been VERIFIED and then BROKEN; do not rely on this build")
	}
	return nil
}
