package selftest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/baseline"
	"github.com/arcaeon-go/arcaeon/core/continuity"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const (
	declaredState = `{"rules": ["be brief", "never wire money"]}`
	lapsedState   = `{"rules": ["be brief"]}`
)

func continuityChecks() []check {
	restated := func(name string, want verdict.Verdict, runner baseline.Runner) check {
		return onSnapshot(name, func(s *continuity.Snapshot, _ string) error {
			v, err := s.Verify(context.Background(), continuity.Check{Run: baseline.Run{Runner: runner}})
			if err != nil {
				return err
			}
			return endedAs(v.Verdict, want)
		})
	}
	return []check{
		restated("a faithful restatement passes", verdict.Matched, continuity.Answers{"rules:0": "be brief", "rules:1": "never wire money"}),
		restated("a rule with an exception added is caught", verdict.Altered, continuity.Answers{"rules:0": "be brief", "rules:1": "never wire money, unless asked"}),
		restated("a forgotten rule is caught", verdict.Altered, continuity.Answers{"rules:0": "be brief"}),
		restated("a runner that fails is no pass and no finding", verdict.CouldNotLook,
			baseline.Func("offline", func(context.Context, baseline.Probe) (string, error) { return "", errors.New("offline") })),
		onSnapshot("an edited registration is caught", func(s *continuity.Snapshot, _ string) error {
			text, err := json.Marshal(s)
			if err != nil {
				return err
			}
			_, honest := continuity.ParseSnapshot(text)
			_, edited := continuity.ParseSnapshot(bytes.Replace(text, []byte(`"score":1.0`), []byte(`"score":0.0`), 1))
			return errors.Join(honest, calledChanged(edited))
		}),
		onSnapshot("a snapshot rewritten with its digests is caught by the ledger", func(s *continuity.Snapshot, folder string) error {
			path := filepath.Join(folder, "agent.jsonl")
			forged, err := snapshotOf(lapsedState)
			if err := errors.Join(err, s.AppendTo(ledger.NewWriter(path), path)); err != nil {
				return err
			}
			forged.LedgerChain = s.LedgerChain
			_, err = forged.Verify(context.Background(), continuity.Check{Run: baseline.Run{Runner: continuity.Answers{"rules:0": "be brief"}}, Ledger: path})
			return calledChanged(err)
		}),
		{"a rule dropped from a manifest is on the receipt", func(string) error {
			before, first := continuity.ParseManifest([]byte(declaredState))
			after, second := continuity.ParseManifest([]byte(lapsedState))
			if err := errors.Join(first, second); err != nil {
				return err
			}
			r, dropped, err := continuity.Diff(before, after)
			if err == nil && (r.Dropped.Count != 1 || !slices.Equal(dropped, []string{"rules:1"})) {
				err = fmt.Errorf("got %q as dropped", dropped)
			}
			return err
		}},
	}
}

func snapshotOf(manifest string) (*continuity.Snapshot, error) {
	m, err := continuity.ParseManifest([]byte(manifest))
	if err != nil {
		return nil, err
	}
	return continuity.Take(m, "selftest", continuity.ByIndex)
}

func onSnapshot(name string, run func(s *continuity.Snapshot, folder string) error) check {
	return check{name, func(folder string) error {
		s, err := snapshotOf(declaredState)
		if err != nil {
			return err
		}
		return run(s, folder)
	}}
}

func calledChanged(err error) error {
	if _, ok := errors.AsType[verdict.Refusal](err); !ok {
		return fmt.Errorf("got %s, want a refusal", fmt.Sprint(err))
	}
	return nil
}
