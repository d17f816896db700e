//go:build interop

package interop

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A generator makes JSON texts of one line, in every spelling that it knows.
type generator struct {
	*rand.Rand
	// writable leaves out what "log" refuses: lone surrogates, numbers that are
	// not finite, and floats with more digits than a float64 holds.
	writable bool
	// tidy spells the value as the canonical form would, for the most part. Such
	// text is copied instead of rebuilt, which is other code.
	tidy bool
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) document() string {
	g.tidy = g.IntN(3) == 0
	if g.IntN(500) == 0 {
		depth := g.IntN(100)
		return strings.Repeat(`[{"k": `, depth) + g.value(1) + strings.Repeat("}]", depth)
	}
	return g.space("") + g.value(g.IntN(4)) + g.space("")
}

// rows returns objects that "log" accepts.
func (g *generator) rows(count int) []string {
	g.writable = true
	rows := make([]string, count)
	for i := range rows {
		g.tidy = g.IntN(3) == 0
		rows[i] = g.object(2)
	}
	return rows
}

func (g *generator) space(canonical string) string {
	if g.tidy {
		return canonical
	}
	return pick(g, "", "", " ", " ", "  ", "\t", " \r")
}

func (g *generator) value(depth int) string {
	switch n := g.IntN(12); {
	case depth > 0 && n < 4:
		return g.object(depth - 1)
	case depth > 0 && n < 6:
		return g.list("[", "]", func() string { return g.value(depth - 1) })
	}
	switch n := g.IntN(20); {
	case n < 10:
		return g.float()
	case n < 13:
		return g.integer()
	case n < 19:
		return g.quote(g.text(pick(g, 4, 12, 12, 150)))
	}
	return pick(g, "true", "false", "null")
}

func (g *generator) list(opener, closer string, item func() string) string {
	count := g.IntN(6)
	if g.IntN(100) == 0 {
		count = g.IntN(80)
	}
	items := make([]string, count)
	for i := range items {
		items[i] = item() + g.space("")
	}
	return opener + g.space("") + strings.Join(items, ","+g.space(" ")) + closer
}

func (g *generator) object(depth int) string {
	seen := map[string]bool{}
	return g.list("{", "}", func() string {
		for {
			// Shared beginnings make the order depend on what follows them.
			key := append([]rune(pick(g, "", "", "a", "tool", "argumen", "argument", "arguments_")), g.text(3)...)
			if id := fmt.Sprint(key); !seen[id] {
				seen[id] = true
				return g.quote(key) + g.space("") + ":" + g.space(" ") + g.value(depth)
			}
		}
	})
}

func (g *generator) digits(count int) string {
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = byte('0' + g.IntN(10))
	}
	digits[0] = byte('1' + g.IntN(9))
	return string(digits)
}

func (g *generator) integer() string {
	return pick(g, "", "-") + pick(g, "0", "9007199254740993", "9223372036854775808",
		g.digits(1+g.IntN(6)), g.digits(1+g.IntN(22)), g.digits(1+g.IntN(200)))
}

func (g *generator) float64() float64 {
	switch g.IntN(6) {
	case 0:
		return g.Float64() * math.Pow10(g.IntN(26)-7) // both sides of plain notation
	case 1:
		return float64(g.IntN(1e6)) / math.Pow10(g.IntN(8))
	case 2: // where the neighbours are unevenly spaced, or the digit count changes
		edge := pick(g, math.Ldexp(1, g.IntN(2098)-1074), math.Pow10(g.IntN(60)-30))
		return math.Nextafter(edge, pick(g, 0, edge, math.MaxFloat64))
	case 3:
		return g.Float64()
	}
	return math.Float64frombits(g.Uint64N(math.Float64bits(math.Inf(1))))
}

