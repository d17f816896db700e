package canon_test

import (
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

func Example() {
	doc, err := canon.Parse([]byte(`{"z":[1E2,0.00001],"a":"caf\u00e9","id":12345678901234567891}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", canon.Form{}.Append(nil, doc.Root()))
	fmt.Printf("%s\n", canon.Form{Compact: true, ASCII: true}.Append(nil, doc.Root(), doc.Root().Get("id")))
	// Output:
	// {"a": "café", "id": 12345678901234567891, "z": [100.0, 1e-05]}
	// {"a":"caf\u00e9","z":[100.0,1e-05]}
}

func ExampleDoc_Lines() {
	var doc canon.Doc
	for line, err := range doc.Lines([]byte("{\"args\": {\"q\": \"rain\"}}\r\n\n{\"args\": ")) {
		fmt.Printf("%d %q %v\n", line.Number, doc.Root().Get("args").Get("q").Text(), err)
	}
	// Output:
	// 1 "rain" <nil>
	// 3 "" not JSON: the text ends before the value does
}

func ExampleDigest() {
	a, _ := canon.Digest([]byte(`{"b": 1, "a": 2}`))
	b, _ := canon.Digest([]byte(`{"a":2,"b":1}`))
	fmt.Println(a == b, a[:28])

	_, err := canon.Digest([]byte(`{"a": 1, "a": 2}`))
	fmt.Println(err)
	// Output:
	// true sha256:json-c14n:v1:d3626ac3
	// duplicate key "a"; give each key once
}
