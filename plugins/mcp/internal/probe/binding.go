package probe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// A trial is the calls to one tool, each of which differs from the control call
// in one argument.
type trial struct {
	*prober
	tool    string
	args    map[string]any
	control []string
	steady  *bool // whether the control call always gives the same items, once known
}

// probeTool returns an error if a test that was due got no answer.
func (p *prober) probeTool(ctx context.Context, tool *mcp.Tool) error {
	parameters := parametersOf(tool.InputSchema)
	t := &trial{prober: p, tool: tool.Name, args: map[string]any{}}
	for _, param := range parameters {
		if param.required {
			t.args[param.name] = param.plainValue()
		}
	}
	control, err := p.call(ctx, t.tool, t.args)
	switch t.control = control.items; {
	case err != nil:
		return err
	case control.refused:
		p.skip(t.tool, "the control call was refused: %s", p.quote(control.text))
		return nil
	case len(t.control) < 2:
		p.skip(t.tool, "the control call gave %d item(s), too few for a filter to show", len(t.control))
		return nil
	}

	if err := t.tryUnknown(ctx); err != nil {
		return err
	}
	p.report.Probed++
	for _, param := range parameters {
		if !param.isCandidate() {
			continue
		}
		if param.keepsEveryItem() {
			p.skip(t.tool, "parameter %q is not one that narrows a result", p.quote(param.name))
		} else if err := t.tryDeclared(ctx, param); err != nil {
			return fmt.Errorf("from parameter %q on: %w", param.name, err)
		}
	}
	return nil
}

func (t *trial) with(ctx context.Context, name string, value any) (answer, error) {
	args := maps.Clone(t.args)
	args[name] = value
	return t.call(ctx, t.tool, args)
}

func (t *trial) tryUnknown(ctx context.Context) error {
	name := "mcp_vet_unknown_probe_" + randomHex(8)
	got, err := t.with(ctx, name, "x")
	// Some servers refuse in a result that is not marked as an error.
	if err != nil || got.refused || len(got.items) < len(t.control) && strings.Contains(got.text, name) {
		return err
	}
	t.steady = new(slices.Equal(got.items, t.control))
	t.find(finding.Medium, t.tool, "unknown parameter silently accepted: a caller who misspells a filter gets unfiltered results and no error")
	return nil
}

func (t *trial) tryDeclared(ctx context.Context, param parameter) error {
	values := param.oddValues()
	var got answer
	for _, value := range values {
		var err error
		// A server that refuses the value has read it.
		if got, err = t.with(ctx, param.name, value); err != nil || got.refused || len(got.items) < len(t.control) {
			return err
		}
		if slices.Equal(got.items, t.control) {
			continue
		}
		steady, err := t.isSteady(ctx)
		if err != nil {
			return err
		}
		if steady {
			t.skip(t.tool, "parameter %q changes the items without making them fewer", t.quote(param.name))
			return nil
		}
	}
	t.find(finding.High, t.tool, "declared parameter does not bind: %q gave %d items with a value that should match none, and the control call gave %d",
		t.quote(param.name), len(got.items), len(t.control))
	return nil
}

// isSteady tells a change that a parameter made from one that the clock made.
func (t *trial) isSteady(ctx context.Context) (bool, error) {
	if t.steady == nil {
		again, err := t.call(ctx, t.tool, t.args)
		if err != nil {
			return false, err
		}
		t.steady = new(slices.Equal(again.items, t.control))
	}
	return *t.steady, nil
}
