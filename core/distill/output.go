package distill

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// CallRecord is the usual name of the ledger in which the MCP server notes calls.
const CallRecord = "distill.calls.jsonl"

// Bare returns the content as a model should get it: text as it is, and any
// other value as compact JSON. No line end is added.
func (r *Result) Bare() ([]byte, error) {
	if !bytes.HasPrefix(r.Content, []byte(`"`)) {
		return r.Content, nil
	}
	var text string
	err := json.Unmarshal(r.Content, &text)
	return []byte(text), err
}

// Line returns r as JSON that is indented by one space a level, and a final LF.
// Unlike [canon.Form.Line], it has room for content of the greatest depth.
func (r *Result) Line() ([]byte, error) {
	form, rest := canon.Form{KeepOrder: true, Indent: 1}, *r
	rest.Content = nil
	line, err := form.Line(rest)
	if err != nil {
		return nil, err
	}
	doc, err := canon.Parse(r.Content)
	if err != nil {
		return nil, err
	}
	content := bytes.ReplaceAll(form.Append(nil, doc.Root()), []byte("\n"), []byte("\n "))
	before, after, _ := bytes.Cut(line, []byte("null"))
	return slices.Concat(before, content, after), nil
}
