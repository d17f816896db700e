package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

const registrationKind = "arcaeon_baseline_registration"

// An Archive is where registrations or reports are kept. No file is overwritten.
type Archive struct {
	Dir    string
	Ledger string               // its path, or "" for none
	Warn   func(message string) // see [ledger.Writer.Warn]
}

// Prepare makes the folder, and fails if results could plainly not be kept. Call
// it before a run that takes time or money.
func (a Archive) Prepare() error {
	if a.Ledger != "" {
		if err := ledger.NewWriter(a.Ledger).Ready(); err != nil {
			return err
		}
		if _, err := os.Lstat(a.Ledger); errors.Is(err, fs.ErrNotExist) {
			folder := filepath.Dir(a.Ledger)
			if err := cmp.Or(disk.MakeFolder(folder), tryFolder(folder)); err != nil {
				return fmt.Errorf("the ledger %s cannot be made: %w; name one in a folder that can be written", a.Ledger, err)
			}
		}
	}
	if err := cmp.Or(os.MkdirAll(a.Dir, 0o777), tryFolder(a.Dir)); err != nil {
		return fmt.Errorf("%w; name a folder that the results can be written to", err)
	}
	return nil
}

// tryFolder fails unless a file can be made in folder.
func tryFolder(folder string) error {
	trial, err := os.CreateTemp(folder, ".trial-")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = folder
	}
	if err != nil {
		return err
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// Keep saves reg, sets reg.File, and appends its digests to the ledger. It returns
// that row's chain.
func (a Archive) Keep(reg *Registration) (chain string, err error) {
	if reg.File, err = a.save(reg.Label, "_", reg.RegisteredAt, reg); err != nil {
		return "", err
	}
	row := struct {
		Kind           string    `json:"kind"`
		Label          string    `json:"label"`
		ProbeSetDigest string    `json:"probe_set_digest"`
		ProbeCount     int       `json:"probe_count"`
		File           string    `json:"registration_file"`
		Mean           *Float    `json:"aggregate_mean"`
		ItemsDigest    string    `json:"items_digest"`
		Semantics      Semantics `json:"scoring_semantics,omitempty"`
	}{registrationKind, reg.Label, reg.ProbeSetDigest, reg.ProbeCount, reg.File, reg.Aggregate.Mean, reg.ItemsDigest, ""}
	if reg.Semantics != V2 { // which a row that names none stands for
		row.Semantics = reg.Semantics
	}
	return a.append(reg.File, row)
}

// A Comparison is a run to be held against a registration.
type Comparison struct {
	Run
	Against *Registration
	Probes  *Set
	MaxDrop *float64 // see [Changes.Limit]
}

// Compare checks the registration against the probes and the ledger and, if it
// holds, has the probes answered again. It saves the report, valid or not, and
// records it in the ledger unless that is absent or does not verify.
func (a Archive) Compare(ctx context.Context, c Comparison) (*Report, error) {
	reg, refused := c.Against, Mismatch(c.Against, c.Probes)
	var check *ChainCheck
	if a.Ledger != "" {
		passed, failed, sound := checkChain(a.Ledger, reg, c.Probes)
		if check, refused = passed, cmp.Or(refused, failed); !sound {
			a.Ledger = ""
		}
	}
	if refused != nil {
		return refused, a.keepInvalid(refused)
	}
	if !reg.Covers(c.Probes) {
		return nil, unreadable(reg.File, errors.New("its items are not one for each probe, in id order; restore the file, or register again"))
	}
	if err := a.Prepare(); err != nil {
		return nil, err
	}
	items, err := c.Items(ctx, c.Probes, reg.Semantics)
	if err != nil {
		return nil, err
	}
	r := Diff(reg, items, c.Runner.Describe())
	r.ChainCheck = cmp.Or(check, r.ChainCheck)
	if a.Warn != nil && !r.ChainCheck.Ran && reg.Edited() {
		a.Warn("the registration does not agree with its own items_digest, so it was edited")
	}
	if c.MaxDrop != nil {
		r.Limit(*c.MaxDrop)
	}
	return r, a.keepValid(r)
}

type compareRow struct {
	Kind  string `json:"kind"`
	Label string `json:"against_label"`
	File  string `json:"against_file"`
}

func (a Archive) keepInvalid(r *Report) (err error) {
	if r.File, err = a.save(r.AgainstLabel, "_INVALID_", r.ComparedAt, r); err != nil {
		return err
	}
	_, err = a.append(r.File, struct {
		compareRow
		sides
	}{compareRow{"arcaeon_baseline_compare_invalid" + r.rowSuffix, r.AgainstLabel, r.AgainstFile}, r.sides})
	return err
}

func (a Archive) keepValid(r *Report) (err error) {
	if r.File, err = a.save(r.AgainstLabel, "_vs_now_", r.ComparedAt, r); err != nil {
		return err
	}
	_, err = a.append(r.File, struct {
		compareRow
		ProbeSetDigest string `json:"probe_set_digest"`
		Flips          int    `json:"n_flips"`
		Delta          *Float `json:"aggregate_delta_mean"`
		Comparison     string `json:"comparison_file"`
	}{compareRow{"arcaeon_baseline_compare", r.AgainstLabel, r.AgainstFile}, r.ProbeSetDigest, r.NFlips, r.Delta.Mean, r.File})
	return err
}

func (a Archive) append(saved string, row any) (chain string, err error) {
	if a.Ledger == "" {
		return "", nil
	}
	w := ledger.NewWriter(a.Ledger)
	w.Warn = a.Warn
	if chain, err = w.Append(row); err != nil {
		err = fmt.Errorf("%s was saved, but has no ledger row: %w", saved, err)
	}
	return chain, err
}

// save writes v to a new file. A name that is taken gets _2, _3 and so on.
func (a Archive) save(label, infix, time string, v any) (path string, err error) {
	text, err := canon.Form{KeepOrder: true, Indent: 2}.Line(v)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(a.Dir, 0o777); err != nil {
		return "", err
	}
	stem := filepath.Join(a.Dir, slug(label)+infix+strings.NewReplacer("-", "", ":", "").Replace(time))
	path = stem + ".json"
	for n := 2; ; n++ {
		if err := durable.Create(path, text[:len(text)-1]); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = fmt.Sprintf("%s_%d.json", stem, n)
	}
}

// slug returns a label as part of a file name.
func slug(label string) string {
	const longest = 160 // bytes, as a name may have 255
	name := strings.Join(strings.FieldsFunc(label, func(r rune) bool { return !isWord(r) }), "-")
	return cmp.Or(strings.ToValidUTF8(name[:min(len(name), longest)], ""), "unlabeled")
}
