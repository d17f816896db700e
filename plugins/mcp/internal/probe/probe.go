// Package probe starts an MCP server and tests whether the parameters of its
// read-only tools have any effect. A filter that is declared and ignored gives
// an agent every record, which it takes for the ones that it asked for.
package probe

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/redact"
	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// Options say what to probe, and how hard.
type Options struct {
	Command  []string
	Dir      string        // the server's working folder, if not ours
	MaxCalls int           // of tools, retries included
	Timeout  time.Duration // for connecting, for the list of tools, and for each call
	Version  string        // of the report
}

// A prober is one run.
type prober struct {
	Options
	censor
	report  *Report
	session *mcp.ClientSession
	hangUp  func()        // fails whatever is waiting on the server
	gone    bool          // the connection has ended
	backoff time.Duration // before the first retry
}

func newProber(opts Options) *prober {
	command, _ := redact.Command(opts.Command)
	return &prober{
		Options: opts, censor: newCensor(slices.Concat(opts.Command, serverEnviron())), backoff: time.Second,
		report: &Report{
			Kind: "mcp_vet_probe", Tool: "mcp_vet", ToolVersion: opts.Version, ObservedAt: time.Now().UTC().Format(time.RFC3339),
			Command: command, Cap: opts.MaxCalls, Findings: []finding.Finding{}, BlindSpots: []BlindSpot{}, ChecksRun: []finding.Check{},
			Sites:      "A finding's file is the name of the tool, and its line is 0.",
			Scope:      "Only tools that declare readOnlyHint were called, and only their string and number parameters were varied.",
			Disclaimer: "This is what one run observed. It says nothing of what was not tested.",
		},
	}
}

// Run probes the server. When it returns, the server and all that it started
// are gone.
func Run(ctx context.Context, opts Options) *Report {
	p := newProber(opts)
	stop, err := p.connect(ctx)
	if err != nil {
		p.report.Failure = err.Error()
		p.skip("", "could not connect: %v", err)
		return p.report
	}
	defer stop()
	p.probeAll(ctx)
	return p.report
}

func (p *prober) probeAll(ctx context.Context) {
	p.report.Connected = true
	tools, err := p.listTools(ctx)
	if err != nil {
		p.report.cutShort = true
		p.skip("", "the list of tools is incomplete: %s", p.quote(err.Error()))
	} else if len(tools) == 0 {
		p.skip("", "the server offers no tools")
	}
	// A call names only the tool, so every entry of that name must be read-only.
	writes := map[string]bool{}
	for _, tool := range tools {
		writes[tool.Name] = writes[tool.Name] || tool.Annotations == nil || !tool.Annotations.ReadOnlyHint
	}
	for _, tool := range tools {
		mayWrite, isNew := writes[tool.Name]
		if !isNew {
			continue
		}
		delete(writes, tool.Name)
		p.report.Listed++
		if mayWrite {
			p.skip(tool.Name, "it does not declare readOnlyHint, so it was not called")
		} else if err := p.probeTool(ctx, tool); err != nil {
			p.report.cutShort = true
			p.skip(tool.Name, "%s", p.quote(err.Error()))
		}
	}
	if p.report.Probed > 0 {
		p.report.ChecksRun = append(p.report.ChecksRun, Check)
	}
}

// maxTools bounds both the tools and their pages.
const maxTools = 10_000

// listTools returns what it got before any error.
func (p *prober) listTools(ctx context.Context) (tools []*mcp.Tool, err error) {
	err = p.inTime(ctx, func(ctx context.Context) error {
		seen := map[string]bool{}
		for cursor := ""; !seen[cursor]; {
			if seen[cursor] = true; len(tools) > maxTools || len(seen) > maxTools {
				return fmt.Errorf("it has over %d tools or pages", maxTools)
			}
			page, err := p.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			if err != nil {
				return err
			}
			if tools, cursor = append(tools, page.Tools...), page.NextCursor; cursor == "" {
				return nil
			}
		}
		return errPagesLoop
	})
	return tools, err
}

func (p *prober) skip(tool, format string, args ...any) {
	p.report.BlindSpots = append(p.report.BlindSpots, BlindSpot{p.Replace(tool), fmt.Sprintf(format, args...)})
}

func (p *prober) find(severity finding.Severity, tool, format string, args ...any) {
	p.report.Findings = append(p.report.Findings, finding.Finding{
		Check: Check, Severity: severity, File: p.Replace(tool), Detail: fmt.Sprintf(format, args...),
	})
}
