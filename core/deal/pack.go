package deal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

const (
	verdictFile = "verdict.json"
	pageFile    = "timeline.md"
	buyerFile   = "buyer.deal.jsonl"
	sellerFile  = "seller.deal.jsonl"
)

var packFiles = []string{verdictFile, buyerFile, sellerFile, pageFile}

// PackName returns the usual name of a deal's pack: one folder, whatever the id holds.
func PackName(id string) string {
	name := "DEAL-" + strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || !unicode.IsGraphic(r) {
			return '_'
		}
		return r
	}, id)
	const longest = 200 // bytes
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

// Pack writes the report, a page for people and both parties' rows of the deal
// to folder, durably. It replaces an earlier pack of the deal, and nothing else.
// Rows that only the earlier pack has are kept: see [Report.SetAside].
// See [Report.Disclosed] before passing it on.
func (r *Report) Pack(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return refuse("%s is a file, or lies under one; name a folder for the pack", folder)
	}
	for _, name := range packFiles {
		for _, input := range []string{r.buyer.path, r.seller.path, r.dispute.Pins} {
			if input != "" && durable.SamePath(input, filepath.Join(folder, name)) {
				return refuse("the pack's %s would replace %s; name another folder", name, input)
			}
		}
	}
	form := canon.Form{KeepOrder: true, ASCII: true, Indent: 1}
	report, err := form.Line(r)
	if err != nil {
		return err
	}
	// Until the last step verdict.json says so, lest an old verdict stand beside new rows.
	unfinished, err := form.Line(map[string]any{
		"verdict": verdict.CouldNotLook, "deal": r.Deal, "reason": "the pack was not finished; write it again", "exit_code": verdict.ExitCouldNotLook,
	})
	if err != nil {
		return err
	}
	if err := disk.MakeFolder(folder); err != nil {
		return err
	}
	release, err := disk.LockFolder(folder)
	if err != nil {
		return err
	}
	defer release()
	if err := r.mayReplace(folder); err != nil {
		return err
	}
	if err := r.setAside(folder); err != nil {
		return err
	}
	for _, file := range []struct {
		name string
		text []byte
	}{{verdictFile, unfinished}, {buyerFile, r.buyer.lines()}, {sellerFile, r.seller.lines()}, {pageFile, r.page()}, {verdictFile, report}} {
		path := filepath.Join(folder, file.name)
		disk.RemoveDrafts(path)
		if err := durable.Replace(path, file.text); err != nil {
			return err
		}
	}
	return nil
}

// mayReplace refuses a folder in which a pack's names are taken by other files.
func (r *Report) mayReplace(folder string) error {
	text, _ := durable.ReadText(filepath.Join(folder, verdictFile), canon.MaxSize)
	if old := parsed(text); old.Get("deal").Text() == r.Deal && !old.Get("exit_code").Unset() {
		return nil
	}
	for _, name := range packFiles {
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil {
			return refuse("%s is not part of a pack of this deal, and would be lost; move it, or name another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (e *extract) lines() (text []byte) {
	for _, r := range e.rows {
		text = append(append(text, r.text...), '\n')
	}
	return text
}

// Disclosed says what a pack holds that the parties did not share with each
// other. It is empty if there is nothing of the kind.
func (r *Report) Disclosed() string {
	var parts []string
	for _, t := range r.tapes() {
		held := map[string]int{}
		for _, row := range t.rows {
			for key, value := range row.value().Members() {
				if !value.Unset() {
					held[key]++
				}
			}
			// The Python release wrote a summary even of a sealed mandate.
			if v := row.value(); v.Get("mandate").Unset() && !v.Get("scope").Unset() {
				held["sealed scope"]++
			}
		}
		for _, private := range [][2]string{
			{"mandate", "mandate in full"}, {"sealed scope", "summary of a sealed mandate"}, {"note", "private note"}, {"mandate_reason", "mandate check"},
		} {
			if n := held[private[0]]; n == 1 {
				parts = append(parts, fmt.Sprintf("the %s's %s", t.party, private[1]))
			} else if n > 1 {
				parts = append(parts, fmt.Sprintf("the %s's %s (%d rows)", t.party, private[1], n))
			}
		}
	}
	return strings.Join(parts, ", ")
}
