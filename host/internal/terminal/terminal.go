// Package terminal keeps untrusted text harmless on a terminal, and holds what
// is done only when a person is watching: colour and progress.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// descriptor returns the file descriptor behind a stream, or -1.
func descriptor(stream any) int {
	switch s := stream.(type) {
	case *os.File:
		return int(s.Fd())
	case interface{ Unwrap() io.Writer }:
		return descriptor(s.Unwrap())
	}
	return -1
}

// Is reports whether stream is a terminal.
func Is(stream any) bool { return term.IsTerminal(descriptor(stream)) }

// Columns returns the width of the terminal w, or 0 if it is not one.
func Columns(w io.Writer) int {
	columns, _, err := term.GetSize(descriptor(w))
	if err != nil {
		return 0
	}
	return columns
}

// A Colour is the escape code that starts a colour.
type Colour string

// The colours.
const (
	Red    Colour = "\x1b[1;31m"
	Yellow Colour = "\x1b[33m"
	Green  Colour = "\x1b[32m"
)

// Paint returns text in colour c, if w is a terminal that wants colour.
func Paint(w io.Writer, c Colour, text string) string {
	if !Is(w) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" {
		return text
	}
	return string(c) + text + "\x1b[0m"
}

// Progress returns a function to call with the bytes read so far, which is nil
// unless w is a terminal, and one to call at the end. Work that takes under a
// second shows nothing.
func Progress(w io.Writer) (update func(bytes int64), done func()) {
	if !Is(w) {
		return nil, func() {}
	}
	var mu sync.Mutex
	due, shown := time.Now().Add(time.Second), 0
	update = func(bytes int64) {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now(); now.After(due) {
			due = now.Add(200 * time.Millisecond)
			shown, _ = fmt.Fprintf(w, "\r%9d MB checked", bytes/1e6)
		}
	}
	return update, func() {
		if shown > 0 {
			fmt.Fprintf(w, "\r%*s\r", shown, "")
		}
	}
}
