// Package verbs holds the built-in verbs, one to a file: flags in, core called,
// result out.
package verbs

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// All returns the built-in verbs, in the order of help.
func All() []verb.Verb {
	return []verb.Verb{
		logVerb, verifyVerb, showVerb, receiptVerb(), onceVerb, proxyVerb, hookVerb, pinVerb, declareVerb,
		reconcileVerb, dealVerb, auditVerb, vetVerb, badgeVerb, sealVerb, baselineVerb, compactVerb, continuityVerb,
		distillVerb, dedupVerb,
		meterVerb,
		stampVerb, creditsVerb, buyVerb,
		connectVerb, pluginVerb, selftestVerb, versionVerb, demoVerb,
	}
}

// stdinPath stands for standard input where a path or a row is expected.
const stdinPath = "-"

// ledgerFile returns the one argument of a verb that needs a ledger on disk.
func ledgerFile(args []string) (string, error) {
	switch {
	case len(args) != 1:
		return "", verb.Usagef("give one LEDGER")
	case args[0] == stdinPath || args[0] == "":
		return "", verb.Usagef("LEDGER must be the path of a file")
	case strings.HasPrefix(args[0], "{") && strings.HasSuffix(args[0], "}"):
		return "", verb.Usagef("LEDGER looks like a row; give the ledger's path first")
	}
	return args[0], nil
}

// wrongPath reports whether a file could not be opened because of where it is
// or whose it is, and not because the disk or the system failed.
func wrongPath(err error) bool {
	failed, ok := errors.AsType[*fs.PathError](err)
	if !ok || failed.Op == "write" || failed.Op == "sync" || failed.Op == "truncate" {
		return false
	}
	for _, cause := range []error{
		ledger.ErrNotRegular, fs.ErrPermission, fs.ErrNotExist,
		syscall.ENOTDIR, syscall.EISDIR, syscall.EROFS, syscall.ELOOP, syscall.ENAMETOOLONG,
	} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}

// notDone is the report of an action that was not carried out.
type notDone struct {
	OK      bool             `json:"ok"`
	Verdict *verdict.Verdict `json:"verdict,omitempty"`
	Error   string           `json:"error,omitempty"`
	*verdict.Gap
}

// describe returns the report for err, with the COULD NOT LOOK keys if it has them.
func describe(err error) notDone {
	report := notDone{Error: err.Error()}
	if gap, ok := errors.AsType[*verdict.GapError](err); ok {
		report.Verdict, report.Gap = new(verdict.CouldNotLook), &gap.Gap
	}
	return report
}
