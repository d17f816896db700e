package tree

import (
	"reflect"
	"strings"
	"testing"
)

func sampleFiles() []*File {
	call := &Node{Kind: Call, Flags: New | Tagged, Line: 900, EndLine: 903, Kids: []*Node{
		{Kind: Name, Line: 900, Text: "Pool"}, nil, {Kind: String, Line: 2, Text: "é\x00\xff"}, {Kind: Yield},
	}}
	return []*File{
		{
			Path: "a/b.ts", Language: JavaScript, Body: &Node{Kind: Block, Line: 1, Kids: []*Node{call}},
			Comments: []Comment{{7, "why"}, {3, ""}}, Skipped: []Skip{{4, 6, "bad syntax"}},
		},
		{Path: "empty.py"},
	}
}

func nested(depth int) *File {
	f := &File{}
	for range depth {
		f.Body = &Node{Kind: Block, Kids: []*Node{f.Body}}
	}
	return f
}

func TestMessagesDecodeWholeOrNotAtAll(t *testing.T) {
	roundTrip(t, append(sampleFiles(), nested(MaxDepth)), EncodeFiles, DecodeFiles)
	roundTrip(t, []Source{{"a.ts", []byte("\xff\xfex\x00")}, {"", []byte{}}}, EncodeSources, DecodeSources)
}

func roundTrip[T any](t *testing.T, items []T, encode func([]T) []byte, decode func([]byte) ([]T, error)) {
	t.Helper()
	data := encode(items)
	if got, err := decode(data); err != nil || !reflect.DeepEqual(got, items) {
		t.Errorf("got %v, %v", got, err)
	}
	for size := range data {
		if _, err := decode(data[:size]); err == nil {
			t.Fatalf("%d of %d bytes were accepted", size, len(data))
		}
	}
	if _, err := decode(append(data, 0)); err == nil {
		t.Error("a byte after the end was accepted")
	}
}

func TestDecodeFilesRefusesBadTrees(t *testing.T) {
	holding := func(n Node) *File { return &File{Body: &Node{Kind: Block, Kids: []*Node{&n}}} }
	for want, f := range map[string]*File{
		"too deep":     nested(MaxDepth + 1),
		"kind of node": holding(Node{Kind: kinds}),
		"flag":         holding(Node{Flags: Tagged << 1}),
		"line":         holding(Node{EndLine: -1}),
		"language":     {Language: JavaScript + 1},
		"no block":     {Body: &Node{Kind: Name}},
	} {
		if _, err := DecodeFiles(EncodeFiles([]*File{f})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := DecodeFiles([]byte("vet files 2\n\x00")); err == nil || !strings.Contains(err.Error(), "versions") {
		t.Errorf("for another version, got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(EncodeFiles(sampleFiles()))
	f.Add(EncodeSources([]Source{{"a.ts", []byte("f()")}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		stable(t, data, EncodeFiles, DecodeFiles)
		stable(t, data, EncodeSources, DecodeSources)
	})
}

// stable checks that what decodes at all survives another trip.
func stable[T any](t *testing.T, data []byte, encode func([]T) []byte, decode func([]byte) ([]T, error)) {
	if first, err := decode(data); err == nil {
		if second, err := decode(encode(first)); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%v became %v, %v", first, second, err)
		}
	}
}
