// Bench measures arcaeon beside baselines, on seeded workloads of its own, and
// prints a Markdown table. "make bench" runs it; -help lists its flags.
//
// A figure is the median of runs that alternate with the baseline's, with a warm
// cache. Commands are timed as whole processes. Every run's result is checked,
// and a wrong one ends the benchmark. A goal that is missed does not.
//
// To measure a new verb, put its cases in a file and add them to allCases.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
)

type options struct {
	binary    string
	dir       string
	megabytes float64
	runs      int
	large     bool
}

func allCases(opts options) []benchCase {
	return slices.Concat(verifyCases(), memoryCases(opts.large), logCases(), pinCases(), showCases(), libraryCases(),
		pluginCases(), shimCases(), toolCases(), mcpCases(), proxyCases(), hookCases(), reconcileCases(), dealCases(), hostedCases(), auditCases(), signCases(),
		reportCases(), vetCases(), vetMCPCases(), distillServeCases(), citeCases(), ballotCases(),
		badgeCases(), receiptCases(), onceCases(), meterCases(), baselineCases(), compactCases(), continuityCases(), dedupCases(), distillCases())
}

func main() {
	launchIfAsked()
	serveIfAsked()

	var opts options
	flag.StringVar(&opts.binary, "bin", "bin/arcaeon", "the `program` to measure")
	flag.StringVar(&opts.dir, "dir", "", "keep workloads in this `folder`, and reuse those in it (default: a temporary one)")
	flag.Float64Var(&opts.megabytes, "size", 200, "the size of a ledger, in `MB`")
	flag.IntVar(&opts.runs, "runs", 7, "the `number` of runs for each median; brief cases take more, and slow ones fewer")
	flag.BoolVar(&opts.large, "large", false, "also measure memory at ten times the size")
	filter := flag.String("run", "", "run only the cases whose work matches this `regexp`")
	flag.Parse()

	cases, err := selectCases(allCases(opts), *filter)
	if err == nil && (flag.NArg() > 0 || opts.megabytes <= 0 || opts.runs <= 0) {
		err = errors.New("give only flags, and a -size and -runs above 0")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	// An interrupt must not leave gigabytes behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = run(ctx, opts, cases, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func selectCases(cases []benchCase, filter string) ([]benchCase, error) {
	pattern, err := regexp.Compile(filter)
	if err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(cases, func(c benchCase) bool { return !pattern.MatchString(c.work) })
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case matches %q", filter)
	}
	return cases, nil
}

func run(ctx context.Context, opts options, cases []benchCase, stdout, progress io.Writer) error {
	b, err := newBench(ctx, opts)
	if err != nil {
		return err
	}
	defer b.close()

	// A case that fails must not cost the figures of the others.
	var results []result
	var failed error
	for i, c := range cases {
		fmt.Fprintf(progress, "[%d/%d] %s\n", i+1, len(cases), c.work)
		r, err := b.measure(c)
		if b.err = nil; ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", c.work, err))
		} else {
			results = append(results, r)
		}
	}
	fmt.Fprintf(stdout, "%s. Ledgers of %g MB; medians, warm cache.\n\n%s", machine(), opts.megabytes, table(results))
	return failed
}
