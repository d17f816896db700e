package vet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
	"github.com/arcaeon-go/arcaeon/core/vet/internal/check"
)

const (
	hidden = "[hidden]"
	// shortSecret is the length below which a secret may be an ordinary word. It is
	// hidden in the lines of its own file only, as gaps in prose would give it away.
	shortSecret = 8
)

type place struct {
	file string
	line int
}

// quotes gives out text of the source without the secrets in it.
type quotes struct {
	sources map[string]*source
	long    *strings.Replacer
	short   map[string]*strings.Replacer // by file
	lines   map[place]string
	cleared map[string]string // what prose returned, as names and notes repeat
}

// hideSecrets takes every known secret out of all that the grade quotes.
func (g *TargetGrade) hideSecrets(sources []*source) {
	q := &quotes{
		sources: make(map[string]*source, len(sources)), short: map[string]*strings.Replacer{},
		lines: map[place]string{}, cleared: map[string]string{},
	}
	for _, s := range sources {
		q.sources[s.path] = s
	}
	var long []string
	short := map[string][]string{}
	g.eachFinding(func(f *finding.Finding) {
		for _, secret := range f.Hide {
			for part := range strings.Lines(secret) {
				if part = strings.TrimSpace(part); len(part) >= shortSecret {
					long = append(long, part)
				} else if part != "" {
					short[f.File] = append(short[f.File], part)
				}
			}
		}
		if f.Check == finding.SecretInCode {
			// Escapes or pieces may spell it otherwise than Hide does.
			q.lines[place{f.File, f.Line}] = "[this line is hidden, as it holds a secret]"
		}
	})
	q.long = hider(long)
	for file, secrets := range short {
		q.short[file] = hider(secrets)
	}
	g.quotes = q

	g.eachFinding(func(f *finding.Finding) {
		f.Detail, f.Via, f.Hide = q.prose(f.Detail), slices.Clone(f.Via), nil
		for i, step := range f.Via {
			f.Via[i].Handler, f.Via[i].Note = q.prose(step.Handler), q.prose(step.Note)
		}
	})
	for i, h := range g.Handlers {
		g.Handlers[i].Name = q.prose(h.Name)
	}
	for i, s := range g.Suppressed {
		g.Suppressed[i].Reason = q.prose(s.Reason)
	}
	for i, u := range g.Unread {
		g.Unread[i].Reason = q.prose(u.Reason)
	}
}

// hider tries the longest secret first, so that none leaves the tail of another.
func hider(secrets []string) *strings.Replacer {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, hidden)
	}
	return strings.NewReplacer(pairs...)
}

func (q *quotes) prose(text string) string {
	clean, known := q.cleared[text]
	if !known {
		clean = check.Redact(q.long.Replace(text))
		q.cleared[text] = clean
	}
	return clean
}

func (q *quotes) line(file string, n int) string {
	if q == nil || q.sources[file] == nil {
		return ""
	}
	// A bundle is one long line, which every finding asks for.
	text, known := q.lines[place{file, n}]
	if !known {
		text = q.prose(q.sources[file].line(n))
		if short := q.short[file]; short != nil {
			text = short.Replace(text)
		}
		q.lines[place{file, n}] = text
	}
	return text
}
