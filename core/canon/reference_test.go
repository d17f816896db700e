package canon

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// This file is a second canonicaliser, which shares no code with the first and
// takes no short cut: it builds a tree, and does its arithmetic in fractions.

type refValue struct {
	kind     Kind
	raw      string
	scalar   string // canonical text, if neither a string nor a container
	text     []rune // of a string
	keys     [][]rune
	children []*refValue
}

type refParser struct {
	src      string
	at       int
	flaws    Flaws
	repeated string
}

// refFailure is thrown with the offset of the first byte that does not fit.
type refFailure int

func refParse(src string) (root *refValue, p *refParser, err error) {
	if refDepth(src) > MaxDepth {
		return nil, nil, ErrTooDeep
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refFailure:
			err = &SyntaxError{Offset: int(failure), Unfinished: int(failure) == len(src)}
		default:
			panic(failure)
		}
	}()
	p = &refParser{src: src}
	root = p.value()
	if p.space(); p.at < len(src) {
		panic(refFailure(p.at))
	}
	if !utf8.ValidString(src) {
		p.flaws |= InvalidUTF8
	}
	return root, p, nil
}

func refDepth(src string) (deepest int) {
	depth, quoted, escaped := 0, false, false
	for _, c := range []byte(src) {
		switch {
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = c != '"', c == '\\'
		case c == '"':
			quoted = true
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

func (p *refParser) sees(set string) bool {
	return p.at < len(p.src) && strings.IndexByte(set, p.src[p.at]) >= 0
}

func (p *refParser) accept(set string) bool {
	ok := p.sees(set)
	if ok {
		p.at++
	}
	return ok
}

func (p *refParser) expect(set string) {
	if !p.accept(set) {
		panic(refFailure(p.at))
	}
}

func (p *refParser) skip(set string) {
	for p.sees(set) {
		p.at++
	}
}

func (p *refParser) space() { p.skip(" \t\r\n") }

func (p *refParser) word(w string) string {
	for _, c := range w {
		p.expect(string(c))
	}
	return w
}

func (p *refParser) value() *refValue {
	p.space()
	v, start := new(refValue), p.at
	switch {
	case p.accept("{"):
		p.object(v)
	case p.accept("["):
		v.kind = Array
		p.list("]", func() { v.children = append(v.children, p.value()) })
	case p.sees(`"`):
		v.kind, v.text = String, p.string()
	case p.sees("t"):
		v.kind, v.scalar = Bool, p.word("true")
	case p.sees("f"):
		v.kind, v.scalar = Bool, p.word("false")
	case p.sees("n"):
		v.kind, v.scalar = Null, p.word("null")
	default:
		v.kind, v.scalar = Number, p.number()
	}
	v.raw = p.src[start:p.at]
	return v
}

func (p *refParser) list(closer string, item func()) {
	if p.space(); p.accept(closer) {
		return
	}
	for more := true; more; more = p.accept(",") {
		p.space()
		item()
		p.space()
	}
	p.expect(closer)
}

func (p *refParser) object(v *refValue) {
	v.kind = Object
	p.list("}", func() {
		v.keys = append(v.keys, p.string())
		p.space()
		p.expect(":")
		v.children = append(v.children, p.value())
	})
	seen := map[string]bool{}
	for _, key := range v.keys {
		name := refBytes(key)
		if seen[name] && p.flaws&DuplicateKey == 0 {
			p.flaws, p.repeated = p.flaws|DuplicateKey, name
		}
		seen[name] = true
	}
}

var refLowSurrogate = regexp.MustCompile(`^\\u[dD][c-fC-F][0-9a-fA-F]{2}`)

// string returns code points, and for a byte that is not UTF-8, its negative.
func (p *refParser) string() (text []rune) {
	p.expect(`"`)
	for !p.accept(`"`) {
		r, size := utf8.DecodeRuneInString(p.src[p.at:])
		if size == 0 || r < ' ' {
			panic(refFailure(p.at))
		}
		if r == utf8.RuneError && size == 1 {
			r = -rune(p.src[p.at])
		}
		if p.at += size; r == '\\' {
			r = p.escape()
		}
		text = append(text, r)
	}
	return text
}

func (p *refParser) escape() rune {
	if !p.accept("u") {
		p.expect(`"\/bfnrt`)
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, p.src[p.at-1])])
	}
	r := p.hex()
	if 0xd800 <= r && r < 0xdc00 && refLowSurrogate.MatchString(p.src[p.at:]) {
		p.word(`\u`)
		return utf16.DecodeRune(r, p.hex())
	}
	if utf16.IsSurrogate(r) {
		p.flaws |= LoneSurrogate
	}
	return r
}