func (g *generator) float() string {
	f := g.float64()
	text := strconv.FormatFloat(f, 'g', -1, 64)
	switch n := g.IntN(12); {
	case n < 2:
		text = strconv.FormatFloat(f, 'f', -1, 64)
	case n < 5:
		text = strconv.FormatFloat(f, pick[byte](g, 'g', 'G'), 15+g.IntN(3), 64)
	case n < 6: // digits that came from no float64
		digits := g.digits(15 + g.IntN(3))
		point := 1 + g.IntN(len(digits)-1)
		text = pick(g, digits[:point]+"."+digits[point:], "0."+strings.Repeat("0", g.IntN(6))+digits)
	case n < 7:
		text = g.digits(1+g.IntN(5)) + pick(g, "", ".0", ".500") + pick(g, "e", "E", "e+", "e-", "E-00") + strconv.Itoa(g.IntN(30))
	case n < 9 && !g.writable:
		return g.unwritableFloat(f)
	}
	if !strings.ContainsAny(text, ".eE") {
		if text += ".0"; len(text) > 17 {
			text = strconv.FormatFloat(f, 'e', -1, 64)
		}
	}
	return pick(g, "", "-") + text
}

func (g *generator) unwritableFloat(f float64) string {
	switch g.IntN(5) {
	case 0:
		return pick(g, "NaN", "Infinity", "-Infinity", "1e999", "-1e999", "1e-400", "-1e-400", "-0.0", "-0e0", "0E99999999999999999999",
			"2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623158e308", "1.7976931348623159e308")
	case 1:
		return g.digits(1+g.IntN(30)) + "." + g.digits(1+g.IntN(400))
	case 2:
		return g.digits(1+g.IntN(25)) + "e" + strconv.Itoa(g.IntN(700)-360)
	case 3:
		return strconv.FormatFloat(f, 'e', 17+g.IntN(40), 64)
	}
	// Halfway between two floats, or a hair past it: the last digit decides.
	half := new(big.Float).SetPrec(64).SetFloat64(f)
	half.Add(half, big.NewFloat(math.Nextafter(f, 0))).SetMantExp(half, -1)
	digits, exponent, _ := strings.Cut(half.Text('e', 780), "e")
	return digits + pick(g, "", "1") + "e" + exponent
}

// text returns up to most code points, of which no two form a surrogate pair.
func (g *generator) text(most int) []rune {
	text := make([]rune, 0, most)
	plain := g.IntN(3) == 0
	for count := g.IntN(most + 1); len(text) < count; {
		r := ' ' + g.Int32N(95)
		if !plain && g.IntN(2) == 0 {
			r = pick(g, g.Int32N(0x20), g.Int32N(0x800), g.Int32N(0x10000), 0x10000+g.Int32N(0x100000), 0xd800+g.Int32N(0x800),
				pick[rune](g, '"', '\\', '/', '\n', 0, 0x7f, 0x80, 0x2028, 0xd7ff, 0xe000, 0xfeff, 0xfffd, 0xffff, 0x10ffff))
		}
		pairs := len(text) > 0 && text[len(text)-1]&^0x3ff == 0xd800 && r&^0x3ff == 0xdc00
		if !utf16.IsSurrogate(r) || !g.writable && !pairs {
			text = append(text, r)
		}
	}
	return text
}

func (g *generator) quote(text []rune) string {
	const escaped, letters = "\"\\\b\f\n\r\t/", `"\bfnrt/`
	out := []byte{'"'}
	for _, r := range text {
		optional := !g.tidy && g.IntN(6) == 0
		hex := `\u%04x`
		if !g.tidy {
			hex = pick(g, hex, `\u%04X`)
		}
		switch short := strings.IndexRune(escaped, r); {
		case optional && r > 0xffff:
			high, low := utf16.EncodeRune(r)
			out = fmt.Appendf(out, hex+hex, high, low)
		case !optional && short >= 0 && (r != '/' || !g.tidy):
			out = append(out, '\\', letters[short])
		case optional || r < ' ' || utf16.IsSurrogate(r):
			out = fmt.Appendf(out, hex, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return string(append(out, '"'))
}
