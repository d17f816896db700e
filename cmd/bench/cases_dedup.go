package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/dedup"
)

// A textShape makes texts of about 30 words.
type textShape struct {
	name    string
	overlap float64
	maker   func(*rand.Rand) func() string
}

// dedupCases measures how the time grows with the number of texts.
func dedupCases() (cases []benchCase) {
	name := func(rng *rand.Rand) string { return spelled(rng.Uint64N(1 << 30)) }
	number := func(rng *rand.Rand) string { return fmt.Sprint(rng.IntN(100_000)) }
	oneOfEight := func(rng *rand.Rand) string { return spelled(rng.Uint64N(8)) }
	for _, shape := range []textShape{
		{"prose", 0.95, proseTexts},
		{"prose, overlap 0.7", 0.7, proseTexts},
		{"log lines with numbers", 0.95, logTexts(4, number)},
		{"log lines with one name", 0.95, logTexts(1, name)},
		{"log lines with 6 choices of 8", 0.95, logTexts(6, oneOfEight)},
		{"a vocabulary of 8 words", 0.95, logTexts(30, oneOfEight)},
	} {
		for _, way := range []struct {
			name string
			time func(*bench, []string, float64) sampler
		}{{"dedup", (*bench).dedupCommand}, {"dedup.Dedup", (*bench).dedupLibrary}} {
			cases = append(cases, benchCase{
				work: way.name + ", 100,000 texts, " + shape.name, baseline: "a tenth as many", unit: seconds, goal: atMost(15),
				setUp: func(b *bench) (ours, baseline sampler) {
					texts := shape.texts(int(b.megabytes * 500)) // so many at the usual -size
					return way.time(b, texts, shape.overlap), way.time(b, texts[:len(texts)/10], shape.overlap)
				},
			})
		}
	}
	return cases
}

// texts returns count texts, of which every tenth is an earlier one in capitals.
func (s textShape) texts(count int) []string {
	rng := rand.New(rand.NewPCG(1, 2))
	next, texts := s.maker(rng), make([]string, count)
	for i := range texts {
		if texts[i] = next(); i%10 == 9 {
			texts[i] = strings.ToUpper(texts[rng.IntN(i)])
		}
	}
	return texts
}

// spelled returns a word of its own for each n.
func spelled(n uint64) (word string) {
	for n += 16; n > 0; n /= 80 {
		word += string([]byte{"bcdfghjklmprstvz"[n%16], "aeiou"[n/16%5]})
	}
	return word
}

// proseTexts draws words by Zipf's law. One text in five is the last with a word added.
func proseTexts(rng *rand.Rand) func() string {
	ranks, words := rand.NewZipf(rng, 1.1, 2, 50_000), make([]string, 30)
	return func() string {
		if words[0] != "" && rng.IntN(5) == 0 {
			return "Source: " + strings.Join(words, " ") + "."
		}
		for i := range words {
			words[i] = spelled(ranks.Uint64())
		}
		return strings.Join(words, " ") + "."
	}
}

// logTexts fills evenly spaced slots of one template.
func logTexts(slots int, fill func(*rand.Rand) string) func(*rand.Rand) func() string {
	return func(rng *rand.Rand) func() string {
		words := strings.Fields(`INFO worker finished the scheduled export for tenant account in region west after reading every
			pending batch from queue main and wrote its summary to bucket archive with status ok`)
		return func() string {
			for slot := range slots {
				words[len(words)-1-slot*len(words)/slots] = fill(rng)
			}
			return strings.Join(words, " ")
		}
	}
}

func (b *bench) dedupCommand(texts []string, overlap float64) sampler {
	path := b.temp(fmt.Sprintf("texts-%d.txt", len(texts)))
	b.keep(os.WriteFile(path, []byte(strings.Join(texts, "\n")), 0o600))
	return b.time(b.arcaeon(func(stdout []byte) error {
		var result dedup.Result
		if err := json.Unmarshal(stdout, &result); err != nil {
			return err
		}
		return checkDedup(&result, len(texts))
	}, "dedup", path, "--min-overlap", fmt.Sprint(overlap)))
}

func (*bench) dedupLibrary(texts []string, overlap float64) sampler {
	opts := dedup.Defaults()
	opts.MinOverlap = overlap
	return timed(func() error {
		result, err := dedup.Dedup(texts, opts)
		if err != nil {
			return err
		}
		return checkDedup(result, len(texts))
	})
}

// checkDedup checks that the planted copies went, and that most texts stayed.
func checkDedup(result *dedup.Result, texts int) error {
	if kept, removed := len(result.Kept), result.Report.Removed; kept+removed != texts || removed < texts/10 || kept < texts/2 {
		return fmt.Errorf("of %d texts, %d were kept and %d removed", texts, kept, removed)
	}
	return nil
}
