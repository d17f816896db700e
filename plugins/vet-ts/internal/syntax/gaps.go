package syntax

import (
	"strings"
	"sync"
)

// commonRules are safe in any valid TypeScript, and apply before the first parse.
var commonRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("export type *", " ", `export (type)`),
		newRule("in out ", " ", `(in) out [A-Z_$]`),
		newRule("out ", " ", `(out) [A-Z_$]`),
		// A type from another module, where the grammar takes only a name.
		newRule("import(", "_", `(import\((?:"[\w@./:#~-]*"|'[\w@./:#~-]*')\))(?:\.[\w$]+)*\.[A-Z_$][\w$]*[<[]`),
	}
})

// rareRules apply only to a file that has faults without them.
var rareRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("export", " ", `export\s+(type)\s*\*`),
		newRule("export", " ", `export\s*(?:type\s*)?(?:\*[^;"']*|\{[^{}]*\}\s*)from\s*["'][^"'\n]*["']\s*((?:with|assert)\s*\{[^{}]*\})`),
		newRule("import", " ", `import\b[^;"'(]*["'][^"'\n]*["'] *(assert\s*\{[^{}]*\})`),
		newRule("import ", " ", `import +(defer) *\*`),
		newRule("import ", " ", `import +(source) +[\w$]+ +from\b`),
		newRule("import ", " ", `import +(type) +[\w$]+ *=`),
		newRule("for", "const      ", `for\s*(?:await\s*)?\(\s*((?:await +)?using) +[\w$]+ +of\b`),
		newRule("accessor ", " ", `(accessor) +[\w$#]+[?!]? *[:=;\n]`),
		newRule("export default abstract", " ", `export default (abstract) class`),
		// Names that the grammar takes for keywords.
		newRule("using", "_", `(u)sing *[(.<]`),
		newRule("abstract", "_", `(a)bstract *[(.:?=,)]`),
		newRule("declare<", "_", `(d)`),
		newRule("as", "_", `(a)s(?: ?=[^>]|\.\w)`),
		newRule("in", "_", `(i)n(?:stanceof)?\??:`),
		newRule("keyof ", " ", `keyof (readonly) `),
		// The overload or declaration of a default export, which has no body.
		newRule("export default function", " ", `(export default function\s*\([^(){}]*\)(?::[^{};]*(?:\{[^{}()=]*\})?)?);`),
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
	m.each("<", m.dropTypeArguments)
	m.each("in ", func(at int) { // the variance of a type parameter
		before := strings.TrimRight(m.source[:at], " \t\n")
		if at+3 < len(m.source) && isCapital(m.source[at+3]) && (strings.HasSuffix(before, "<") || strings.HasSuffix(before, ",")) {
			m.fill(at, at+2, " ")
		}
	})
}

// rare masks what might also occur, with another meaning, in a file without faults.
func (m *mask) rare(g *Grammar) {
	m.apply(rareRules())
	m.each("\x00", func(at int) { m.bytes[at] = 1 }) // which the lexer takes for the end
	m.each(`\`, func(at int) {                       // a template literal type may have no escapes
		if m.bytes[at] == '\\' && at+1 < len(m.source) && strings.IndexByte("\\`", m.source[at+1]) >= 0 {
			m.fill(at, at+2, "_")
		}
	})
	if g == TypeScript {
		m.each("<", m.endMemberBefore)
	} else {
		m.each("&", m.replaceAmpersand)
	}
}

// dropTypeArguments blanks the plain type arguments of a call. The grammar may read
// "f<T>(x)" as two comparisons, and see no error.
func (m *mask) dropTypeArguments(at int) {
	const reach = 200
	if at == 0 || !isWord(m.source[at-1]) || m.bytes[at] != '<' {
		return
	}
	depth := 0
	for i := at; i < min(at+reach, len(m.source)-1); i++ {
		switch c := m.source[i]; {
		case c == '<' && m.source[i+1] != '<':
			depth++
		case c == '>':
			if depth--; depth == 0 {
				if m.source[i+1] == '(' {
					m.fill(at, i+1, " ")
				}
				return
			}
		case !isWord(c) && strings.IndexByte(" ,.[]|", c) < 0, c == '|' && m.source[i+1] == '|':
			return
		}
	}
}

// replaceAmpersand serves JSX, in which the grammar wants an entity after "&". A "%"
// is as good in text, and still an operator in code. It would spoil a type.
func (m *mask) replaceAmpersand(at int) {
	const reach = 200
	before, after := m.source[max(0, at-reach):at], m.source[at+1:min(at+reach, len(m.source))]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	mayBeType := strings.HasPrefix(after, " ") && strings.ContainsAny(before, ":=") &&
		!strings.Contains(before, `="`) && !strings.Contains(after, "</")
	if !mayBeType && !strings.HasSuffix(before, "&") && !strings.HasPrefix(after, "&") {
		m.bytes[at] = '%'
	}
}

// endMemberBefore puts a semicolon before a generic call signature that starts a
// line, which the grammar would take for the arguments of the last member's type.
func (m *mask) endMemberBefore(at int) {
	indent := len(strings.TrimRight(m.source[:at], " \t"))
	if indent == at || indent == 0 || m.source[indent-1] != '\n' || strings.HasPrefix(m.source[at+1:], " ") {
		return
	}
	const reach = 10_000
	before := withoutLastComments(m.source[max(0, indent-reach):indent])
	if endsOperand(before) || before != "" && strings.IndexByte(">}\"'", before[len(before)-1]) >= 0 && !strings.HasSuffix(before, "=>") {
		m.bytes[at-1] = ';'
	}
}
