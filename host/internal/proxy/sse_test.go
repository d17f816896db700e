package proxy

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

// parseEvents returns "name=data" for each event. cuts are the sizes of the first writes.
func parseEvents(t *testing.T, stream string, cuts []byte) (events []string) {
	recorder, err := seam.Open(seam.Config{})
	if err != nil {
		t.Fatal(err)
	}
	parser := &sseParser{data: recorder.NewFrame()}
	parser.dispatch = func(event string) { events = append(events, event+"="+string(parser.data.Bytes())) }
	for _, cut := range cuts {
		n := min(int(cut), len(stream))
		_, _ = parser.Write([]byte(stream[:n]))
		stream = stream[n:]
	}
	_, _ = parser.Write([]byte(stream))
	parser.finish()
	return events
}

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// wholeEvents is the plain way to do the same, given all of a stream.
func wholeEvents(stream string) (events []string) {
	var event string
	var data []string
	for _, line := range append(lineEnd.Split(strings.TrimPrefix(stream, "\ufeff"), -1), "") {
		name, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case line == "":
			if data != nil {
				events = append(events, event+"="+strings.Join(data, "\n"))
			}
			event, data = "", nil
		case name == "data":
			data = append(data, value)
		case name == "event":
			event = value[:min(len(value), longestName)]
		}
	}
	return events
}

var sseCases = map[string][]string{
	"data: a\n\ndata:b\r\n\r\ndata:  c\r\r":        {"=a", "=b", "= c"},
	"data: a\r\ndata\rdata: b:c\n\n":               {"=a\n\nb:c"},
	": ping\n\nid: 1\nretry: 5\n\ndatum: x\n\n":    nil,
	"\ufeffevent: endpoint\ndata: /m\n\ndata: end": {"endpoint=/m", "=end"},
	"event: lost\n\ndata:\n\n\ufeffdata: x\n\n":    {"="},
}

func TestSSEParser(t *testing.T) {
	for stream, want := range sseCases {
		if got := parseEvents(t, stream, nil); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", stream, got, want)
		}
	}
}

func FuzzSSEParser(f *testing.F) {
	for stream := range sseCases {
		f.Add(stream, slices.Repeat([]byte{1, 0}, len(stream)))
		f.Add(stream, []byte{8, 2, 3})
	}
	f.Fuzz(func(t *testing.T, stream string, cuts []byte) {
		if got, want := parseEvents(t, stream, cuts), wholeEvents(stream); !slices.Equal(got, want) {
			t.Errorf("%q cut at %v gave %q, want %q", stream, cuts, got, want)
		}
	})
}
