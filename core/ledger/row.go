package ledger

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
)

// A RowError reports a row that was refused. The ledger is fine: correct the row.
type RowError struct {
	Line int64 // of the input, counted from 1; 0 for a row given alone
	Err  error
}

func (e *RowError) Error() string {
	if e.Line == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("line %d: %v", e.Line, e.Err)
}

func (e *RowError) Unwrap() error { return e.Err }

// ErrNotObject is the cause of a [RowError] for a row that is not a JSON
// object, be it other JSON or none.
var ErrNotObject = errors.New(`a row must be one JSON object, such as {"tool": "search"}`)

var errRowTooLong = fmt.Errorf("the row is %w; store the data elsewhere and log its digest", lines.ErrTooLong)

// unwritable are the flaws that would make a row read differently in another
// tool, or hash as another value.
const unwritable = canon.InvalidUTF8 | canon.DuplicateKey | canon.LoneSurrogate | canon.NonFinite | canon.LossyNumber

// parseRow parses text into doc, and refuses anything that must not be a row.
func parseRow(doc *canon.Doc, text []byte) error {
	switch err := doc.Parse(text); {
	case errors.Is(err, canon.ErrTooDeep):
		return fmt.Errorf("the row is %w; flatten it, or quote the deep part as a string", err)
	case errors.Is(err, canon.ErrTooLarge):
		return errRowTooLong
	case err != nil:
		if syntax, ok := errors.AsType[*canon.SyntaxError](err); ok && !syntax.Unfinished {
			err = fmt.Errorf("%w (%.12q)", err, text[syntax.Offset:])
		}
		return fmt.Errorf("%w; %w", err, ErrNotObject)
	case doc.Root().Kind() != canon.Object:
		return ErrNotObject
	}
	return doc.Refuse(unwritable)
}

// ReadRow reads all of r as the text of one row, which may span lines and start
// with a byte-order mark.
func ReadRow(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(lines.Decode(r), MaxLine+int64(len("\r\n"))+1))
	if len(text) > MaxLine+len("\r\n") {
		return nil, &RowError{Err: errRowTooLong}
	}
	return text, err
}

// A Field is a key and its value as JSON text.
type Field struct {
	Key  string
	JSON []byte
}

// StringField returns the field whose value is the string value.
func StringField(key, value string) Field { return Field{key, canon.AppendString(nil, value)} }

// Merge returns the JSON object row with fields set in it. A key that is there
// already keeps its place. The error is a [*RowError].
func Merge(row []byte, fields ...Field) ([]byte, error) {
	var doc canon.Doc
	if err := parseRow(&doc, row); err != nil {
		return nil, &RowError{Err: err}
	}
	var merged []Field
	for key, value := range doc.Root().Members() {
		merged = append(merged, Field{key, value.Raw()})
	}
	for _, field := range fields {
		// Parsed alone, so that a value cannot smuggle in further keys.
		if _, err := canon.Parse(field.JSON); err != nil {
			return nil, &RowError{Err: fmt.Errorf("the value of %q is %w", field.Key, err)}
		}
		if i := slices.IndexFunc(merged, func(f Field) bool { return f.Key == field.Key }); i >= 0 {
			merged[i] = field
		} else {
			merged = append(merged, field)
		}
	}
	out := []byte{'{'}
	for i, field := range merged {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(append(canon.AppendString(out, field.Key), ": "...), field.JSON...)
	}
	return append(out, '}'), nil
}
