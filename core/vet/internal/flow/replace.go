package flow

import (
	"slices"
	"strings"
)

// punctuationCut is a text without its hyphens, underscores or dots.
const punctuationCut = "punctuation"

// isWord returns the test of v being letters and digits.
func isWord(v value) test {
	t := test{yes: v.proves(anyRisk &^ program)}
	for _, u := range v.atoms {
		for o := u.origin; o.name == cutMark+punctuationCut; o = o.parent {
			const safe = anyRisk &^ (program | option | host)
			t.yes = append(t.yes, fact{origin: o.parent, always: safe, maybe: safe})
		}
	}
	return t
}

// replace returns v with what is found replaced.
func (a *analysis) replace(v, found, with value, everywhere bool) value {
	text, gone := found.text, risk(0)
	switch p := a.patternOf(found); {
	case found.isPattern() && (everywhere || p.global):
		text, everywhere, gone = strings.TrimPrefix(p.source, `\`), true, p.ifRemoved
	case found.isPattern():
		if text = p.source; strings.HasPrefix(text, "^-") {
			gone = option
		}
	case everywhere && text == "/":
		gone = escape
	}
	if with.risk() != 0 { // a template is filled in
		if before, after, ok := strings.Cut(v.text, text); ok && text != "" {
			return concat(concat(value{form: partial, text: before, atoms: v.atoms}, with), value{form: partial, text: after})
		}
		return concat(v, with)
	}
	result := v.cut("replace")
	if among(found.text, "- _ .") && with.is("") {
		result = v.cut(punctuationCut)
	}
	result.form, result.text = replacedText(v, text, with)
	if everywhere {
		result = result.marked(quoting(text, with))
	}
	if with.form != exact || strings.ContainsAny(with.text, `$\`) {
		return result // the match may be put back
	}
	if strings.Contains(with.text, "-") {
		gone &^= option
	}
	return result.without(gone)
}

// quoting returns the mark of a text in which each quote has been replaced so.
func quoting(quote string, with value) marks {
	switch {
	case quote == "'" && (with.is(`'\''`) || with.is(`'"'"'`)):
		return shellQuotes
	case strings.HasPrefix(with.text, `\$`) && strings.Contains(quote, "[") && !strings.Contains(quote, "[^") &&
		!slices.ContainsFunc([]string{`"`, "$", "`", `\\`}, func(special string) bool { return !strings.Contains(quote, special) }):
		return doubleQuotes
	case among(quote, "' \" `") && with.is(quote+quote):
		return sqlQuotes
	}
	return 0
}

// replacedText keeps track of whether a text ends in a separator.
func replacedText(v value, found string, with value) (form, string) {
	switch atEnd := strings.HasSuffix(found, "$"); {
	case atEnd && (with.is("/") || with.is(`\`) || with.text == separator):
		return partial, trustedGap + "/"
	case !v.isText():
		return unknown, ""
	case atEnd:
		return partial, strings.TrimRight(v.text, "/")
	}
	return partial, v.text
}
