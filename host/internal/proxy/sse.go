package proxy

import (
	"bytes"

	"github.com/arcaeon-go/arcaeon/core/seam"
)

// longestName is more than the length of any field or event name that matters.
const longestName = 16

var byteOrderMark = []byte("\xef\xbb\xbf")

// An sseParser splits a text/event-stream into events, however it is cut into
// writes. It dispatches an event within the write that completes it, and holds
// no more than the frame does.
type sseParser struct {
	data *seam.Frame
	// dispatch is given an event's name while data holds its data.
	dispatch func(event string)

	field, event []byte // cut to longestName
	hasData      bool
	inValue      bool // past the line's colon
	atValue      bool // just past it, where a space is dropped
	afterCR      bool
	pastFirst    bool // line, which may start with a byte order mark
}

// Write never fails.
func (s *sseParser) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if s.afterCR {
			rest, s.afterCR = bytes.TrimPrefix(rest, newline), false
		}
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			s.text(rest)
			break
		}
		s.text(rest[:end])
		s.endLine()
		rest, s.afterCR = rest[end+1:], rest[end] == '\r'
	}
	return len(p), nil
}

// finish dispatches an event that the end of the stream left open.
func (s *sseParser) finish() {
	s.endLine()
	s.endLine()
}

// text takes part of a line.
func (s *sseParser) text(p []byte) {
	if !s.inValue {
		name, value, found := bytes.Cut(p, []byte(":"))
		if s.field = appendName(s.field, name); !found {
			return
		}
		s.startValue()
		p = value
	}
	if s.atValue && len(p) > 0 {
		p, s.atValue = bytes.TrimPrefix(p, []byte(" ")), false
	}
	switch string(s.field) {
	case "data":
		_, _ = s.data.Write(p)
	case "event":
		s.event = appendName(s.event, p)
	}
}

func (s *sseParser) startValue() {
	if !s.pastFirst {
		s.field = bytes.TrimPrefix(s.field, byteOrderMark)
	}
	s.inValue, s.atValue = true, true
	switch string(s.field) {
	case "data":
		if s.hasData {
			_, _ = s.data.Write(newline)
		}
		s.hasData = true
	case "event":
		s.event = s.event[:0]
	}
}

func (s *sseParser) endLine() {
	switch {
	case s.inValue:
	case len(s.field) > 0: // a name alone has an empty value
		s.startValue()
	default:
		if s.hasData {
			s.dispatch(string(s.event))
		}
		s.data.Reset()
		s.event, s.hasData = s.event[:0], false
	}
	s.field, s.inValue, s.pastFirst = s.field[:0], false, true
}

func appendName(name, more []byte) []byte {
	return append(name, more[:min(len(more), longestName-len(name))]...)
}
