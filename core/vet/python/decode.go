package python

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

const saveAsUTF8 = "; save the file as UTF-8"

// decode returns a file as UTF-8, with "\n" between lines and padding at the end.
// It lists where the text may not be what Python reads, and is "" if none of it is.
func decode(source []byte) (text string, skipped []tree.Skip) {
	text, marked := strings.CutPrefix(string(source)+padding, "\ufeff")
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	note := func(at int, reason string) {
		line := int32(1 + strings.Count(text[:at], "\n"))
		skipped = append(skipped, tree.Skip{Line: line, EndLine: line, Reason: reason})
	}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		lines := int32(strings.Count(text, "\n"))
		return "", []tree.Skip{{Line: 1, EndLine: lines, Reason: "Python does not read UTF-16" + saveAsUTF8}}
	}
	if at := strings.IndexByte(text[:len(text)-len(padding)], 0); at >= 0 {
		note(at, "Python does not read a file with a NUL byte"+saveAsUTF8)
	}
	switch name, at := declaredEncoding(text); {
	case name == "" || strings.HasPrefix(name, "utf8") || name == "u8" || name == "utf" || name == "cp65001":
	case marked:
		note(at, "the coding comment contradicts the UTF-8 byte order mark")
	case singleByte(name) != nil:
		text, _ = singleByte(name).NewDecoder().String(text) // it replaces a bad byte, and never fails
	case name != "ascii" && name != "usascii" && !isDoubleByte(name):
		note(at, "the coding comment names an encoding that vet cannot read"+saveAsUTF8)
	default:
		if at := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }); at >= 0 {
			note(at, "the coding comment says "+name+", of which vet reads only the ASCII"+saveAsUTF8)
			if isDoubleByte(name) {
				text = standIns(text, slices.Contains(shiftJIS, name))
			}
		}
	}
	if !utf8.ValidString(text) {
		note(firstInvalid(text), "the text is not valid UTF-8"+saveAsUTF8)
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	return text, skipped
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return 0
}

var codingComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`coding[:=][ \t]*([-\w.]+)`) })

// declaredEncoding returns the squeezed name in a coding comment (PEP 263), and
// where its line starts.
func declaredEncoding(text string) (name string, at int) {
	for range 2 {
		line, _, _ := strings.Cut(text[at:], "\n")
		if code := strings.TrimLeft(line, " \t\f"); code != "" && code[0] != '#' {
			break
		}
		if i := strings.Index(line, "coding"); i >= 0 {
			if match := codingComment().FindStringSubmatch(line[i:]); match != nil {
				return squeeze(match[1]), at
			}
		}
		at += len(line) + 1
	}
	return "", 0
}

// squeeze drops what does not tell the names of encodings apart.
func squeeze(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	for _, word := range [...]string{"ibmcodepage", "windowscodepage", "windows", "ibm"} {
		if number, ok := strings.CutPrefix(name, word); ok {
			return "cp" + number
		}
	}
	for _, ending := range [...]string{"unix", "dos"} { // Emacs adds these
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// singleByte returns the table of an encoding, or nil.
func singleByte(name string) *charmap.Charmap {
	for i, part := range [...]string{"1", "2", "3", "4", "9", "10", "13", "14", "15", "16"} {
		if n := strconv.Itoa(i + 1); name == "latin"+n || name == "l"+n || name == "isolatin"+n {
			name = "iso8859" + part
		}
	}
	switch name {
	case "latin", "8859", "iso8859", "cp819":
		return charmap.ISO8859_1
	case "macroman":
		return charmap.Macintosh
	case "maccyrillic":
		return charmap.MacintoshCyrillic
	case "cp037", "cp1047", "cp1140": // EBCDIC, in which the comment itself cannot be written
		return nil
	}
	for _, encoding := range charmap.All {
		if table, ok := encoding.(*charmap.Charmap); ok && squeeze(table.String()) == name {
			return table
		}
	}
	return nil
}

var shiftJIS = []string{"shiftjis", "sjis", "cp932", "ms932"}

// isDoubleByte reports whether an encoding is a Chinese, Japanese or Korean one that
// extends ASCII. Their tables would add about a megabyte to the program.
func isDoubleByte(name string) bool {
	switch name {
	case "gbk", "gb2312", "gb18030", "cp936", "big5", "big5hkscs", "cp950", "eucjp", "euckr", "cp949":
		return true
	}
	return slices.Contains(shiftJIS, name)
}

// standIns puts some letter for each double-byte character, so that the code around
// it still parses: a second byte may look like a backslash.
func standIns(text string, singleKana bool) string {
	const firstIdeograph, ideographs = 0x4e00, 0x5000
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		r := rune(text[i])
		if r >= utf8.RuneSelf {
			if kana := singleKana && 0xa1 <= r && r <= 0xdf; !kana && text[i+1] >= '0' {
				i++
				r = r<<8 | rune(text[i])
			}
			r = firstIdeograph + r%ideographs
		}
		out.WriteRune(r)
	}
	return out.String()
}
