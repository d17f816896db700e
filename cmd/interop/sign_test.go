//go:build interop

package interop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	verified     = "VERIFIED"
	broken       = "BROKEN"
	couldNotLook = "COULD NOT LOOK"
)

// An owner has a ledger, a key for it, and the sign plugin.
type owner struct {
	t                       *testing.T
	dir, ledger, note, vkey string
	logged                  int
}

func newOwner(t *testing.T) *owner {
	t.Helper()
	o := &owner{t: t, ledger: tempLedger(t)}
	o.dir, o.note = filepath.Dir(o.ledger), o.ledger+".checkpoint"
	o.arcaeon("plugin", "add", "sign").succeeded(t)
	o.vkey = o.keygen("key")
	return o
}

func (o *owner) path(name string) string { return filepath.Join(o.dir, name) }

func (o *owner) arcaeon(args ...string) result {
	cmd := command(o.t, binary, args...)
	cmd.Dir, cmd.Env = o.dir, append(os.Environ(), "ARCAEON_HOME="+o.path("home"))
	return run(cmd, "")
}

func (o *owner) keygen(file string) string {
	o.t.Helper()
	var made struct{ Vkey string }
	must(o.t, json.Unmarshal([]byte(o.arcaeon("sign", "keygen", "example.com/agent", "-o", file).succeeded(o.t)), &made))
	return made.Vkey
}

// grow appends rows that differ from all earlier ones.
func (o *owner) grow(count int) {
	o.t.Helper()
	logRows(o.t, o.ledger, numbered(fmt.Sprint("after ", o.logged), count)...)
	o.logged += count
}

// cut leaves the ledger's first rows, which still verify.
func (o *owner) cut(rows int) {
	o.t.Helper()
	write(o.t, o.ledger, strings.Join(strings.SplitAfter(read(o.t, o.ledger), "\n")[:rows], ""))
	wantVerified(o.t, o.ledger)
}

// forget removes all that checkpoints have left beside the ledger.
func (o *owner) forget() {
	o.t.Helper()
	paths, err := filepath.Glob(o.note + "*")
	must(o.t, err)
	for _, path := range paths {
		must(o.t, os.Remove(path))
	}
}

// policy writes the file "policy", which asks for a quorum of "all" or "any" of witnesses.
func (o *owner) policy(quorum string, witnesses ...*witness) {
	o.t.Helper()
	text, names := "log "+o.vkey+"\n", ""
	for _, w := range witnesses {
		text += fmt.Sprintf("witness %s %s http://%s\n", w.name, w.vkey, w.address)
		names += " " + w.name
	}
	if len(witnesses) > 0 {
		text, quorum = text+"group peers "+quorum+names+"\n", "peers"
	}
	write(o.t, o.path("policy"), text+"quorum "+quorum+"\n")
}

// witnessed returns an owner whose policy needs both of two witnesses.
func witnessed(t *testing.T) (o *owner, first, second *witness) {
	t.Helper()
	o, first, second = newOwner(t), newWitness(t, "first"), newWitness(t, "second")
	first.register(t, o.vkey)
	second.register(t, o.vkey)
	o.policy("all", first, second)
	return o, first, second
}

// A judgement is the output of checkpoint, prove or check.
type judgement struct {
	Verdict, Quorum string
	Root            []byte
	Rows, Index     int
	Uncovered       int `json:"uncovered_rows"`
	Row             map[string]any
	Witnesses       []struct{ Name, Verdict, Time string }
	Timestamp       struct{ Verdict, Time string }

	t      *testing.T
	result result
}

// judge may be called by any goroutine. Output that is no report has no verdict.
func (o *owner) judge(args ...string) judgement {
	j := judgement{t: o.t, result: o.arcaeon(args...)}
	if json.Unmarshal([]byte(j.result.stdout), &j) != nil {
		j.Verdict = ""
	}
	return j
}

func (o *owner) checkpoint(flags ...string) judgement {
	return o.judge(append([]string{"checkpoint", o.ledger, "--key", "key", "--policy", "policy"}, flags...)...)
}

// prove writes the file "proof".
func (o *owner) prove(line int) judgement {
	return o.judge("prove", o.ledger, "--line", fmt.Sprint(line), "-o", "proof")
}

func (o *owner) check(file string, flags ...string) judgement {
	return o.judge(append([]string{"check", file, "--policy", "policy"}, flags...)...)
}

func (o *owner) checkLedger(note string, flags ...string) judgement {
	return o.check(note, append([]string{"--ledger", o.ledger}, flags...)...)
}

// want requires a verdict with its exit code, and if any are given, the witnesses' verdicts.
func (j judgement) want(verdict string, witnesses ...string) judgement {
	j.t.Helper()
	if j.Verdict != verdict || j.result.code != map[string]int{verified: 0, broken: 1, couldNotLook: 3}[verdict] {
		j.t.Fatalf("want %s, got %v", verdict, j.result)
	}
	for i, want := range witnesses {
		if len(j.Witnesses) != len(witnesses) || j.Witnesses[i].Verdict != want {
			j.t.Fatalf("want the witnesses %q, got %v", witnesses, j.result)
		}
	}
	return j
}

// covers requires the number of rows in the checkpoint, and of later ones.
func (j judgement) covers(rows, later int) {
	j.t.Helper()
	if j.Rows != rows || j.Uncovered != later {
		j.t.Fatalf("want %d rows and %d uncovered, got %v", rows, later, j.result)
	}
}
