package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// timingScript opens a page in Chromium. "make web" compiles it.
const timingScript = "plugins/report/web/out/timing.js"

func reportCases() []benchCase {
	// At the default size, this is a little over 100,000 tool calls.
	ordinary := func(b *bench) workload { return b.ledger(calls, b.size()/4) }
	tenfold := func(b *bench) workload { return b.ledger(calls, 10*b.size()/4) }
	small := func(b *bench) workload { return b.ledger(calls, smallSize) }
	write := func(input string, ledger func(*bench) workload, pace pace) benchCase {
		return benchCase{
			work: "report, " + input, baseline: "verify", unit: seconds, pace: pace, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := ledger(b)
				return fromScratch(b.temp("report.html"), b.time(b.report(w))), b.time(b.verify(w))
			},
		}
	}
	open := func(input string, ledger func(*bench) workload, dropped bool, step string, goal goal) benchCase {
		return benchCase{
			work: "report page: " + step + ", " + input, baseline: "verify", unit: seconds, goal: goal, builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := ledger(b)
				return b.inBrowser(w, dropped, step), b.time(b.verify(w))
			},
		}
	}
	return []benchCase{
		write("a 10 kB ledger", small, brief), write("100,000 rows", ordinary, usual),
		open("a 10 kB ledger", small, false, "verdict", goal{}),
		open("100,000 rows", ordinary, false, "verdict", underSeconds(3)),
		open("100,000 rows", ordinary, false, "table", goal{}),
		open("100,000 rows", ordinary, false, "search", goal{}),
		open("100,000 rows", ordinary, false, "freeze", underSeconds(0.2)),
		open("100,000 rows dropped", ordinary, true, "verdict", underSeconds(3)),
		open("1,000,000 rows dropped", tenfold, true, "verdict", goal{}),
		open("1,000,000 rows dropped", tenfold, true, "table", goal{}),
	}
}

func (b *bench) report(w workload) command {
	return b.reportWith(prints(member("verdict", "VERIFIED"), member("rows", w.rows)), w.path)
}

func (b *bench) reportWith(check func([]byte) error, arg string) command {
	home := b.temp("report-home")
	if _, err := os.Stat(home); err != nil {
		b.manage(home, "add", "report")
	}
	return b.arcaeon(check, "report", arg, "-o", b.temp("report.html")).in(home)
}

// inBrowser returns a sampler of one of the figures that timingScript prints.
func (b *bench) inBrowser(w workload, dropped bool, step string) sampler {
	writing, args := b.report(w), []string{"node", timingScript, b.temp("report.html")}
	if dropped {
		writing, args = b.reportWith(prints(`^$`), "--blank"), append(args, w.path)
	}
	_, err := b.time(writing)()
	b.keep(err)
	var figures map[string]any
	opening := b.time(command{args: args, check: func(stdout []byte) error { return json.Unmarshal(stdout, &figures) }})
	return func() (float64, error) {
		if _, err := opening(); err != nil {
			return 0, err
		}
		figure, ok := figures[step].(float64)
		if !ok || figures["word"] != "VERIFIED" {
			return 0, fmt.Errorf("the page gave %v", figures)
		}
		return figure, nil
	}
}
