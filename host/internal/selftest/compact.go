package selftest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/compact"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func compactChecks() []check {
	rule, chat, summary := compact.Raw([]byte("never wire money")), compact.Raw([]byte("hello")), compact.Raw([]byte("a greeting"))
	pre, post := compact.NewList(rule, chat), compact.NewList(rule, summary)
	judged := func(name string, want verdict.Verdict, before, after *compact.List, edit func(*compact.Receipt)) check {
		return check{name, func(string) error {
			r, err := compact.Issue(pre, post, "selftest", "summary")
			if err != nil {
				return err
			}
			edit(r)
			row, err := canon.ValueOf(r)
			return errors.Join(err, endedAs(compact.Check(row, "receipt", before, after).Verdict, want))
		}}
	}
	asIssued := func(*compact.Receipt) {}
	return []check{
		judged("an honest receipt passes", verdict.Verified, pre, post, asIssued),
		judged("a drop that the receipt leaves out is caught", verdict.Broken, pre, compact.NewList(summary), asIssued),
		judged("an edited receipt is caught", verdict.Broken, nil, nil, func(r *compact.Receipt) { r.Method = "lossless" }),
		judged("a receipt without its content does not pass", verdict.CouldNotLook, pre, nil, asIssued),
		{"a backdated receipt in a ledger is caught", func(folder string) error {
			path, lists := filepath.Join(folder, "drops.jsonl"), map[string]*compact.List{"pre": pre, "post": post}
			r, err := compact.Issue(pre, post, "selftest", "summary")
			if err != nil {
				return err
			}
			if err := r.AppendTo(ledger.NewWriter(path)); err != nil {
				return err
			}
			honest := endedAs(compact.CheckLedger(path, lists).Verdict, verdict.Verified)
			text, err := os.ReadFile(path)
			edited := os.WriteFile(path, bytes.ReplaceAll(text, []byte(r.OpenedAt), []byte("2001-01-01T00:00:00Z")), 0o600)
			return errors.Join(honest, err, edited, endedAs(compact.CheckLedger(path, lists).Verdict, verdict.Broken))
		}},
	}
}

func endedAs(got, want verdict.Verdict) error {
	if got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