func (p *refParser) hex() rune {
	for range 4 {
		p.expect("0123456789abcdefABCDEF")
	}
	n, _ := strconv.ParseUint(p.src[p.at-4:p.at], 16, 16)
	return rune(n)
}

func (p *refParser) digits() {
	p.expect("0123456789")
	p.skip("0123456789")
}

func (p *refParser) number() string {
	if p.sees("N") {
		p.flaws |= NonFinite
		return p.word("NaN")
	}
	sign := ""
	if p.accept("-") {
		sign = "-"
	}
	if p.sees("I") {
		p.flaws |= NonFinite
		return sign + p.word("Infinity")
	}
	start := p.at
	if !p.accept("0") {
		p.digits()
	}
	if p.accept(".") {
		p.digits()
	}
	if p.accept("eE") {
		p.accept("+-")
		p.digits()
	}
	switch text := p.src[start:p.at]; {
	case text == "0":
		return "0"
	case !strings.ContainsAny(text, ".eE"):
		return sign + text
	default:
		canonical, flaws := refFloat(text)
		p.flaws |= flaws
		return sign + canonical
	}
}

// refFloat returns the canonical form of a float without a sign.
func refFloat(text string) (string, Flaws) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	e, _ := strconv.Atoi(exponent) // saturates
	limit := len(mantissa) + 400   // past this, only the sign of e matters
	whole, fraction, _ := strings.Cut(mantissa, ".")
	e = max(-limit, min(e, limit)) - len(fraction)
	digits, _ := new(big.Int).SetString(whole+fraction, 10)
	exact := new(big.Rat).SetInt(digits)
	if scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(e, -e))), nil)); e < 0 {
		exact.Quo(exact, scale)
	} else {
		exact.Mul(exact, scale)
	}

	f, _ := exact.Float64()
	if math.IsInf(f, 0) {
		return "Infinity", NonFinite | InexactNumber | LossyNumber
	}
	canonical := refRepr(f)
	if value, _ := new(big.Rat).SetString(canonical); value.Cmp(exact) == 0 {
		return canonical, 0
	}
	if f == 0 || len(strings.Trim(whole+fraction, "0")) > 17 {
		return canonical, InexactNumber | LossyNumber
	}
	return canonical, InexactNumber
}

func refRepr(f float64) string {
	if f != 0 && (f < 1e-4 || f >= 1e16) {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(plain, ".") {
		plain += ".0"
	}
	return plain
}

func refBytes(text []rune) string {
	var out []byte
	for _, r := range text {
		switch {
		case r < 0:
			out = append(out, byte(-r))
		case utf16.IsSurrogate(r):
			out = append(out, 0xed, byte(0x80+r/64%64), byte(0x80+r%64))
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

var refEscapes = map[rune]string{'"': `\"`, '\\': `\\`, '\b': `\b`, '\f': `\f`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func refQuote(text []rune, ascii bool) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case refEscapes[r] != "":
			out.WriteString(refEscapes[r])
		case ascii && r < 0:
			out.WriteString(`\ufffd`)
		case ascii && r > 0xffff:
			high, low := utf16.EncodeRune(r)
			fmt.Fprintf(&out, `\u%04x\u%04x`, high, low)
		case ascii && r > '~' || 0 <= r && r < ' ':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteString(refBytes([]rune{r}))
		}
	}
	return `"` + out.String() + `"`
}

func (v *refValue) write(f Form, depth int) string {
	if v.kind == String {
		return refQuote(v.text, f.ASCII)
	} else if v.kind != Array && v.kind != Object {
		return v.scalar
	}
	comma, colon, inner, outer := ", ", ": ", "", ""
	if f.Compact {
		comma, colon = ",", ":"
	}
	if f.Indent > 0 && len(v.children) > 0 {
		outer = "\n" + strings.Repeat(" ", depth*int(f.Indent))
		inner = outer + strings.Repeat(" ", int(f.Indent))
		comma = "," + inner
	}
	var order []int
	for i := range v.children {
		order = append(order, i)
	}
	if v.kind == Object && !f.KeepOrder {
		slices.SortStableFunc(order, func(a, b int) int { return refCompare(v.keys[a], v.keys[b]) })
	}
	var items []string
	for _, i := range order {
		item := v.children[i].write(f, depth+1)
		if v.kind == Object {
			item = refQuote(v.keys[i], f.ASCII) + colon + item
		}
		items = append(items, item)
	}
	return v.raw[:1] + inner + strings.Join(items, comma) + outer + v.raw[len(v.raw)-1:]
}

// refCompare orders keys by code point or, where there are none, by byte.
func refCompare(a, b []rune) int {
	if slices.ContainsFunc(slices.Concat(a, b), func(r rune) bool { return r < 0 }) {
		return cmp.Compare(refBytes(a), refBytes(b))
	}
	return slices.Compare(a, b)
}
