package cite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// The limits of a document, in bytes. A long brief has about 100 kB of text.
const (
	MaxFile = 128 << 20
	MaxText = 16 << 20
)

const convert = "save it as DOCX or as UTF-8 text"

var errTooMuchText = fmt.Errorf("it has more than %d MiB of text; check it in parts", MaxText>>20)

// A Document is the text of a file, ready to be looked up.
type Document struct {
	Name   string // the file's base name
	Digest string // of the file's bytes
	Chars  int    // code points before whitespace is collapsed; CRLF is one

	text   []rune  // with each run of whitespace made one space
	breaks []uint8 // for each space in text, the line ends that it stands for, up to two
	shapes []shape
}

// Read reads a text, Markdown or DOCX file. It refuses any other format, in
// which it would find no citations however many there are.
func Read(path string) (*Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxFile+1))
	if err != nil {
		return nil, err
	}
	d, err := NewDocument(filepath.Base(path), content)
	if err != nil {
		return nil, fmt.Errorf("%s was not checked: %w", path, err)
	}
	return d, nil
}

// NewDocument is [Read] for a file's name and content.
func NewDocument(name string, content []byte) (*Document, error) {
	extension := strings.ToLower(filepath.Ext(name))
	text, err := extract(extension, content)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("it has no text; if it is a scan, run text recognition on it first")
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	d := &Document{Name: name, Digest: canon.DigestBytes(content), Chars: utf8.RuneCountInString(text)}
	d.collapse(uncover(text, extension == ".md" || extension == ".markdown"))
	d.shapes = findShapes(d.text)
	return d, nil
}

// Text returns the text in which spans count code points.
func (d *Document) Text() string { return string(d.text) }

func extract(extension string, content []byte) (string, error) {
	switch {
	case len(content) > MaxFile:
		return "", fmt.Errorf("it is larger than %d MiB; save a copy without pictures", MaxFile>>20)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return docxText(content)
	}
	text, err := io.ReadAll(io.LimitReader(lines.Decode(bytes.NewReader(content)), MaxText+1))
	start := strings.ToLower(string(bytes.TrimSpace(text[:min(len(text), 1024)])))
	starts := func(with string) bool { return strings.HasPrefix(start, with) }
	switch {
	case err != nil:
		return "", err
	case starts("%pdf-") || extension == ".pdf":
		return "", errors.New("PDF is not read; give the DOCX that it was made from, or extract its text, as with pdftotext")
	case starts(`{\rtf`) || starts("<!doctype html") || starts("<html") || starts("<?xml") || extension == ".html" || extension == ".htm":
		return "", errors.New("RTF, HTML and XML are not read, as their markup can hide a citation; " + convert)
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return "", errors.New("it is an old Word file, or has a password; " + convert + ", with no password")
	case bytes.ContainsFunc(text, func(r rune) bool { return r < '\b' }):
		return "", errors.New("it is a binary file; " + convert)
	case len(text) > MaxText:
		return "", errTooMuchText
	case !utf8.Valid(text):
		return "", errors.New("it is not UTF-8; " + convert)
	}
	return string(text), nil
}

func (d *Document) collapse(text string) {
	d.text, d.breaks = make([]rune, 0, d.Chars), make([]uint8, 0, d.Chars)
	for _, r := range text {
		if !pytext.IsSpace(r) {
			d.text, d.breaks = append(d.text, r), append(d.breaks, 0)
			continue
		}
		if len(d.text) == 0 || d.text[len(d.text)-1] != ' ' {
			d.text, d.breaks = append(d.text, ' '), append(d.breaks, 0)
		}
		switch ends := &d.breaks[len(d.breaks)-1]; r {
		case '\n', '\r', '\u2028':
			*ends = min(*ends+1, 2)
		case '\u2029':
			*ends = 2
		}
	}
}
