package verbs

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/receipt"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// The shared flags of the subcommands that issue, and of those that check.
const (
	issuingFlags  = "ledger namespace out exhibit no-witness anchor no-anchor calendar force"
	checkingFlags = "ledger ots block-header"
)

const (
	defaultReceiptLedger = "receipts.log.jsonl"
	witnessKeyVariable   = "ARCAEON_WITNESS_KEY"
)

// receiptFlags are those that several subcommands of "receipt" take.
type receiptFlags struct {
	ledger, namespace, out, outDir, exhibit, blockHeader *string
	noWitness, anchor, noAnchor, force, ots              *bool
	calendars                                            *[]string
}

func declareReceiptFlags(flags *pflag.FlagSet) *receiptFlags {
	return &receiptFlags{
		ledger:      textFlag(flags, "ledger", "the ledger `FILE` (issuing: "+defaultReceiptLedger+"; checking: the one beside each receipt)"),
		namespace:   textFlag(flags, "namespace", "the ledger's name `NS` at the witness"),
		out:         textFlag(flags, "out", "write the result to `FILE`"),
		outDir:      textFlag(flags, "out-dir", "write many receipts into `FOLDER`"),
		exhibit:     textFlag(flags, "exhibit", "also write the receipt's text for people to `FILE`"),
		force:       flags.Bool("force", false, "replace files that exist"),
		noWitness:   flags.Bool("no-witness", false, "do not pin the receipt's row"),
		anchor:      flags.Bool("anchor", false, "timestamp the receipt at OpenTimestamps calendars"),
		noAnchor:    flags.Bool("no-anchor", false, "do not timestamp it (the default)"),
		calendars:   flags.StringArray("calendar", nil, "with --anchor, use the calendar at `URL` instead of the public ones (repeatable)"),
		ots:         flags.Bool("ots", false, "pass only a receipt whose anchor leads to --block-header"),
		blockHeader: textFlag(flags, "block-header", "the Bitcoin block header to trust, as 160 `HEX` digits (implies --ots)"),
	}
}

// issuer returns the Issuer that the flags and the environment describe.
func (f *receiptFlags) issuer(env *verb.Env, namespace string, inputs ...string) (issuer receipt.Issuer, err error) {
	issuer = receipt.Issuer{
		Ledger: cmp.Or(*f.ledger, defaultReceiptLedger), Namespace: cmp.Or(*f.namespace, namespace),
		NoWitness: *f.noWitness, Force: *f.force, Inputs: inputs,
		Warn: func(message string) { env.Notef("warning: %s", message) },
	}
	if *f.ledger == stdinPath || *f.out == stdinPath || *f.exhibit == stdinPath {
		return issuer, verb.Usagef("--ledger, --out and --exhibit take the path of a file")
	}
	if issuer.Calendars, err = f.calendarURLs(); err != nil || issuer.NoWitness {
		return issuer, err
	}
	address, key := strings.TrimSpace(os.Getenv(hosted.URLVariable)), strings.TrimSpace(os.Getenv(witnessKeyVariable))
	if address == "" || key == "" {
		if key != "" {
			env.Notef("%s is not set, so the pin is local", hosted.URLVariable)
		}
		return issuer, nil
	}
	if issuer.Hosted, err = hosted.New(address, key); err != nil {
		err = verb.BadInput(fmt.Errorf("check %s and %s: %w", hosted.URLVariable, witnessKeyVariable, err))
	}
	return issuer, err
}

func (f *receiptFlags) calendarURLs() ([]string, error) {
	switch {
	case *f.anchor && *f.noAnchor:
		return nil, verb.Usagef("give --anchor or --no-anchor, not both")
	case !*f.anchor && len(*f.calendars) > 0:
		return nil, verb.Usagef("--calendar needs --anchor")
	case !*f.anchor:
		return nil, nil
	case len(*f.calendars) == 0:
		return ots.Calendars(), nil
	}
	return *f.calendars, nil
}

// order asks for the one receipt that is made from the file input.
func (f *receiptFlags) order(input string, body receipt.Body) receipt.Order {
	return receipt.Order{Body: body, Path: cmp.Or(*f.out, stemOf(input)+receipt.FileSuffix), Exhibit: *f.exhibit, Source: input}
}

// stemOf returns a file's name without its folder and its extension.
func stemOf(path string) string {
	name := filepath.Base(path)
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// checking returns the options that the flags describe.
func (f *receiptFlags) checking() (receipt.Options, error) {
	header, err := hex.DecodeString(strings.TrimSpace(*f.blockHeader))
	if err != nil || *f.blockHeader != "" && len(header) != ots.HeaderSize {
		return receipt.Options{}, verb.Usagef(`--block-header takes 160 hex digits, as "bitcoin-cli getblockheader HASH false" prints them`)
	}
	return receipt.Options{Ledger: *f.ledger, OTS: *f.ots || len(header) > 0, BlockHeader: header}, nil
}
