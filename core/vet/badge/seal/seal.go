// Package seal logs a scan, and pins that log at the hosted witness.
package seal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/core/vet/badge"
)

// LedgerVariable names the variable that says where scans are logged.
const LedgerVariable = "ARCAEON_SEALED_SCAN_LOG"

// EnvLedger returns the path of the ledger of sealed scans.
func EnvLedger() string {
	if path := os.Getenv(LedgerVariable); path != "" {
		return path
	}
	return filepath.Join(filepath.Dir(os.Getenv("ARCAEON_LEDGER_LOG")), "sealed_scans.jsonl")
}

// A Request says where a scan is sealed.
type Request struct {
	Ledger    string
	Namespace string               // if empty, the usual one that the key may use
	Warn      func(message string) // may be nil
}

// A row is a scan as the ledger has it.
type row struct {
	Op             string          `json:"op"`
	ToolVersion    string          `json:"tool_version"`
	Target         string          `json:"target"`
	Verdict        string          `json:"verdict"`
	ArtifactDigest string          `json:"artifact_digest"`
	BatteryDigest  string          `json:"battery_digest"`
	ScannedAt      string          `json:"scanned_at"`
	Signed         string          `json:"signed"`
	Receipt        json.RawMessage `json:"receipt"`
	Incomplete     string          `json:"incomplete,omitempty"`
	Suppressed     int             `json:"suppressed,omitempty"`
}

// Seal appends a scan to the ledger, and pins its head. Without a key, a graded
// file or a sound ledger, it writes and sends nothing. A row that could not be
// pinned stays, and the next pin covers it.
func Seal(ctx context.Context, client *hosted.Client, r *badge.Report, req Request) *badge.Sealing {
	s := &badge.Sealing{Signed: r.Receipt.Word()}
	switch {
	case !client.HasKey():
		s.Reason = hosted.ErrNoKey.Error()
	case r.Ungraded():
		s.Reason = "no file was graded, so nothing was logged or paid for"
	default:
		s.Reason = unfit(req.Ledger)
	}
	if s.Reason != "" {
		return s
	}
	writer := ledger.NewWriter(req.Ledger)
	writer.Warn = req.Warn
	_, err := writer.Append(row{
		badge.SealOp, r.ToolVersion, r.Target, r.Verdict, r.ArtifactDigest, r.BatteryDigest, r.ScannedAt,
		s.Signed, r.Receipt.Envelope, r.Incomplete, r.Suppressed,
	})
	if err != nil {
		s.Reason, s.AppendError = fmt.Sprintf("the scan could not be logged, so nothing was sent (%v); check %s", err, LedgerVariable), err.Error()
		return s
	}
	pin(ctx, client, req, s)
	return s
}

// unfit says why no scan should be added to the ledger, if that is so.
func unfit(path string) string {
	const remedy = "; nothing was logged or paid for. See \"arcaeon verify\", or start another ledger with " + LedgerVariable + " and --ns"
	switch r := ledger.VerifyFile(path, ledger.Options{}); {
	case r.Verdict == verdict.Broken:
		return fmt.Sprintf("%s is BROKEN (%v)%s", path, r.FirstBreak, remedy)
	case r.Gap == nil, r.Reason == verdict.ReasonMissing, r.Reason == verdict.ReasonEmpty:
	case r.Scope == "bounded_torn_tail": // a crash left it, and the writer recovers it
	default:
		return fmt.Sprintf("%s cannot be verified (%s)%s", path, r.Detail, remedy)
	}
	return ""
}

func pin(ctx context.Context, client *hosted.Client, req Request, s *badge.Sealing) {
	reply, err := client.PinLedger(ctx, hosted.Request{
		Ledger: req.Ledger, Namespace: req.Namespace, Default: "mcp-vet-sealed-scans", Suffix: "sealed-scans",
	})
	s.Head = new(badge.Head)
	if reply != nil {
		s.Namespace, s.Pin = reply.Namespace, reply
	}
	// Another seal may have appended meanwhile, so the head is the one that was pinned.
	if s.Sealed = err == nil; s.Sealed && json.Unmarshal(reply.Get("pin"), s.Head) == nil {
		return
	}
	now := ledger.VerifyFile(req.Ledger, ledger.Options{})
	*s.Head = badge.Head{Rows: now.Rows, Chain: now.Head()}
	if err != nil {
		s.Reason = fmt.Sprintf("the scan is logged in %s, but not pinned: %v%s", req.Ledger, err, advice(reply, err))
	}
}

// advice adds to a refusal what it means for sealing.
func advice(reply *hosted.Reply, err error) string {
	if _, refused := errors.AsType[verdict.Refusal](err); !refused || reply == nil {
		return ""
	}
	switch {
	case reply.Status == http.StatusPaymentRequired || string(reply.Get("reason")) == `"credit_exhausted"`:
		return ". The key is out of credit"
	case reply.Status == http.StatusConflict || reply.Status == http.StatusOK: // 200 gave a pin that the ledger does not extend
		return fmt.Sprintf(". If the namespace %q holds another folder's scans, set %s to that ledger, or give this one its own --ns", reply.Namespace, LedgerVariable)
	}
	return ""
}
