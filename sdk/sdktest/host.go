package sdktest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/arcaeon-go/arcaeon/sdk"
)

// Host is a fake [sdk.Host] that keeps ledgers in memory. Its zero value is ready.
type Host struct {
	// Reports are what Verify says of particular paths. Any other ledger is
	// Verified if rows were appended to it, and otherwise CouldNotLook.
	Reports map[string]*sdk.Report
	// Verbs answer Run, by name. args lacks the name.
	Verbs map[string]func(stdin []byte, args []string) *sdk.Result
	// Services answer Ask.
	Services []sdk.Service

	mu   sync.Mutex
	rows map[string][]string
}

// Rows returns what was appended to a ledger, as it was given.
func (h *Host) Rows(path string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.rows[path])
}

// Append keeps rows that are JSON objects. Its chains are only row numbers.
func (h *Host) Append(_ context.Context, path string, rows ...[]byte) (chains []string, err error) {
	for _, row := range rows {
		var members map[string]json.RawMessage
		if json.Unmarshal(row, &members) != nil || members == nil {
			return nil, sdk.Usagef("a row must be one JSON object, not %.80q", row)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rows == nil {
		h.rows = map[string][]string{}
	}
	for _, row := range rows {
		h.rows[path] = append(h.rows[path], string(row))
		chains = append(chains, fmt.Sprintf("%032x", len(h.rows[path])))
	}
	return chains, nil
}

// Verify answers as Reports describes.
func (h *Host) Verify(_ context.Context, path string, _ bool) (report *sdk.Report, err error) {
	if report, ok := h.Reports[path]; ok {
		return report, nil
	}
	report = &sdk.Report{Verdict: sdk.Verified, Rows: int64(len(h.Rows(path)))}
	if report.Rows == 0 {
		report.Verdict, report.Reason = sdk.CouldNotLook, "no such file"
	}
	report.JSON, err = json.Marshal(report)
	return report, err
}

// Run calls one of Verbs. Any other verb exits 2, as an unknown one does.
func (h *Host) Run(_ context.Context, stdin []byte, args ...string) (*sdk.Result, error) {
	if len(args) == 0 || h.Verbs[args[0]] == nil {
		return &sdk.Result{Exit: 2, Stderr: []byte("unknown verb\n")}, nil
	}
	return h.Verbs[args[0]](stdin, args[1:]), nil
}

// Ask calls one of Services.
func (h *Host) Ask(ctx context.Context, service string, request []byte) ([]byte, error) {
	for _, s := range h.Services {
		if s.Name == service {
			return s.Serve(ctx, h, request)
		}
	}
	return nil, fmt.Errorf("no installed plugin offers the service %q", service)
}
