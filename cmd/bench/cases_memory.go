package main

func memoryCases(large bool) []benchCase {
	if !canMeasurePeak {
		return nil
	}
	cases := []benchCase{
		memoryCase("tool calls", calls, 1, false),
		memoryCase("2 MB rows", huge, 1, false),
		// Tiny rows give the most breaks.
		memoryCase("every line broken", tiny, 1, true),
	}
	if large {
		cases = append(cases,
			memoryCase("2 GB", calls, 10, false),
			memoryCase("2 GB, every line broken", tiny, 10, true))
	}
	return cases
}

func memoryCase(name string, s shape, times float64, broken bool) benchCase {
	return benchCase{
		work: "verify memory, " + name, unit: megabytes, goal: underMegabytes(64),
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(s, times*b.size())
			if !broken {
				return b.peak(b.verify(w)), nil
			}
			c := b.arcaeon(prints(member("breaks", w.rows)), "verify", b.rewritten("broken", w, backdated).path)
			c.code = 1
			return b.peak(c), nil
		},
	}
}
