package flow

import "strings"

// maxText bounds a text that is built up. Its middle becomes a gap.
const maxText = 8 << 10

// commonText returns the start and end that two texts share, around a gap.
func commonText(a, b string) string {
	n, start, end := min(len(a), len(b)), 0, 0
	for start < n && a[start] == b[start] {
		start++
	}
	if start == n {
		return a[:n] + trustedGap
	}
	for end < n-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return a[:start] + trustedGap + a[len(a)-end:]
}

// concat joins two strings. What stands before the client's text decides what
// that text can still do.
func concat(left, right value) value {
	before := left.spelling()
	v := value{form: partial, text: before + right.spelling(), atoms: right.atoms}
	if len(v.text) > maxText {
		v.text = v.text[:maxText/2] + trustedGap + v.text[len(v.text)-maxText/4:]
	} else if (left.form == exact || left.form == constant) && (right.form == exact || right.form == constant) {
		v.form = exact
	}
	if len(right.atoms) > 0 && before != "" {
		v = v.changed(func(t *atom) { t.follow(before) })
	}
	v.atoms = joinAtoms(left.atoms, v.atoms)
	return v
}

// follow takes from t the risks that it cannot have after the text before.
func (t *atom) follow(before string) {
	t.clear(option | absolute)
	t.marks &^= resolved | parsedURL
	if strings.ContainsAny(before, " \t") {
		t.clear(program)
	}
	if hostIsFixed(before) {
		t.clear(host)
	} else if strings.HasSuffix(before, trustedGap) {
		t.sure &^= host // a configured base address may well end in a path
	}
	if t.marks&shellQuotes != 0 && strings.Count(before, "'")%2 == 1 || t.marks&doubleQuotes != 0 && strings.Count(before, `"`)%2 == 1 {
		t.clear(shell)
	}
	if t.marks&shellQuoted != 0 && strings.HasSuffix(before, `"`) && strings.Count(before, `"`)%2 == 1 {
		t.origin, t.risk, t.sure = t.origin.part(cutMark+"requoted"), t.risk|shell, t.sure|shell
	}
	if t.marks &^= shellQuoted; t.marks&sqlQuotes != 0 && (strings.Count(before, "'")+strings.Count(before, `"`)+strings.Count(before, "`"))%2 == 1 {
		t.clear(sql)
	}
}

// hostIsFixed reports whether a URL that starts so has its whole host.
func hostIsFixed(start string) bool {
	if scheme, rest, found := strings.Cut(start, "//"); found && !strings.ContainsAny(scheme, "/?#") {
		return strings.IndexAny(rest, "/?#") > 0
	}
	return strings.ContainsAny(start, "/?#")
}

// joinText joins parts with a separator.
func joinText(parts []value, separator value) value {
	v := literal("")
	for i, part := range parts {
		if i > 0 {
			v = concat(v, separator)
		}
		v = concat(v, part)
	}
	return v
}

// fill puts values into a format's holes. next finds the next hole in a text, and
// returns where it starts and ends, or -1.
func fill(format value, next func(text string) (start, end int), valueFor func(hole string, index int) value) value {
	v, rest := literal(""), format.text
	v.atoms = format.atoms
	for index := 0; ; index++ {
		start, end := next(rest)
		if start < 0 {
			return concat(v, value{form: format.form, text: rest})
		}
		v = concat(concat(v, value{form: format.form, text: rest[:start]}), valueFor(rest[start:end], index))
		rest = rest[end:]
	}
}

// nextBraces finds a hole of str.format.
func nextBraces(text string) (start, end int) {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "{{") {
			i++
		} else if text[i] == '{' {
			if length := strings.IndexByte(text[i:], '}'); length > 0 {
				return i, i + length + 1
			}
			break
		}
	}
	return -1, -1
}

// nextPercent finds a hole of printf's kind.
func nextPercent(text string) (start, end int) {
	for i := 0; i < len(text)-1; i++ {
		if text[i] != '%' {
			continue
		}
		end := i + 1
		if text[end] == '%' {
			i++
			continue
		}
		if text[end] == '(' {
			end += strings.IndexByte(text[end:], ')') + 1
		}
		for end < len(text) && strings.IndexByte("0123456789.-+#", text[end]) >= 0 {
			end++
		}
		return i, min(end+1, len(text))
	}
	return -1, -1
}

// words splits a list of names.
func words(list string) []string { return strings.Fields(list) }

// among reports whether word is in a list of words with single spaces between.
func among(word, list string) bool {
	for at := 0; word != ""; at++ {
		i := strings.IndexByte(list[at:], word[0])
		if i < 0 {
			break
		}
		at += i
		end := at + len(word)
		if (at == 0 || list[at-1] == ' ') && (end == len(list) || end < len(list) && list[end] == ' ') && list[at:end] == word {
			return true
		}
	}
	return false
}

// mentions reports whether name, in any case, holds one of a list of words.
func mentions(name, list string) bool {
	name = strings.ToLower(name)
	for word := range strings.SplitSeq(list, " ") {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}
