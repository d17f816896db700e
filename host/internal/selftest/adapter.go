package selftest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/hook"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/reconcile"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const (
	echoCall   = `{"id": 1, "method": "tools/call", "params": {"name": "echo", "arguments": {"text": "hi"}}}`
	echoAnswer = `{"id": 1, "result": {"content": [{"type": "text", "text": "hi"}]}}`
)

// adapterChecks try what proxy, hook and reconcile run on.
func adapterChecks() []check {
	return []check{
		{"a call is on record before it is let through", func(folder string) error {
			s, err := newSeam(folder, seam.SideAgent)
			if err != nil {
				return err
			}
			admitted := s.ask(echoCall)
			return errors.Join(require(admitted, "it was refused"), s.holds(`"evt": "tool_call_begin"`), s.end())
		}},
		{"an answer is paired with its call, by known digests", func(folder string) error {
			s, err := recordCall(folder, seam.SideAgent, echoAnswer)
			if err != nil {
				return err
			}
			return s.holds(`c6407aeb", "status": "ok"`)
		}},
		{"a call with no answer is not recorded as answered", func(folder string) error {
			s, err := recordCall(folder, seam.SideAgent, strings.Replace(echoAnswer, "1", `"1"`, 1))
			if err != nil {
				return err
			}
			return s.holds(`"status": "unanswered"`)
		}},
		{"a call that cannot be recorded is refused", func(folder string) error {
			s, err := newSeam(folder, seam.SideAgent)
			if err != nil {
				return err
			}
			return errors.Join(os.Mkdir(s.ledger, 0o700), require(!s.ask(echoCall), "it was let through"))
		}},
		{"two ends that saw the same are MATCHED", reconciles(echoAnswer, verdict.Matched)},
		{"an answer changed on the way is ALTERED", reconciles(strings.Replace(echoAnswer, "hi", "bye", 1), verdict.Altered)},
		{"an answer that never arrived is MISSING", reconciles("", verdict.Missing)},
		{"a hook's payload is recorded, even if it cannot be read", func(folder string) error {
			s := testSeam{ledger: filepath.Join(folder, "hook.jsonl")}
			_, err := hook.Recorder{Ledger: ledger.NewWriter(s.ledger)}.Record(strings.NewReader(`{"hook_event_name": "PreToo`))
			return errors.Join(err, s.holds(`"evt": "frame_unread"`))
		}},
	}
}

// reconciles holds the tool's tape against that of an agent which got answer.
func reconciles(answer string, want verdict.Verdict) func(string) error {
	return func(folder string) error {
		agent, err1 := recordCall(folder, seam.SideAgent, answer)
		tool, err2 := recordCall(folder, seam.SideTool, echoAnswer)
		got := reconcile.Files(agent.tape, tool.tape, nil).Verdict
		return errors.Join(err1, err2, require(got == want, "they are "+got.String()))
	}
}

func require(ok bool, otherwise string) error {
	if !ok {
		return errors.New(otherwise)
	}
	return nil
}

type testSeam struct {
	*seam.Recorder
	ledger, tape string
}

func newSeam(folder, side string) (s testSeam, err error) {
	s.ledger, s.tape = filepath.Join(folder, side+".jsonl"), filepath.Join(folder, side+".tape.jsonl")
	s.Recorder, err = seam.Open(seam.Config{Ledger: s.ledger, Tape: seam.TapeConfig{Path: s.tape, Side: side}})
	return s, err
}

// recordCall records a whole session of one call.
func recordCall(folder, side, answer string) (testSeam, error) {
	s, err := newSeam(folder, side)
	if err != nil {
		return s, err
	}
	s.ask(echoCall)
	s.Answers("", s.frame(answer))
	return s, s.end()
}

func (s testSeam) frame(text string) *seam.Frame {
	f := s.NewFrame()
	_, _ = f.Write([]byte(text))
	return f
}

func (s testSeam) ask(request string) (admitted bool) {
	return s.Requests("", s.frame(request)).Refused == nil
}

func (s testSeam) end() error { return s.End(&seam.Ending{Reason: "child_exit"}) }

// holds requires that the ledger verifies, and has part in it.
func (s testSeam) holds(part string) error {
	text, err := os.ReadFile(s.ledger)
	if got := ledger.VerifyFile(s.ledger, ledger.Options{}).Verdict; err == nil && (got != verdict.Verified || !strings.Contains(string(text), part)) {
		return fmt.Errorf("the ledger is %v, and must hold %s", got, part)
	}
	return err
}
