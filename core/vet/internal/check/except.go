package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// longComment is how many characters of comment count as an explanation.
const longComment = 60

var (
	errorKeys    = words{"error", "errors", "is_error", "iserror"}
	successKeys  = words{"success", "ok"}
	failureWords = words{"error", "fail", "could not", "unable to", "cannot", "invalid"}
	emptyMakers  = words{"list", "dict", "set", "tuple", "frozenset", "str"}
	// intentWords show that a fallback was chosen on purpose.
	intentWords = words{
		"fail-open", "fail open", "fail-closed", "fail closed", "refus", "don't block", "do not block", "never block",
		"assume", "treat as", "deliberate", "on purpose", "better to", "safe", "skip", "unavailable", "degraded",
	}
)

// exceptReturnsSuccess reports clauses that turn a failure into an ordinary result.
func (r *Result) exceptReturnsSuccess(s *survey) {
	r.Coverage = Coverage{Clauses: s.clauses, Reached: len(s.catches)}
	for _, at := range s.catches {
		returns := successReturns(at.node, at.file.Language)
		switch {
		case len(returns) == 0:
		case isExplained(at.node, at.file, returns):
			r.Coverage.Exempt++
		default:
			r.Coverage.Reported++
			for _, at.node = range returns {
				f := at.finding(finding.ExceptReturnsSuccess, finding.Medium,
					"an error is caught and an ordinary result is returned, so the caller cannot tell that anything failed",
					"Let the error through, or return a result that is marked as one. If the fallback is meant, say why in a comment.")
				f.Via = at.via()
				r.Findings = append(r.Findings, f)
			}
		}
	}
}

// successReturns lists a clause's own returns of success, unless it also throws.
func successReturns(clause *tree.Node, language tree.Language) (returns []*tree.Node) {
	caught, throws := clause.Kid(0).LastName(), false
	clause.Kid(1).Walk(func(n *tree.Node) bool {
		throws = throws || n.Is(tree.Throw)
		if n.Is(tree.Return) && looksLikeSuccess(n.Kid(0), language) && !admitsFailure(n, caught) {
			returns = append(returns, n)
		}
		return !n.Is(tree.Func) && !n.Is(tree.Catch)
	})
	if throws {
		return nil
	}
	return returns
}

func looksLikeSuccess(value *tree.Node, language tree.Language) bool {
	switch {
	case value.Is(tree.List), value.Is(tree.Object):
		return !slices.ContainsFunc(value.Kids, func(member *tree.Node) bool {
			return isConst(member, "null") || member.Is(tree.Pair) && isConst(member.Kid(1), "null")
		})
	case language != tree.Python:
		return false
	case value.Is(tree.Call) && len(value.Kids) == 1:
		return value.Kid(0).Is(tree.Name) && emptyMakers.has(value.Kid(0).Text)
	case value.Is(tree.Call):
		return len(value.Kids) == 2 && looksLikeSuccess(value.Kid(1), language)
	}
	return isConst(value, "true") || value.Is(tree.String) && value.Text == ""
}

// admitsFailure reports whether a return passes on the error, or says there was one.
func admitsFailure(ret *tree.Node, caught string) bool {
	return ret.Kid(0).Is(tree.List) && isConst(ret.Kid(0).Kid(0), "false") || contains(ret, func(n *tree.Node) bool {
		if name, value := binding(n); value != nil {
			key := snake(name)
			return errorKeys.has(key) || successKeys.has(key) && isConst(value, "false")
		}
		return n.Is(tree.Name) && n.Text == caught || n.Is(tree.String) && failureWords.within(strings.ToLower(n.Text))
	})
}

// isExplained reports whether comments, or the result itself, say why.
func isExplained(clause *tree.Node, f *tree.File, returns []*tree.Node) bool {
	from, to := clause.Line, clause.EndLine
	if f.Language == tree.Python {
		from, to = from-2, to+2
	}
	first, _ := slices.BinarySearchFunc(f.Comments, from, func(c tree.Comment, line int32) int { return cmp.Compare(c.Line, line) })
	size := 0
	for _, c := range f.Comments[first:] {
		if c.Line > to {
			break
		}
		if size += len(strings.TrimSpace(c.Text)); size >= longComment || intentWords.within(strings.ToLower(c.Text)) {
			return true
		}
	}
	return slices.ContainsFunc(returns, func(ret *tree.Node) bool {
		return contains(ret, func(n *tree.Node) bool { return n.Is(tree.String) && intentWords.within(strings.ToLower(n.Text)) })
	})
}
