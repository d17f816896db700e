package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/receipt/cite"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite/citetest"
)

// citeCases measures "receipt cite" against a fake on loopback, whose own time is
// included. The baseline only hashes the document.
func citeCases() []benchCase {
	of := func(citations int, p pace) benchCase {
		work := fmt.Sprintf("receipt cite, %d citations in %d kB", citations, citations/2)
		return benchCase{work: work, baseline: openssl, unit: seconds, pace: p, setUp: func(b *bench) (ours, baseline sampler) {
			service := citetest.Start()
			context.AfterFunc(b.ctx, service.Close)
			b.keep(os.Setenv(cite.URLVariable, service.URL))
			b.keep(os.Setenv(cite.TokenVariable, citetest.Token))
			var text strings.Builder
			for i := range citations {
				fmt.Fprintf(&text, "%sSee %d F.3d %d.\n\n", strings.Repeat("The court read § 2 narrowly, and said so. ", 11), i%900+1, i+1000)
			}
			path, ledger := b.temp("brief.txt"), b.temp("cite.jsonl")
			b.keep(os.WriteFile(path, []byte(text.String()), 0o600))
			run := b.arcaeon(prints(fmt.Sprintf("citations_detected: %d\n", citations)),
				"receipt", "cite", path, "--ledger", ledger, "--out", b.temp("brief.receipt.json"), "--force")
			return fromScratch(ledger, fromScratch(ledger+".witness.jsonl", b.time(run))), b.openssl(path)
		}}
	}
	return []benchCase{of(40, brief), of(4000, usual)}
}
