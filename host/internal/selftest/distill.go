package selftest

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/distill"
)

func distillChecks() []check {
	log := bytes.Repeat([]byte("INFO a batch is done\n"), 1000)
	onLog := func(name string, run func(*distill.Result) error) check {
		return check{name, func(string) error {
			result, err := distill.Distill(log, distill.Options{Budget: 50})
			if err != nil {
				return err
			}
			return run(result)
		}}
	}
	recounts := func(input []byte, r *distill.Result, wantFull bool, wantBad int) error {
		full, bad, err := distill.Recount(input, r.Receipt)
		if err == nil && (full != wantFull || len(bad) != wantBad) {
			err = fmt.Errorf("the original matches: %t, with %d false drops", full, len(bad))
		}
		return err
	}
	return []check{
		onLog("a log without sentences is held to the budget", func(r *distill.Result) error {
			if r.TokensAfter > 50 || !r.Truncated {
				return fmt.Errorf("got %d tokens, truncated %t", r.TokensAfter, r.Truncated)
			}
			return recounts(log, r, true, 0)
		}),
		onLog("another original is caught", func(r *distill.Result) error { return recounts(log[1:], r, false, 0) }),
		onLog("an understated cut is caught", func(r *distill.Result) error {
			if len(r.Receipt.Drops) == 0 {
				return errors.New("the receipt lists no cut")
			}
			r.Receipt.Drops[0].Count--
			return recounts(log, r, true, 1)
		}),
	}
}
