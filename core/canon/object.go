package canon

import "errors"

// ErrNotObject is the error for JSON that is some other value than an object.
var ErrNotObject = errors.New("it is not a JSON object")

// ParseObject returns the one JSON object in text, unless it has any of the
// flaws to refuse. See [Doc.ParseObject].
func ParseObject(text []byte, refuse Flaws) (Value, error) {
	d := new(Doc)
	if err := d.ParseObject(text, refuse); err != nil {
		return Value{}, err
	}
	return d.Root(), nil
}

// ParseObject is [Doc.Parse] that also fails with [ErrNotObject], and with what
// [Doc.Refuse] says of the given flaws.
func (d *Doc) ParseObject(text []byte, refuse Flaws) error {
	if err := d.Parse(text); err != nil {
		return err
	}
	if d.Root().Kind() != Object {
		return ErrNotObject
	}
	return d.Refuse(refuse)
}
