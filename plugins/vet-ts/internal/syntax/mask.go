package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"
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

func newMask(source string) *mask {
	m := &mask{source, []byte(source)}
	m.each("\x00", func(at int) { m.bytes[at] = 1 }) // which the lexer takes for the end
	return m
}

func (m *mask) clone() *mask { return &mask{m.source, slices.Clone(m.bytes)} }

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

func (m *mask) fill(start, stop int, with byte) {
	for i := start; i < stop; i++ {
		if m.bytes[i] != '\n' {
			m.bytes[i] = with
		}
	}
}

// A rule fills the first group of its pattern, which is tried at each word that
// starts with needle.
type rule struct {
	needle  string
	with    byte
	pattern *regexp.Regexp
}

func newRule(needle string, with byte, pattern string) rule {
	return rule{needle, with, regexp.MustCompile(`^` + pattern)}
}

func (m *mask) apply(rules []rule) {
	const reach = 300
	for _, r := range rules {
		m.each(r.needle, func(at int) {
			if at > 0 && (isWord(m.source[at-1]) || m.source[at-1] == '.') {
				return
			}
			if found := r.pattern.FindStringSubmatchIndex(m.source[at:min(at+reach, len(m.source))]); found != nil {
				m.fill(at+found[2], at+found[3], r.with)
			}
		})
	}
}

// commonRules are safe in any valid TypeScript, and apply before the first parse.
var commonRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("export type *", ' ', `export (type)`),
		newRule("in out ", ' ', `(in) out [A-Z_$]`),
		newRule("out ", ' ', `(out) [A-Z_$]`),
		// A type from another module, where the grammar takes only a name.
		newRule("import(", '_', `(import\((?:"[\w@./:#~-]*"|'[\w@./:#~-]*')\))(?:\.[\w$]+)*\.[A-Z_$][\w$]*[<[]`),
	}
})

// rareRules apply only to a file that has faults without them.
var rareRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("export", ' ', `export\s+(type)\s*\*`),
		newRule("export", ' ', `export\s*(?:type\s*)?(?:\*[^;"']*|\{[^{}]*\}\s*)from\s*["'][^"'\n]*["']\s*((?:with|assert)\s*\{[^{}]*\})`),
		newRule("import", ' ', `import\b[^;"'(]*["'][^"'\n]*["'] *(assert\s*\{[^{}]*\})`),
		newRule("import ", ' ', `import +(defer) *\*`),
		newRule("import ", ' ', `import +(source) +[\w$]+ +from\b`),
		newRule("import ", ' ', `import +(type) +[\w$]+ *=`),
		newRule("for", ' ', `for\s*(?:await\s*)?\(\s*((?:await +)?using) +[\w$]+ +of\b`),
		newRule("accessor ", ' ', `(accessor) +[\w$#]+[?!]? *[:=;\n]`),
		newRule("keyof ", ' ', `keyof (readonly) `),
		// The overload or declaration of a default export, which has no body.
		newRule("export default function", ' ', `(export default function\s*\([^(){}]*\)(?::[^{};]*(?:\{[^{}()=]*\})?)?);`),
	}
})

// common masks what real TypeScript is full of.
func (m *mask) common() {
	m.apply(commonRules())
	m.each("!", func(at int) {
		// The grammar reads "a && b!.c" as "(a && b)!.c", and sees no error.
		if at > 0 && !strings.HasPrefix(m.source[at+1:], "=") && endsOperand(m.source[:at]) {
			m.bytes[at] = ' '
		}
	})
	m.each("in ", func(at int) { // the variance of a type parameter
		before := strings.TrimRight(m.source[:at], " \t\n")
		if at+3 < len(m.source) && isCapital(m.source[at+3]) && (strings.HasSuffix(before, "<") || strings.HasSuffix(before, ",")) {
			m.fill(at, at+2, ' ')
		}
	})
}

// rare masks what might also occur, with another meaning, in a file without faults.
func (m *mask) rare(g *Grammar) {
	m.apply(rareRules())
	if g == TypeScript {
		m.each("<", m.endMemberBefore)
		return
	}
	// In JSX the grammar wants an entity after "&". A "%" is as good in text, and
	// in code it is still an operator.
	m.each("&", func(at int) {
		if !strings.HasSuffix(m.source[:at], "&") && !strings.HasPrefix(m.source[at+1:], "&") && !strings.HasPrefix(m.source[at+1:], " ") {
			m.bytes[at] = '%'
		}
	})
}

// endMemberBefore puts a semicolon before a generic call signature that starts a
// line, which the grammar would take for the arguments of the last member's type.
func (m *mask) endMemberBefore(at int) {
	indent := len(strings.TrimRight(m.source[:at], " \t"))
	if indent == at || indent == 0 || m.source[indent-1] != '\n' || strings.HasPrefix(m.source[at+1:], " ") {
		return
	}
	const reach = 20_000
	before := withoutLastComments(m.source[max(0, indent-reach):indent])
	if endsOperand(before) || before != "" && strings.IndexByte(">}\"'", before[len(before)-1]) >= 0 && !strings.HasSuffix(before, "=>") {
		m.bytes[at-1] = ';'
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

func isWord(c byte) bool { return isCapital(c) || c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c >= 0x80 }
