package flow

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A pattern is what a regular expression shows of a text.
type pattern struct {
	source string
	global bool
	// The risks that a text is free of if the pattern is found in it, matches its
	// start, matches all of it, or is not found.
	ifFound, ifStart, ifWhole, ifAbsent risk
	// ifRemoved are those that go when each match is replaced.
	ifRemoved risk
}

// patternField holds the source of a record that is a compiled pattern, and
// flagsField its flags.
const (
	patternField = cutMark + "pattern"
	flagsField   = cutMark + "flags"
)

func (a *analysis) newPattern(source, flags string) value {
	r := a.newRef(recordRef)
	r.field(patternField).value, r.field(flagsField).value = literal(source), literal(flags)
	return r.value()
}

func (v value) isPattern() bool { return len(v.refs) > 0 && v.refs[0].fields.get(patternField) != nil }

// patternOf reads a compiled pattern, or a string as one.
func (a *analysis) patternOf(v value) *pattern {
	source, flags := v, ""
	if v.isPattern() && len(v.refs) == 1 {
		source, flags = v.refs[0].field(patternField).value, v.refs[0].field(flagsField).value.text
	}
	if source.form != exact || len(source.text) > 1000 {
		return new(pattern)
	}
	key := flags + "/" + source.text
	if a.patterns[key] == nil {
		a.patterns[key] = readPattern(source.text, flags)
	}
	return a.patterns[key]
}

var patternParts = sync.OnceValue(func() (p struct{ lookAround, unicode, fixedHost *regexp.Regexp }) {
	p.lookAround = regexp.MustCompile(`\(\?<?[!=](?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\])*\)`)
	p.unicode = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)
	p.fixedHost = regexp.MustCompile(`^\^?https?\??:(?:\\?/){2}(?:[^./]|\\\.)*\\\.[a-z|()]+\)?(?:\\?/|\((?:\?:)?\\?/|\$)`)
	return p
})

func readPattern(source, flags string) *pattern {
	p, parts := &pattern{source: source, global: strings.Contains(flags, "g")}, patternParts()
	var refused risk // by look-aheads
	plain := parts.lookAround.ReplaceAllStringFunc(source, func(look string) string {
		if strings.HasPrefix(look, "(?!") {
			refused |= refusedBy(look[3 : len(look)-1])
		}
		return ""
	})
	plain = parts.unicode.ReplaceAllString(strings.NewReplacer(`\\`, `\\`, `\Z`, `\z`, `\0`, `\x00`).Replace(plain), `\x{$1}`)
	re, err := syntax.Parse(plain, syntax.Perl)
	if err != nil {
		return p
	}
	program, err := syntax.Compile(re.Simplify())
	if err != nil || len(program.Inst) > 20_000 {
		return p
	}
	l := language{program}
	p.ifWhole = refused | l.safeFrom()
	if isFinite(re) {
		p.ifWhole = anyRisk
	}
	p.ifStart = (refused | p.ifWhole) & (option | absolute)
	if parts.fixedHost.MatchString(source) && !strings.Contains(source, "[^") {
		p.ifWhole, p.ifStart = p.ifWhole|host, p.ifStart|host
	}
	if !strings.Contains(flags, "m") {
		if anchored(re, syntax.OpEndText) {
			p.ifStart = p.ifWhole
		}
		if anchored(re, syntax.OpBeginText) {
			p.ifFound = p.ifStart
		}
	}
	if compiled, err := regexp.Compile(plain); err == nil && !parts.lookAround.MatchString(source) {
		p.ifAbsent, p.ifRemoved = refusals(compiled)
	}
	return p
}

func refusedBy(look string) (r risk) {
	if compiled, err := regexp.Compile("^(?:" + look + ")"); err == nil {
		r, _ = refusals(compiled)
	}
	return r
}

// refusals returns what a text cannot do if re is not found in it, and what it
// cannot do once each match is replaced.
func refusals(re *regexp.Regexp) (absent, removed risk) {
	foundIn := func(c, around string) bool { return !re.MatchString(around+around) && re.MatchString(around+c+around) }
	removed = safeWithout(func(c string) bool { return foundIn(c, "a") || foundIn(c, "0") })
	absent = removed
	if re.MatchString("../a") && re.MatchString("a/../a") {
		absent |= climb
	}
	if re.MatchString("-a") && re.MatchString("--a") && !re.MatchString("a") {
		absent, removed = absent|option, removed|option
	}
	if re.MatchString("/a") && !re.MatchString("a") {
		absent |= absolute
	}
	return absent, removed
}

// safeWithout returns the risks that a text is free of, given which single
// characters it lacks.
func safeWithout(lacks func(char string) bool) (r risk) {
	for _, needs := range []struct {
		risk  risk
		chars string // any one of them is enough
	}{
		{shell | deser, ";&|$`()<>\n"}, {code, "('\"`="}, {escape, "/"}, {host, "./:"}, {sql, "'\" ;("}, {option, "-"},
	} {
		if !slices.ContainsFunc(strings.Split(needs.chars, ""), func(c string) bool { return !lacks(c) }) {
			r |= needs.risk
		}
	}
	if lacks(".") {
		r |= climb
	}
	if lacks("e") && lacks("x") && lacks("_") && lacks("[") { // arithmetic
		r |= code
	}
	return r
}

// A language is the texts that a pattern matches.
type language struct{ program *syntax.Prog }

func (l language) safeFrom() risk {
	r := safeWithout(func(c string) bool { return !l.canHold(c) })
	if !l.canHold("../") {
		r |= climb
	}
	for char, gone := range map[string]risk{"-": option, "/": absolute} {
		if !l.reads([]uint32{uint32(l.program.Start)}, char) {
			r |= gone
		}
	}
	return r
}

func (l language) canHold(text string) bool {
	all := make([]uint32, len(l.program.Inst))
	for i := range all {
		all[i] = uint32(i)
	}
	return l.reads(all, text)
}

// reads reports whether the program can take text from any of states.
func (l language) reads(states []uint32, text string) bool {
	for _, c := range text {
		var next []uint32
		for seen := make([]bool, len(l.program.Inst)); len(states) > 0; {
			at := states[len(states)-1]
			if states = states[:len(states)-1]; seen[at] {
				continue
			}
			seen[at] = true
			switch inst := &l.program.Inst[at]; inst.Op {
			case syntax.InstAlt, syntax.InstAltMatch:
				states = append(states, inst.Out, inst.Arg)
			case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
				states = append(states, inst.Out)
			case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
				if inst.MatchRune(c) {
					next = append(next, inst.Out)
				}
			}
		}
		states = next
	}
	return len(states) > 0
}

// anchored reports whether every match of re begins or ends at an anchor.
func anchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch re.Op {
	case syntax.OpCapture:
		return anchored(re.Sub[0], anchor)
	case syntax.OpConcat:
		if anchor == syntax.OpEndText {
			return anchored(re.Sub[len(re.Sub)-1], anchor)
		}
		return anchored(re.Sub[0], anchor)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !anchored(sub, anchor) })
	}
	return re.Op == anchor
}

// isFinite reports whether re is only a list of words.
func isFinite(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isFinite(sub) })
}
