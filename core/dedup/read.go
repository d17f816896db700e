package dedup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
)

// Limits on the input.
const (
	MaxSize  = 512 << 20 // bytes that Read takes, both in the file and as UTF-8
	MaxTexts = 10_000_000
)

var (
	errTooLarge = errors.New("the input is larger than 512 MiB; split it")
	errTooMany  = errors.New("the input has more than 10,000,000 texts; split it")
)

// An Input is the texts of a file.
type Input struct {
	Texts []string
	// Doubtful is true if the file was read as lines, though one of the first two
	// opens a JSON array: it may be one with a fault, a fence or other values.
	Doubtful bool
}

// Read returns the texts of an input: the elements of a JSON array that holds
// only strings, or else the lines that are not blank, untrimmed. The input is
// UTF-8, or UTF-16 with a byte-order mark.
func Read(r io.Reader) (in Input, err error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > MaxSize {
			return in, errTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(lines.Decode(r), MaxSize+1))
	switch {
	case err != nil:
		return in, err
	case len(data) > MaxSize:
		return in, errTooLarge
	case !utf8.Valid(data):
		return in, fmt.Errorf("line %d is not UTF-8; save the input as UTF-8", firstBadLine(data))
	}
	doc := stringArray(data)
	if doc == nil {
		in.Texts, err = splitLines(string(data))
		in.Doubtful = slices.ContainsFunc(in.Texts[:min(2, len(in.Texts))], opensArray)
		return in, err
	}
	if err := doc.Refuse(canon.LoneSurrogate); err != nil {
		return in, err
	}
	for value := range doc.Root().Items() {
		if in.Texts = append(in.Texts, value.Text()); len(in.Texts) > MaxTexts {
			return Input{}, errTooMany
		}
	}
	return in, nil
}

func opensArray(line string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(line), "[")
	rest = strings.TrimSpace(rest)
	return found && (rest == "" || rest[0] == '"' || rest[0] == '{')
}

func firstBadLine(data []byte) (number int) {
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) {
			break
		}
	}
	return number
}

// stringArray returns nil unless data is a JSON array of strings.
func stringArray(data []byte) *canon.Doc {
	if data := bytes.TrimSpace(data); !bytes.HasPrefix(data, []byte("[")) || !bytes.HasSuffix(data, []byte("]")) {
		return nil
	}
	doc, err := canon.Parse(data)
	if err != nil {
		return nil
	}
	for value := range doc.Root().Items() {
		if value.Kind() != canon.String {
			return nil
		}
	}
	return doc
}

func splitLines(text string) (texts []string, err error) {
	for line := range strings.FieldsFuncSeq(text, endsLine) {
		if strings.TrimLeftFunc(line, pytext.IsSpace) == "" {
			continue
		}
		if texts = append(texts, line); len(texts) > MaxTexts {
			return nil, errTooMany
		}
	}
	return texts, nil
}

func endsLine(r rune) bool {
	return r >= '\n' && r <= '\r' || r >= 0x1c && r <= 0x1e || r == 0x85 || r == 0x2028 || r == 0x2029
}
