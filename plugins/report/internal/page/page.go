// Package page puts files into the blank page. web/src/embedded.ts takes them out,
// and docs/report.md describes how they are spelled.
package page

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

//go:embed built
var built embed.FS

const (
	// slot is where the files go. It precedes the script, so a page that was cut
	// short runs nothing, and cannot take its ledger for a truncated one.
	slot = "<!-- files -->"
	// signature is near the start of every page.
	signature = `<meta name="generator" content="arcaeon report">`
	// partSize keeps each of the browser's strings short.
	partSize = 1 << 20
)

// A Blank is the page with no files in it.
type Blank struct{ before, after string }

// Built returns the page that "go generate" made.
func Built() (*Blank, error) {
	text, err := built.ReadFile("built/blank.html")
	if err != nil {
		return nil, err
	}
	return Parse(string(text))
}

// Parse finds the place for the files in a page.
func Parse(text string) (*Blank, error) {
	before, after, ok := strings.Cut(text, slot)
	if !ok {
		return nil, errors.New("the page has no place for files")
	}
	return &Blank{before, after}, nil
}

// Is reports whether r starts as a page does.
func Is(r io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(r, 1024))
	return bytes.Contains(start, []byte(signature))
}

// A File goes into a page byte for byte.
type File struct {
	Name string
	Data []byte
}

// Contents are the files of a page, and how they are to be checked.
type Contents struct {
	Ledger, Pins *File // either may be nil
	Namespace    string
	Strict       bool
}

// Write writes the page with contents in it.
func (b *Blank) Write(ctx context.Context, w io.Writer, contents Contents) error {
	out := bufio.NewWriterSize(w, 4*partSize) // it keeps its first error for Flush
	_, _ = out.WriteString(b.before)
	if contents.Ledger != nil {
		writeFile(ctx, out, contents.Ledger, fmt.Sprintf(`data-role="ledger" data-strict="%t"`, contents.Strict))
	}
	if contents.Pins != nil {
		writeFile(ctx, out, contents.Pins, fmt.Sprintf(`data-role="pins" data-namespace="%s"`, attribute(contents.Namespace)))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_, _ = out.WriteString(b.after)
	return out.Flush()
}

func writeFile(ctx context.Context, out *bufio.Writer, file *File, attributes string) {
	fmt.Fprintf(out, "<div %s data-name=\"%s\">\n", attributes, attribute(file.Name))
	var escaped []byte
	for rest := file.Data; len(rest) > 0 && ctx.Err() == nil; {
		part := rest[:min(len(rest), partSize)]
		if end := bytes.LastIndexByte(part, '\n'); end >= 0 && len(part) < len(rest) {
			part = part[:end+1] // so that a text search of the page finds any row
		}
		escaped = appendEscaped(append(escaped[:0], `<script type="text/plain">`...), part)
		_, _ = out.Write(append(escaped, "</script>\n"...))
		rest = rest[len(part):]
	}
	_, _ = out.WriteString("</div>\n")
}

func attribute(text string) string {
	return html.EscapeString(string(appendEscaped(nil, []byte(text))))
}

// literal marks the bytes that stand for themselves. Without "<" no text can end
// its element. Being ASCII without CR, it survives any change of encoding or of
// line ends: HTML reads CRLF as LF.
var literal = func() (is [256]bool) {
	for b := ' '; b <= '~'; b++ {
		is[b] = b != '<' && b != '%'
	}
	is['\n'] = true
	return is
}()

// appendEscaped spells every other byte as in a URL.
func appendEscaped(dst, data []byte) []byte {
	const digits = "0123456789ABCDEF"
	start := 0
	for i, b := range data {
		if !literal[b] {
			dst, start = append(append(dst, data[start:i]...), '%', digits[b>>4], digits[b&15]), i+1
		}
	}
	return append(dst, data[start:]...)
}
