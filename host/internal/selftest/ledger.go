package selftest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A trial is a pinned ledger of three rows, to be damaged.
type trial struct {
	path, pins string
	lines      []string // each with its LF
}

func ledgerChecks() []check {
	return []check{
		{"the chain of a known row", knownChain},
		onTrial("an untouched ledger is VERIFIED", func(t *trial) error {
			return t.expect(t.lines, "VERIFIED")
		}),
		onTrial("a byte-order mark and CRLF raise no alarm", func(t *trial) error {
			return t.expect([]string{"\ufeff", strings.ReplaceAll(strings.Join(t.lines, ""), "\n", "\r\n")}, "VERIFIED")
		}),
		onTrial("an edit is caught at its line", func(t *trial) error {
			return t.expect(t.replace("49.00", "94.00"), "BROKEN: line 2: chain mismatch")
		}),
		onTrial("a removed row is caught", func(t *trial) error {
			return t.expect(t.lines[1:], "BROKEN: line 1: chain mismatch")
		}),
		onTrial("swapped rows are caught", func(t *trial) error {
			return t.expect([]string{t.lines[0], t.lines[2], t.lines[1]}, "BROKEN: line 2: chain mismatch")
		}),
		onTrial("an inserted row is caught", func(t *trial) error {
			return t.expect(slices.Insert(t.lines, 1, "{}\n"), "BROKEN: line 2: unchained row after chain began")
		}),
		onTrial("a shadowing key is caught", func(t *trial) error {
			return t.expect(t.replace(`"amount"`, `"amount": "1.00", "amount"`), "BROKEN: line 2: duplicate key 'amount'")
		}),
		onTrial("an empty ledger does not pass", func(t *trial) error {
			return t.expect(nil, "COULD NOT LOOK: empty")
		}),
		onTrial("a torn tail is no alarm, and is recovered", tornTail),
		onTrial("a declared break does not pass, nor defeat a pin", declaredBreak),
		onTrial("a pin catches rows cut from the end", func(t *trial) error {
			if err := t.expect(t.lines[:2], "VERIFIED"); err != nil {
				return err
			}
			return t.expectPinToFail()
		}),
		onTrial("a pin catches a ledger rewritten whole", rewritten),
	}
}

// knownChain uses a chain computed with CPython's json and hashlib.
func knownChain(folder string) error {
	const want = "178186c6419e7cb0d1f1966d88f51a9a"
	got, err := ledger.NewWriter(filepath.Join(folder, "l.jsonl")).AppendJSON(
		[]byte(`{"z": [1E2, 0.00001, -0], "a": "\u00e9\/\n", "ts": "2026-01-01T00:00:00Z"}`))
	if err == nil && got != want {
		return fmt.Errorf("got %s, want %s", got, want)
	}
	return err
}

func tornTail(t *trial) error {
	if err := t.expect(append(t.lines, `{"tool": "ma`), "COULD NOT LOOK: bounded_torn_tail"); err != nil {
		return err
	}
	if _, err := ledger.NewWriter(t.path).AppendJSON([]byte("{}")); err != nil {
		return err
	}
	return t.verify("VERIFIED")
}

func declaredBreak(t *trial) error {
	if err := t.save(t.replace("49.00", "94.00")); err != nil {
		return err
	}
	if _, _, err := ledger.NewWriter(t.path).Declare(0, "a typo"); err != nil {
		return err
	}
	if err := t.verify("COULD NOT LOOK: bounded_declared_break"); err != nil {
		return err
	}
	return t.expectPinToFail()
}

func rewritten(t *trial) error {
	forged := t.replace("49.00", "94.00")
	if err := t.save(nil); err != nil {
		return err
	}
	err := ledger.NewWriter(t.path).Stream(strings.NewReader(forged[0]), func([]string) error { return nil })
	if err != nil {
		return err
	}
	if err := t.verify("VERIFIED"); err != nil {
		return err
	}
	return t.expectPinToFail()
}

func onTrial(name string, run func(*trial) error) check {
	return check{name, func(folder string) error {
		t := &trial{path: filepath.Join(folder, "l.jsonl"), pins: filepath.Join(folder, "pins.jsonl")}
		_, err := ledger.NewWriter(t.path).AppendAll([][]byte{
			[]byte(`{"tool": "search"}`), []byte(`{"tool": "pay", "amount": "49.00"}`), []byte(`{"tool": "mail"}`),
		})
		if err != nil {
			return err
		}
		if _, err := pin.Take(pin.Request{Ledger: t.path, File: t.pins, Namespace: "selftest"}); err != nil {
			return err
		}
		text, err := os.ReadFile(t.path)
		if err != nil {
			return err
		}
		t.lines = slices.Collect(strings.Lines(string(text)))
		return run(t)
	}}
}

func (t *trial) replace(old, with string) []string {
	return []string{strings.Replace(strings.Join(t.lines, ""), old, with, 1)}
}

func (t *trial) save(parts []string) error {
	return os.WriteFile(t.path, []byte(strings.Join(parts, "")), 0o600)
}

func (t *trial) expect(parts []string, want string) error {
	if err := t.save(parts); err != nil {
		return err
	}
	return t.verify(want)
}

func (t *trial) verify(want string) error {
	r := ledger.VerifyFile(t.path, ledger.Options{})
	got := r.Verdict.String()
	if r.FirstBreak != nil {
		got += ": " + r.FirstBreak.String()
	} else if r.Scope != ledger.ScopeFull {
		got += ": " + r.Scope
	}
	if got != want {
		return fmt.Errorf("got %s, want %s", got, want)
	}
	return nil
}

func (t *trial) expectPinToFail() error {
	if r := pin.ReadFile(t.pins).VerifyFile(t.path, "", ledger.Options{}); r.Verdict != verdict.Broken {
		return fmt.Errorf("against its pin it is %v", r.Verdict)
	}
	return nil
}
