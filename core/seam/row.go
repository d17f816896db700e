// Package seam records the tool calls that cross a seam: a place between an
// agent and its tools, such as a proxy or a hook, that the agent does not control.
//
// A [Recorder] is given the JSON-RPC frames of an MCP session. It pairs requests
// with answers and writes a row for each, holding digests and not payloads, to
// an ordinary ledger. It can also write a tape, for comparing with that of the
// other end. [Row], [Parse] and [Digest] serve recorders of other kinds.
package seam

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Values of "evt".
const (
	EventBegin = "tool_call_begin"
	EventCall  = "tool_call"
)

// Values of "status".
const (
	StatusOK         = "ok"
	StatusError      = "error"
	StatusUnanswered = "unanswered"
	StatusInvalidID  = "invalid_id"
)

// A Source is what all the rows of one recorder start with.
type Source struct {
	Seam    string // such as "mcp-stdio"
	Impl    string // "name/version"
	Session string
	Server  string
}

// A Row is the members of a row, in order. Whatever it is given, it makes JSON
// that a ledger takes, size aside: a record must not be lost to an odd payload.
// The zero Row is empty.
type Row struct {
	text   []byte // each member after ", "
	repair string
}

func (r *Row) key(key string) []byte {
	return append(append(append(r.text, `, "`...), key...), `": `...)
}

// Text adds a string, unless it is empty. key, here and below, is plain ASCII.
func (r *Row) Text(key, value string) *Row {
	if value != "" {
		r.text = canon.AppendString(r.key(key), value)
	}
	return r
}

// Texts adds an array of strings.
func (r *Row) Texts(key string, values []string) *Row {
	r.text = append(appendTexts(r.key(key), values), ']')
	return r
}

func appendTexts(dst []byte, values []string) []byte {
	dst = append(dst, '[')
	for i, value := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = canon.AppendString(dst, value)
	}
	return dst
}

// Int adds an integer.
func (r *Row) Int(key string, n int64) *Row {
	r.text = strconv.AppendInt(r.key(key), n, 10)
	return r
}

// Count adds an integer, unless it is zero.
func (r *Row) Count(key string, n int64) *Row {
	if n == 0 {
		return r
	}
	return r.Int(key, n)
}

// Bool adds true or false.
func (r *Row) Bool(key string, b bool) *Row { return r.literal(key, strconv.FormatBool(b)) }

func (r *Row) literal(key, json string) *Row {
	r.text = append(r.key(key), json...)
	return r
}

// Value adds part of a document from [Parse], unless it is absent or null. One
// with a number that a ledger refuses is added as a string of its JSON text.
func (r *Row) Value(key string, v canon.Value) *Row {
	switch {
	case v.Unset():
	case holds(v, canon.NonFinite|canon.LossyNumber):
		r.Text(key, string(v.Raw()))
		r.repair = "unwritable_number_quoted:ValueError"
	case holds(v, notText) && collides(v):
		r.Text(key, string(v.Raw()))
		r.repair = repairedText
	default:
		r.text = canon.Form{KeepOrder: true}.Append(r.key(key), v)
	}
	return r
}

const repairedText = "unencodable_text_escaped:UnicodeEncodeError"

// collides reports whether spelling out v's surrogates would make two keys one.
func collides(v canon.Value) bool {
	doc, err := canon.Parse(spellOut(compact.Append(nil, v)))
	return err != nil || doc.Flaws()&canon.DuplicateKey != 0
}

// Join adds the members of other.
func (r *Row) Join(other *Row) *Row {
	r.text = append(r.text, other.text...)
	if r.repair == "" {
		r.repair = other.repair
	}
	return r
}

// JSON returns a whole row: the common keys, and then members.
func (s Source) JSON(event string, seq int64, members *Row) []byte {
	row := Row{text: make([]byte, 0, 256+len(members.text))}
	row.Text("evt", event).Text("seam", s.Seam).Text("seam_impl", s.Impl).Text("session", s.Session).Int("seq", seq)
	row.Text("server", s.Server).Join(members)
	if !utf8.Valid(row.text) {
		row.text, row.repair = spellOut(row.text), repairedText
	}
	return row.Text("record_repair", row.repair).object()
}

// object returns the members in braces. It uses the row up.
func (r *Row) object() []byte {
	r.text[1] = '{'
	return append(r.text[1:], '}')
}

// spellOut makes JSON text valid UTF-8. Each lone surrogate in a string becomes
// the six characters \udXXX, and each other stray byte \udcXX, as in CPython.
func spellOut(text []byte) []byte {
	out := make([]byte, 0, len(text)+16)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r != utf8.RuneError || size > 1:
			out = append(out, text[:size]...)
		case len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 && text[2]&0xc0 == 0x80:
			out, size = fmt.Appendf(out, `\\ud%03x`, rune(text[1]&0x3f)<<6|rune(text[2]&0x3f)), 3
		default:
			out = fmt.Appendf(out, `\\udc%02x`, text[0])
		}
		text = text[size:]
	}
	return out
}
