package ledger

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/internal/lines"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A tail is what a writer must know about the end of a ledger.
type tail struct {
	file         fs.FileInfo // the state of the file for which this holds
	prev         []byte      // the chain to follow
	unterminated bool        // the last line lacks its LF
	stray        int         // lines after the last chained row
	torn         []byte
}

var (
	errUnchained = errors.New("it has rows but no chain, so it may be the wrong file; to start a chain after them, use log --adopt")
	errForeign   = errors.New("it has lines that are not JSON objects, and no chain, so it is not a ledger; check the path")
	errPinFile   = errors.New("it is a pin file, not a ledger; check the path")
)

func notALedger(path string, err error) error {
	return verdict.FileGap("a ledger to append to", path, err).AsError()
}

// readTail reads back to the last chained row, and no further.
func readTail(file *disk.Locked, adopt bool) (tail, error) {
	t := tail{prev: []byte(Genesis)}
	start, err := lines.Start(file)
	if err != nil {
		return t, err
	}
	var k checker
	back := lines.NewBackward(file, start, file.Info.Size())
	line, err := back.Prev()
	keep := k.tornAt(line)
	line, t.torn, t.unterminated = line[:keep], line[keep:], keep > 0

	objects := true
	for ; err == nil; line, err = back.Prev() {
		if line = lines.Trim(line); len(line) == 0 {
			continue
		}
		found, chain := k.classify(k.doc.Parse(line))
		if !found.isChained() {
			t.stray++
			objects = objects && found.isRow()
			continue
		}
		if isPin(k.doc.Root()) {
			return t, errPinFile
		}
		t.prev = chain.AppendText(nil)
		return t, nil
	}
	switch {
	case errors.Is(err, lines.ErrTooLong):
		return t, errLineTooLong
	case !errors.Is(err, io.EOF):
		return t, err
	case !objects:
		return t, errForeign
	case t.stray > 0 && !adopt:
		return t, errUnchained
	}
	t.stray = 0
	return t, nil
}

// restoreTorn puts the torn tail back after a failed write, so that the ledger is
// as it was. If it cannot, the next append still records the recovery.
func (t *tail) restoreTorn(file *disk.Locked) {
	now, err := file.Stat()
	if len(t.torn) > 0 && err == nil && now.Size() == file.Info.Size()-int64(len(t.torn)) {
		_ = file.Append(t.torn)
	}
}

func (t *tail) warnings(path string) (messages []string) {
	if t.stray > 0 {
		messages = append(messages, fmt.Sprintf("%s has lines that are not chained rows at its end (%d); they stay as breaks, which verify names", path, t.stray))
	}
	return messages
}
