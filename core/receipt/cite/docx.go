package cite

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// The limits of a DOCX. Its pictures are never unpacked.
const (
	maxUnpacked = 128 << 20
	maxNesting  = 1000
)

// docxText returns the body, footnotes, endnotes, headers and footers, in that
// order and as they read with tracked changes accepted. Comments are left out.
func docxText(content []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", damaged(err)
	}
	var parts []*zip.File
	var unpacked uint64
	for _, kind := range []string{"document", "footnotes", "endnotes", "header", "footer"} {
		for _, part := range archive.File {
			name := strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))
			if found, _ := path.Match("word/"+kind+"*.xml", name); !found {
				continue
			}
			// Package zip fails a part that unpacks to more than it states.
			if part.UncompressedSize64 > maxUnpacked-unpacked {
				return "", fmt.Errorf("it unpacks to more than %d MiB; save it as UTF-8 text", maxUnpacked>>20)
			}
			parts, unpacked = append(parts, part), unpacked+part.UncompressedSize64
		}
		if len(parts) == 0 {
			return "", errors.New("it is a ZIP archive, but no Word document; " + convert)
		}
	}
	var text wordText
	for _, part := range parts {
		if err := text.read(part); err != nil {
			return "", err
		}
	}
	return strings.TrimSpace(text.String()), nil
}

func damaged(err error) error {
	return fmt.Errorf("it is a damaged DOCX or ZIP (%w); open it and save it again", err)
}

// A wordText gathers what a reader sees of WordprocessingML.
type wordText struct {
	strings.Builder

	open   []string // the elements around the current token
	hidden int      // how many of them are unseen
}

// unseen are deleted text, text moved away, the second copy of a text box, and
// paragraph settings, whose tab stops share a name with tabs.
func unseen(element string) bool {
	return slices.Contains([]string{"del", "moveFrom", "Fallback", "pPr"}, element)
}

func (w *wordText) read(part *zip.File) error {
	source, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer source.Close()
	decoder := xml.NewDecoder(lines.Decode(source))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(err)
		}
		if err := w.take(token); err != nil {
			return err
		}
	}
}

func (w *wordText) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		name := token.Name.Local
		if name == "altChunk" || name == "subDoc" {
			return errors.New("it embeds another document, which is not read; open it in Word and save it as one DOCX")
		}
		if w.open = append(w.open, name); len(w.open) > maxNesting {
			return damaged(fmt.Errorf("nested more than %d deep", maxNesting))
		}
		if unseen(name) {
			w.hidden++
		}
	case xml.EndElement:
		if w.open = w.open[:len(w.open)-1]; unseen(token.Name.Local) {
			w.hidden--
		} else if w.hidden == 0 {
			w.WriteString(standsFor(token.Name.Local))
		}
	case xml.CharData:
		if w.hidden == 0 && len(w.open) > 0 && w.open[len(w.open)-1] == "t" {
			w.Write(token)
		}
	}
	if w.Len() > MaxText {
		return errTooMuchText
	}
	return nil
}

func standsFor(element string) string {
	switch element {
	case "p":
		return "\n\n"
	case "br", "cr":
		return "\n"
	case "tab", "ptab":
		return "\t"
	case "noBreakHyphen":
		return "-"
	}
	return ""
}
