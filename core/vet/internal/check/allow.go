package check

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

var (
	allowWords = words{"allow", "allowed", "pass", "passed", "permit", "permitted", "grant", "granted", "approve", "approved"}
	blockWords = words{
		"block", "blocked", "deny", "denied", "reject", "rejected", "refuse", "refused", "forbid", "forbidden",
	}
	verdictKeys = words{"verdict", "decision"}
	receiptKeys = words{
		"receipt", "receipt_id", "hash", "digest", "audit", "audit_id", "record", "record_id", "proof", "signature",
		"hmac", "chain", "ledger_id", "witness", "evidence", "trace_id", "audit_hash",
	}
)

// A decision is what a returned object says.
type decision struct{ allows, blocks, receipted bool }

func decisionOf(object *tree.Node) (d decision) {
	for _, pair := range object.Kids {
		if !pair.Is(tree.Pair) {
			d.receipted = true // a spread may bring one
			continue
		}
		name, value := binding(pair)
		switch key := snake(name); {
		case receiptKeys.has(key):
			d.receipted = d.receipted || !isConst(value, "null")
		case allowWords.has(key):
			d.allows, d.blocks = isConst(value, "true"), isConst(value, "false")
		case verdictKeys.has(key) && value.Is(tree.String):
			word := strings.ToLower(value.Text)
			d.allows, d.blocks = allowWords.has(word), blockWords.has(word)
		}
	}
	return d
}

// unreceiptedAllows reports gates that give a receipt when they block, and none
// when they allow.
func unreceiptedAllows(s *survey) (found []finding.Finding) {
	var bare []site
	receiptsBlocks := map[*tree.Node]bool{}
	for _, at := range s.returns {
		object := at.node.Kid(0)
		if !object.Is(tree.Object) {
			continue
		}
		switch d := decisionOf(object); {
		case d.blocks && d.receipted && !contains(object, func(n *tree.Node) bool { return n.Is(tree.Spread) }):
			receiptsBlocks[at.fn] = true
		case d.allows && !d.receipted:
			bare = append(bare, at)
		}
	}
	for _, at := range bare {
		if receiptsBlocks[at.fn] {
			found = append(found, at.finding(finding.UnreceiptedAllow, finding.Medium,
				"this gate gives a receipt when it blocks but none when it allows, so an allow looks like a check that never ran",
				"Return the same receipt for an allow as for a block."))
		}
	}
	return found
}
