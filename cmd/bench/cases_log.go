package main

func logCases() []benchCase {
	return []benchCase{
		{
			work: "log --stream, tool calls", baseline: "CPython, an fsync a row", unit: rowsPerSecond, goal: atLeast(100),
			setUp: func(b *bench) (ours, baseline sampler) {
				path := b.temp("streamed.jsonl")
				// The baseline gets fewer rows, or it would take minutes.
				all, few := b.input(calls, b.size()), b.input(calls, b.size()/100)
				our := b.arcaeon(printsLines(all.rows), "log", path, "--stream")
				their := b.python(printsLines(few.rows), "log", path)
				our.stdin, their.stdin = all.path, few.path
				return writingRate(path, all.rows, b.time(our)), writingRate(path, few.rows, b.time(their))
			},
		},
		againstATenthOfALedger("log --stream", func(b *bench, w workload) sampler {
			path := b.temp("streamed.jsonl")
			log := b.arcaeon(printsLines(w.rows), "log", path, "--stream")
			log.stdin = w.path
			return fromScratch(path, b.time(log))
		}),
		oneLogCall("log one row, a 10 kB ledger", func(*bench) float64 { return smallSize }),
		oneLogCall("log one row, a 1 GB ledger", func(b *bench) float64 { return 5 * b.size() }),
	}
}

func oneLogCall(work string, size func(*bench) float64) benchCase {
	return benchCase{
		work: work, baseline: emptyProgram, unit: seconds, goal: atMost(4), pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, size(b))
			log := b.arcaeon(printsChain, "log", w.path, oneRow)
			return appending(w, b.time(log)), b.emptyProgram()
		},
	}
}
