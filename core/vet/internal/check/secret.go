package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const secretFix = "Revoke this credential, since anyone with the source or its history has it. " +
	"Read the new one from the environment or a secret store, with no fallback in the code."

// A secret is a credential at text[start:end] of some text.
type secret struct {
	start, end int
	kind       string
	severity   finding.Severity
}

// secretsIn returns, in order, the secrets that a text shows by itself.
func secretsIn(text string) []secret {
	if len(text) < shortestSecretText {
		return nil
	}
	return disjoint(slices.Concat(tokensIn(text), privateKeysIn(text), passwordsIn(text), settingsIn(text)))
}

// disjoint sorts secrets and keeps the first of any that overlap.
func disjoint(found []secret) []secret {
	slices.SortStableFunc(found, func(a, b secret) int { return cmp.Compare(a.start, b.start) })
	kept := found[:0]
	for _, s := range found {
		if len(kept) == 0 || s.start >= kept[len(kept)-1].end {
			kept = append(kept, s)
		}
	}
	return kept
}

type secretScan struct {
	file     *tree.File
	source   []byte
	starts   []int // of the source's lines, once one is needed
	findings []finding.Finding
}

func secretsInCode(f *tree.File, source []byte) []finding.Finding {
	s := secretScan{file: f, source: source}
	s.walk(f.Body, "")
	for _, c := range f.Comments {
		s.report(c.Text, c.Line, secretsIn(c.Text))
	}
	slices.SortStableFunc(s.findings, func(a, b finding.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return s.findings
}

// walk visits n, whose value would be given to name.
func (s *secretScan) walk(n *tree.Node, name string) {
	if n == nil {
		return
	}
	var value *tree.Node // the one kid that has a name
	switch n.Kind {
	case tree.String:
		s.literal(n, name)
	case tree.Keyword:
		name, value = cmp.Or(name, n.Text), n.Kid(0) // default= has its call's name
	case tree.Assign, tree.Default, tree.Param, tree.Pair:
		name, value = binding(n)
	case tree.Call:
		name, value = namedArgument(n, name)
	case tree.Template:
		if len(n.Kids) == 1 {
			value = n.Kids[0]
		}
	case tree.Choice:
		s.walk(n.Kid(0), "")
		s.walk(n.Kid(1), name)
		s.walk(n.Kid(2), name)
		return
	case tree.Binary:
		name, value = namedOperand(n, name)
	}
	for _, kid := range n.Kids {
		switch {
		case kid == nil || kid.Kind == tree.Name:
		case kid == value:
			s.walk(kid, name)
		default:
			s.walk(kid, "")
		}
	}
}

// namedOperand names the literal of `env.TOKEN || "x"` and of `token == "x"`.
func namedOperand(n *tree.Node, name string) (string, *tree.Node) {
	last := n.Kid(len(n.Kids) - 1)
	if !last.Is(tree.String) || len(last.Text) < shortestPassword {
		return "", nil
	}
	source := targetName(n.Kid(0))
	if n.Kid(0).Is(tree.Call) && n.Kid(0).Kid(1).Is(tree.String) {
		source = n.Kid(0).Kid(1).Text
	}
	switch n.Text {
	case "||", "??":
		return moreSecret(source, name), last
	case "==", "!=":
		return source, last
	}
	return "", nil
}

// namedArgument names the literal of `getenv("TOKEN", "x")` and of `SecretStr("x")`.
func namedArgument(call *tree.Node, name string) (string, *tree.Node) {
	if len(call.Kids) < 2 {
		return "", nil
	}
	first, last := call.Kids[1], call.Kids[len(call.Kids)-1]
	if last.Is(tree.Keyword) && last.Text == "default" {
		return moreSecret(nameOf(first), name), last
	}
	if !last.Is(tree.String) || len(last.Text) < shortestPassword {
		return "", nil
	}
	switch callee := call.Kid(0).LastName(); {
	case len(call.Kids) == 3 && first.Is(tree.String) && keyedCalls.has(callee):
		return moreSecret(first.Text, name), last
	case len(call.Kids) == 2 && wrappingCalls.has(callee):
		return name, last
	}
	return "", nil
}

func (s *secretScan) literal(n *tree.Node, name string) {
	if len(n.Text) < shortestPassword {
		return
	}
	found := secretsIn(n.Text)
	if len(found) == 0 && name != "" {
		if one, ok := namedSecret(name, n.Text); ok {
			found = []secret{one}
		}
	}
	s.report(n.Text, n.Line, found)
}

// report adds the secrets of a string or comment that starts on a line. Escapes
// and joined literals hide its real line breaks, so those come from the source.
func (s *secretScan) report(text string, start int32, found []secret) {
	if len(found) == 0 {
		return
	}
	line := int(start)
	rest := s.sourceFrom(line, 2*len(text)+1024)
	for _, one := range found {
		value := text[one.start:one.end]
		hide := strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })
		if before, after, ok := bytes.Cut(rest, []byte(hide[0])); ok {
			line, rest = line+bytes.Count(before, []byte{'\n'}), after
		} else {
			rest = nil
		}
		s.findings = append(s.findings, finding.Finding{
			Check: finding.SecretInCode, Severity: one.severity, File: s.file.Path, Line: line,
			Detail: fmt.Sprintf("%s is written in the source (%d characters, not shown)", one.kind, len(value)),
			Fix:    secretFix, Hide: hide,
		})
	}
}

// sourceFrom returns up to size bytes of the source from the start of a line.
func (s *secretScan) sourceFrom(line, size int) []byte {
	if s.starts == nil {
		at := 0
		for text := range bytes.Lines(s.source) {
			s.starts = append(s.starts, at)
			at += len(text)
		}
	}
	if line < 1 || line > len(s.starts) {
		return nil
	}
	rest := s.source[s.starts[line-1]:]
	return rest[:min(size, len(rest))]
}
