package meter

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// skimWindow is about how much of a keys file is parsed at a time.
const skimWindow = 32 << 10

// skimRoster returns a roster that has only the entry of hash, at a fraction of
// the time and memory of [readRoster]. It returns nil for a file that is small,
// faulty or of an unusual shape, and readRoster then judges that.
func skimRoster(path, hash string) *roster {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() < skimWindow || info.Size() > maxKeysFile {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	entry, ok := skim(file, hash, skimWindow)
	if !ok {
		return nil
	}
	r := &roster{path: path, partial: true}
	if doc, err := canon.Parse(entry); err == nil {
		r.entries = map[string]canon.Value{hash: doc.Root()}
	}
	return r
}

// skim returns the text of the last entry of hash, if any, and whether all of in is
// known to be a keys file. It cuts the text where an entry seems to end, and makes
// each piece a keys file of its own. A cut in any other place fails [entriesOf].
func skim(in io.Reader, hash string, window int) (entry []byte, ok bool) {
	const opening, cut, closing = `{"keys":{`, "},", "}}}"
	var doc canon.Doc
	var piece, rest []byte
	for block := make([]byte, window); ; piece = append(append(piece[:0], opening...), rest...) {
		n, err := io.ReadFull(in, block)
		end, last := bytes.LastIndex(block[:n], []byte(cut)), errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case last:
			piece = append(piece, block[:n]...)
		case err != nil || end < 0:
			return nil, false
		default:
			piece, rest = append(append(piece, block[:end]...), closing...), block[end+len(cut):]
		}
		keys := entriesOf(&doc, piece, last)
		if keys.Len() == 0 {
			return nil, false
		}
		if found := keys.Get(hash); found.Kind() != canon.Absent {
			entry = bytes.Clone(found.Raw())
		}
		if last {
			return entry, true
		}
	}
}

// entriesOf returns the one "keys" member of a piece. It must be the final member,
// unless the piece is the last.
func entriesOf(doc *canon.Doc, piece []byte, last bool) (keys canon.Value) {
	if doc.ParseObject(piece, rosterFlaws) != nil {
		return keys
	}
	for name, value := range doc.Root().Members() {
		if found := keys.Kind() != canon.Absent; found && (name == "keys" || !last) {
			return canon.Value{}
		} else if name == "keys" {
			keys = value
		}
	}
	return keys
}
