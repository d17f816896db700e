package syntax

import (
	"regexp"
	"slices"
	"strings"
)

// A mask is a copy of a source in which syntax that the grammar gets wrong is
// written over with syntax that means the same to vet. The parser reads the mask,
// but the text of a node comes from the source. So a rule need not know whether
// it has matched code or the inside of a string, as long as it changes no length,
// line break or lone delimiter.
type mask struct {
	source string
	bytes  []byte
}

func newMask(source string) *mask { return &mask{source, []byte(source)} }

func (m *mask) clone() *mask { return &mask{m.source, slices.Clone(m.bytes)} }

func (m *mask) equal(other *mask) bool { return string(m.bytes) == string(other.bytes) }

// each calls visit with each offset of needle.
func (m *mask) each(needle string, visit func(at int)) {
	for at := 0; ; at += len(needle) {
		i := strings.Index(m.source[at:], needle)
		if i < 0 {
			return
		}
		at += i
		visit(at)
	}
}

func (m *mask) fill(start, stop int, with string) {
	for i := start; i < stop; i++ {
		if m.bytes[i] != '\n' {
			m.bytes[i] = with[(i-start)%len(with)]
		}
	}
}

// A rule repeats with over the first group of its pattern, which is tried at each
// word that starts with needle.
type rule struct {
	needle  string
	with    string
	pattern *regexp.Regexp
}

func newRule(needle, with, pattern string) rule {
	return rule{needle, with, regexp.MustCompile(`^` + pattern)}
}

func (m *mask) apply(rules []rule) {
	const reach = 300
	for _, r := range rules {
		m.each(r.needle, func(at int) {
			if m.bytes[at] != m.source[at] || at > 0 && (isWord(m.source[at-1]) || m.source[at-1] == '.') {
				return
			}
			if found := r.pattern.FindStringSubmatchIndex(m.source[at:min(at+reach, len(m.source))]); found != nil {
				m.fill(at+found[2], at+found[3], r.with)
			}
		})
	}
}

func withoutLastComments(text string) string {
	for {
		text = strings.TrimRight(text, " \t\n")
		line := strings.LastIndexByte(text, '\n') + 1
		start := -1
		if strings.HasSuffix(text, "*/") {
			start = strings.LastIndex(text, "/**")
		} else if i := strings.Index(text[line:], "// "); i >= 0 {
			start = line + i
		}
		if start < 0 {
			return text
		}
		text = text[:start]
	}
}

// endsOperand reports whether text ends with a name or a closing bracket.
func endsOperand(text string) bool {
	start := len(text)
	for start > 0 && isWord(text[start-1]) {
		start--
	}
	if start == len(text) {
		return strings.HasSuffix(text, ")") || strings.HasSuffix(text, "]")
	}
	return strings.HasSuffix(text[:start], ".") || !slices.Contains(prefixWords, text[start:])
}

var prefixWords = []string{
	"return", "typeof", "void", "delete", "await", "yield", "throw", "case", "else", "do", "in", "of", "instanceof",
	"default", "extends", "new",
}

func isCapital(c byte) bool { return c >= 'A' && c <= 'Z' || c == '_' || c == '$' }

func isWord(c byte) bool {
	return isCapital(c) || c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c >= 0x80
}
