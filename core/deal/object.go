package deal

import (
	"bytes"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// An object is the JSON text of an object being built; nil has no members yet.
// Unlike encoding/json it keeps bytes that are not UTF-8, so that they are
// refused instead of replaced.
type object []byte

// raw adds a member whose value is JSON text. o must not be used again.
func (o object) raw(key string, value []byte) object {
	if len(o) == 0 {
		o = object("{")
	} else {
		o[len(o)-1] = ','
	}
	return append(append(append(canon.AppendString(o, key), ':'), value...), '}')
}

func (o object) text(key, value string) object { return o.raw(key, quoted(value)) }

// optional adds a string, or null.
func (o object) optional(key string, value *string) object {
	if value == nil {
		return o.raw(key, []byte("null"))
	}
	return o.text(key, *value)
}

func quoted(s string) []byte { return canon.AppendString(nil, s) }

func array[T any](items []T, spell func(T) []byte) []byte {
	spelled := make([][]byte, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return append(append([]byte("["), bytes.Join(spelled, []byte(","))...), ']')
}

// digestOf returns the digest of a JSON text, or "" if it has none.
func digestOf(text []byte) string {
	digest, _ := canon.Digest(text)
	return digest
}

// parsed returns the value of text, which is absent if that is not JSON.
func parsed(text []byte) canon.Value {
	var doc canon.Doc
	_ = doc.Parse(text)
	return doc.Root()
}
