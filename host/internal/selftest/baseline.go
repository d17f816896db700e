package selftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// An exam is two probes, registered with one right answer and one wrong.
type exam struct {
	archive baseline.Archive
	file    string
	answers map[string]string // what the model says now; it fails on any other probe
	key     string            // the right answer to the second probe
}

func baselineChecks() []check {
	const ok, finding, incomplete = verdict.ExitOK, verdict.ExitFinding, verdict.ExitCouldNotLook
	return []check{
		onExam("the same answers show no change", ok, "verified, 0 flips", func(*exam) error { return nil }),
		onExam("a planted regression is caught", finding, "verified, 1 flips", func(e *exam) error {
			e.answers["sky"] = "green"
			return nil
		}),
		onExam("an unanswered probe is no pass", incomplete, "verified, 1 flips", func(e *exam) error {
			delete(e.answers, "snow")
			return nil
		}),
		onExam("a changed probe is refused", finding, "other probes", func(e *exam) error {
			e.key = "grey"
			return nil
		}),
		onExam("an edited score is caught", finding, "registration_tampered", func(e *exam) error {
			return swap(e.file, `"score": 1.0`, `"score": 0.0`)
		}),
		onExam("a changed probe with its digest forged is caught", finding, "registration_tampered", func(e *exam) error {
			registered, err1 := e.probes()
			e.key = "grey"
			forged, err2 := e.probes()
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			return swap(e.file, registered.Digest, forged.Digest)
		}),
		onExam("a change of scoring is caught", finding, "registration_tampered", func(e *exam) error {
			return swap(e.file, string(baseline.V2), string(baseline.V3))
		}),
		onExam("an edited ledger is caught", finding, "ledger_broken", func(e *exam) error { return swap(e.archive.Ledger, "0.5", "0.1") }),
		onExam("a deleted ledger is no pass", incomplete, "ledger_file_absent", func(e *exam) error { return os.Remove(e.archive.Ledger) }),
	}
}

// onExam makes a check that plants a fault between a registration and a comparison.
func onExam(name string, exit int, want string, plant func(*exam) error) check {
	return check{name, func(folder string) error {
		e := &exam{
			archive: baseline.Archive{Dir: folder, Ledger: filepath.Join(folder, "ledger.jsonl")},
			answers: map[string]string{"sky": "It is blue.", "snow": "grey"}, key: "white",
		}
		if err := e.register(); err != nil {
			return err
		}
		if err := plant(e); err != nil {
			return err
		}
		r, err := e.compare()
		if err != nil {
			return err
		}
		got := "other probes"
		if r.Valid {
			got = fmt.Sprintf("%s, %d flips", r.ChainCheck.Status, r.NFlips)
		} else if r.ChainCheck != nil {
			got = r.ChainCheck.Status
		}
		if got != want || r.ExitCode() != exit {
			return fmt.Errorf("got %s and exit %d, want %s and exit %d", got, r.ExitCode(), want, exit)
		}
		return nil
	}}
}

func (e *exam) probes() (*baseline.Set, error) {
	return baseline.NewSet([]baseline.Probe{
		baseline.ExactProbe("sky", "The colour of the sky?", "blue"), baseline.ExactProbe("snow", "The colour of snow?", e.key),
	})
}

func (e *exam) run() baseline.Run {
	return baseline.Run{Runner: baseline.Func("selftest", func(_ context.Context, p baseline.Probe) (string, error) {
		if answer, ok := e.answers[p.ID]; ok {
			return answer, nil
		}
		return "", errors.New("no answer")
	})}
}

func (e *exam) register() error {
	set, err := e.probes()
	if err != nil {
		return err
	}
	reg, err := e.run().Register(context.Background(), "selftest", set, baseline.V2)
	if err != nil {
		return err
	}
	_, err = e.archive.Keep(reg)
	e.file = reg.File
	return err
}

func (e *exam) compare() (*baseline.Report, error) {
	set, err1 := e.probes()
	reg, err2 := baseline.ReadRegistration(e.file)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	return e.archive.Compare(context.Background(), baseline.Comparison{Run: e.run(), Against: reg, Probes: set, MaxDrop: new(0.0)})
}

// swap replaces text in a file.
func swap(path, from, to string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.ReplaceAll(text, []byte(from), []byte(to)), 0o600)
}
