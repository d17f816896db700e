package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/pin"
	"github.com/arcaeon-go/arcaeon/core/quote"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/report/internal/page"
	"github.com/arcaeon-go/arcaeon/sdk"
)

// maxSize is the largest file that a page holds. A browser keeps several copies
// of what is in a page, but reads a dropped file piece by piece.
const maxSize = 256 << 20

// stream stands for standard input or output.
const stream = "-"

func reportVerb(blank *page.Blank) sdk.Verb {
	return sdk.Verb{
		Name: "report", Summary: "write one page that verifies a ledger in a browser",
		Usage: []string{"LEDGER [--strict] [--witness PINS [--ns NS]] [-o FILE]", "--blank [-o FILE]"},
		Help: `Writes one offline page that holds LEDGER and the verifier, for a reader who will
install nothing. The verdict is computed each time the page is opened. The page
discloses every row, and all of PINS. It prints and exits as "verify" does.

A page from the party under audit could lie. A doubter should make their own with
--blank, and drop ledgers, pin files or that page on it. A LEDGER over 256 MiB
also needs --blank.`,
		Examples: []string{
			"arcaeon report agent.jsonl --witness pins.jsonl -o report.html",
			"arcaeon report --blank -o checker.html",
		},
		Flags: []sdk.Flag{
			{Name: "out", Short: "o", Value: "FILE", Usage: `write the page to FILE, or "-" for standard output (default ` + defaultReport + `, or ` + defaultBlank + ` with --blank)`},
			{Name: "witness", Value: "PINS", Usage: "include the pin file PINS, and hold the ledger against it"},
			{Name: "ns", Value: "NS", Usage: "the namespace NS, if PINS has several"},
			{Name: "strict", Usage: "count as a break all that would leave the check incomplete"},
			{Name: "blank", Usage: "write the page with no data, to drop files on"},
		},
		Run: func(ctx context.Context, c *sdk.Call) (sdk.Outcome, error) {
			if err := checkUsage(c); err != nil {
				return sdk.CouldNotLook, err
			}
			if c.Has("blank") {
				return writeBlank(ctx, c, blank)
			}
			return writeReport(ctx, c, blank)
		},
	}
}

func checkUsage(c *sdk.Call) error {
	if err := c.CheckFlags(); err != nil {
		return err
	}
	switch blank := c.Has("blank"); {
	case blank && (len(c.Args) > 0 || c.Has("witness") || c.Has("ns") || c.Has("strict")):
		return sdk.Usagef("--blank takes only -o; drop the files on the page that it writes")
	case blank:
	case len(c.Args) != 1 || c.Args[0] == "":
		return sdk.Usagef("give one LEDGER; for several, drop them on the page that --blank writes")
	case c.Has("ns") && !c.Has("witness"):
		return sdk.Usagef("--ns needs --witness")
	}
	return nil
}

func writeBlank(ctx context.Context, c *sdk.Call, blank *page.Blank) (sdk.Outcome, error) {
	out, err := outputOf(c, defaultBlank)
	if err == nil {
		err = out.write(ctx, blank, page.Contents{})
	}
	if err != nil {
		return sdk.CouldNotLook, err
	}
	notef(c, "wrote %s; open it in a browser, and drop ledgers and pin files on it", out)
	return sdk.Done, nil
}

// writeReport verifies the very bytes that go into the page, so that the two
// verdicts agree even if the ledger is being written.
func writeReport(ctx context.Context, c *sdk.Call, blank *page.Blank) (sdk.Outcome, error) {
	path := c.Args[0]
	out, err := outputOf(c, defaultReport, path, c.Flag("witness"))
	if err != nil {
		return sdk.CouldNotLook, err
	}
	contents := page.Contents{Namespace: c.Flag("ns"), Strict: c.Has("strict")}

	// Pins come first: one taken in between would seem to be ahead of the ledger.
	var pins *pin.File
	var noPins error
	if name := c.Flag("witness"); name != "" {
		switch data, err := durable.Copy(name, maxSize); {
		case errors.Is(err, durable.ErrTooLarge):
			return sdk.CouldNotLook, unreadable("a pin file", name, err)
		case err != nil:
			noPins = unreadable("a pin file", name, err)
		default:
			pins, contents.Pins = pin.Read(bytes.NewReader(data), name), &page.File{Name: filepath.Base(name), Data: data}
		}
	}
	if contents.Ledger, err = readLedger(c, path); err != nil {
		return sdk.CouldNotLook, unreadable("a ledger", path, err)
	}

	report, printed := verify(contents, path, pins)
	outcome := sdk.Outcome(report.Verdict.String())
	if noPins != nil {
		return outcome, noPins
	}
	if err := out.write(ctx, blank, contents); err != nil {
		return outcome, err
	}
	disclosed := "every row"
	if pins != nil {
		disclosed += " and every pin"
	}
	notef(c, "wrote %s, which discloses %s to whoever gets it", out, disclosed)
	if report.Gap != nil {
		notef(c, "%v: %v", verdict.CouldNotLook, report.AsError())
	}
	if out.path == stream {
		return outcome, nil
	}
	text, err := canon.Form{KeepOrder: true, ASCII: true, Indent: 1}.Line(printed)
	if err == nil {
		_, err = c.Stdout.Write(text)
	}
	return outcome, err
}

func readLedger(c *sdk.Call, path string) (*page.File, error) {
	if path == stream {
		data, err := durable.CopyFrom(c.Stdin, path, maxSize)
		return &page.File{Name: "ledger.jsonl", Data: data}, err
	}
	data, err := durable.Copy(path, maxSize)
	return &page.File{Name: filepath.Base(path), Data: data}, err
}

func verify(contents page.Contents, name string, pins *pin.File) (report *ledger.Report, printed any) {
	text, opts := bytes.NewReader(contents.Ledger.Data), ledger.Options{Strict: contents.Strict}
	if pins == nil {
		report = ledger.Verify(text, name, opts)
		return report, report
	}
	held := pins.Verify(text, name, contents.Namespace, opts)
	return held.Report, held
}

func unreadable(what, path string, err error) error {
	if errors.Is(err, durable.ErrTooLarge) {
		return sdk.Usagef(`%s is over %d MiB, too large to go into a page; hand it over as a file, with the page that "arcaeon report --blank" writes`,
			path, maxSize>>20)
	}
	return fmt.Errorf("%v: %w; no page was written", verdict.CouldNotLook, verdict.FileGap(what, path, err).AsError())
}

func notef(c *sdk.Call, format string, args ...any) {
	fmt.Fprintf(c.Stderr, "arcaeon report: %s\n", quote.Visible(fmt.Sprintf(format, args...)))
}
