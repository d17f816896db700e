package view

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
	"github.com/arcaeon-go/arcaeon/core/quote"
)

// A record is a line as text that is safe to print.
type record struct {
	number int64
	check  string
	remark string // the fault, and the text of a line that is no row
	cells  []cell
}

type cell struct {
	key, text string
	kind      canon.Kind
}

var checkWords = map[ledger.Status]string{
	ledger.Intact: "ok", ledger.Broken: "BROKEN", ledger.Declared: "declared",
	ledger.Prechain: "prechain", ledger.Inexact: "inexact", ledger.Torn: "torn",
}

// newRecord reads a line, reusing the space of cells.
func newRecord(l *ledger.Line, cells []cell) record {
	r := record{number: l.Number, check: checkWords[l.Status], cells: cells[:0]}
	if l.Words != "" {
		r.remark = "[" + l.Words + "]"
	}
	if l.Row == 0 {
		r.remark = strings.TrimPrefix(r.remark+" "+excerpt(l), " ")
	}
	r.remark = quote.Visible(r.remark)
	if l.Row == 0 {
		return r
	}
	for key, value := range l.Value().Members() {
		if key == "chain" {
			continue
		}
		c := cell{key: quote.Visible(key), kind: value.Kind()}
		switch c.kind {
		case canon.String:
			c.text = value.Text()
		case canon.Object, canon.Array:
			c.text = string(canon.Form{Compact: true, KeepOrder: true}.Append(nil, value))
		default:
			c.text = string(value.Raw())
		}
		c.text = quote.Visible(c.text)
		r.cells = append(r.cells, c)
	}
	return r
}

// appendPair appends c as KEY=VALUE, quoting what could pass for another pair.
func (c cell) appendPair(dst []byte) []byte {
	dst = append(appendWord(dst, c.key), '=')
	if c.kind == canon.String {
		return appendWord(dst, c.text)
	}
	return append(dst, c.text...)
}

func appendWord(dst []byte, word string) []byte {
	if word != "" && !strings.ContainsAny(word, ` ="`) {
		return append(dst, word...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(word, `"`, `\"`)...), '"')
}
