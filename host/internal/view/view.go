// Package view filters a ledger's lines and prints them, for "arcaeon show".
package view

import (
	"bufio"
	"io"
	"strconv"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// A Printer prints lines. It may hold them back until Flush.
type Printer interface {
	Print(*ledger.Line) error
	// Flush prints all that is held back. more says whether lines may follow.
	Flush(more bool) error
}

const bufferSize = 64 << 10

// excerpt returns a line's text, but only the start of one that is no row: it
// may be megabytes of zeros.
func excerpt(l *ledger.Line) string {
	const most = 4 << 10
	if l.Row == 0 && len(l.Text) > most {
		return string(l.Text[:most]) + "…"
	}
	return string(l.Text)
}

// NewJSON returns a Printer of one JSON object a line, all in ASCII.
func NewJSON(w io.Writer) Printer { return &jsonLines{out: bufio.NewWriterSize(w, bufferSize)} }

type jsonLines struct {
	out  *bufio.Writer
	line []byte
	text canon.Doc
}

var asciiForm = canon.Form{KeepOrder: true, ASCII: true}

func (p *jsonLines) Print(l *ledger.Line) error {
	out := strconv.AppendInt(append(p.line[:0], `{"line": `...), l.Number, 10)
	out = append(append(append(out, `, "status": "`...), l.Status.String()...), '"')
	if l.Words != "" {
		out = p.appendString(append(out, `, "detail": `...), l.Words)
	}
	// A row that JSON readers would reject or misread is given as text.
	const misread = canon.InvalidUTF8 | canon.DuplicateKey | canon.NonFinite | canon.InexactNumber
	if row := l.Value(); l.Row > 0 && row.Flaws()&misread == 0 {
		out = asciiForm.Append(append(out, `, "row": `...), row)
	} else {
		out = p.appendString(append(out, `, "row": null, "text": `...), excerpt(l))
	}
	p.line = append(out, "}\n"...)
	_, err := p.out.Write(p.line)
	return err
}

func (p *jsonLines) appendString(dst []byte, s string) []byte {
	if p.text.Parse(canon.AppendString(nil, s)) != nil {
		return append(dst, "null"...) // past canon.MaxSize once escaped
	}
	return asciiForm.Append(dst, p.text.Root())
}

func (p *jsonLines) Flush(bool) error { return p.out.Flush() }

// Tail returns a Printer that passes on only the last n lines before its first
// Flush, and every line after it.
func Tail(to Printer, n int64) Printer { return &tail{to: to, n: n} }

type tail struct {
	to      Printer
	n, seen int64
	ring    []ledger.Line
	flushed bool
}

func (t *tail) Print(l *ledger.Line) error {
	switch {
	case t.flushed:
		return t.to.Print(l)
	case t.n == 0:
		return nil
	case t.seen < t.n:
		t.ring = append(t.ring, ledger.Line{})
	}
	l.CopyTo(&t.ring[t.seen%t.n])
	t.seen++
	return nil
}

func (t *tail) Flush(more bool) error {
	for i := t.seen - int64(len(t.ring)); i < t.seen; i++ {
		line := t.ring[i%t.n]
		if err := t.to.Print(&line); err != nil {
			return err
		}
	}
	t.ring, t.flushed = nil, true
	return t.to.Flush(more)
}
