package canon

import "encoding/json"

// ValueOf returns v as encoding/json marshals it.
func ValueOf(v any) (Value, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return Value{}, err
	}
	doc, err := Parse(text)
	if err != nil {
		return Value{}, err
	}
	return doc.Root(), nil
}

// Line returns [ValueOf] v in the form f, and a final LF.
func (f Form) Line(v any) ([]byte, error) {
	value, err := ValueOf(v)
	if err != nil {
		return nil, err
	}
	return append(f.Append(nil, value), '\n'), nil
}
