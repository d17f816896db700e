package distill

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const (
	charsPerToken = 4
	textPath      = "text"
)

// Distill cuts input down to the budget. It passes over a byte order mark, and
// neither changes nor keeps the input.
func Distill(input []byte, opts Options) (*Result, error) { return distill(input, opts, window) }

func distill(input []byte, opts Options, window int) (*Result, error) {
	if opts.Budget < 1 {
		return nil, ErrBudget
	}
	if h := opts.Hint; h != "" && h != JSON && h != Tabular && h != Text {
		return nil, fmt.Errorf("%w: %.40q is not json, tabular or text", ErrHint, h)
	}
	input, err := admit(input)
	if err != nil {
		return nil, err
	}
	j := job{opts, roomFor(opts.Budget), wantedBy(opts), window}
	c, err := j.cutInput(input)
	if err != nil {
		return nil, err
	}
	return c.result(opts.Budget)
}

func admit(input []byte) ([]byte, error) {
	if len(input) > MaxInput {
		return nil, errors.New("the input is larger than 1 GiB; split it")
	}
	if !utf8.Valid(input) {
		return nil, ErrNotUTF8
	}
	return bytes.TrimPrefix(input, []byte("\ufeff")), nil
}

type job struct {
	Options
	room   int // in code points
	want   wanted
	window int
}

// A cutting is the outcome of a strategy.
type cutting struct {
	json      []byte // the content, or nil if that is text
	text      []byte
	cuts      []*cut
	sentences []Range

	strategy Strategy
	full     Measure
	size     int // of the input's value
}

func (j job) cutInput(input []byte) (cutting, error) {
	if j.Hint == Text && !bytes.HasPrefix(bytes.TrimLeft(input, jsonSpace), []byte{'"'}) {
		return j.cutString(input)
	}
	d, err := newDocument(input, j.window)
	switch {
	case err != nil:
	case d.root.kind() == '"':
		if _, _, err = d.measure(d.root, nil); err == nil {
			return j.cutString(d.root.open().decoded)
		}
	default:
		var c cutting
		if c, err = j.cutDocument(d, true); err == nil {
			return c, nil
		}
	}
	if errors.Is(err, errNotJSON) {
		return j.cutString(input)
	}
	return cutting{}, err
}

// cutString cuts a value that is a string, and hashes it meanwhile.
func (j job) cutString(text []byte) (cutting, error) {
	full := make(chan Measure, 1)
	go func() { full <- measureText(text) }()
	size := length(text)
	c, err := j.cutEmbedded(text)
	switch {
	case !errors.Is(err, errNotJSON):
	case j.Hint == JSON:
		err = errors.New("the input is not JSON; leave out the schema hint to cut it as text")
	default:
		c, err = j.cutText(text, size), nil
		measureTexts(c.cuts)
	}
	if size <= j.room {
		c = cutting{text: text, strategy: c.strategy}
	}
	c.full, c.size = <-full, size
	return c, err
}

// cutEmbedded cuts the JSON that a string holds.
func (j job) cutEmbedded(text []byte) (cutting, error) {
	text = trim(text)
	if j.Hint != JSON && (j.Hint != "" || len(text) == 0 || text[0] != '{' && text[0] != '[') {
		return cutting{}, errNotJSON
	}
	d, err := newDocument(text, j.window)
	if err != nil {
		return cutting{}, err
	}
	return j.cutDocument(d, false)
}

func (j job) cutText(text []byte, size int) (c cutting) {
	strategy, delimiter := cmp.Or(j.Hint, Text), byte(0)
	if j.Hint != Text {
		if delimiter = delimiterOf(text); delimiter != 0 {
			strategy = Tabular
		}
	}
	e, ok := excerpt{text: text}, size <= j.room
	if !ok && strategy == Tabular {
		t := readTable(text)
		if e.header = t.header; !j.Fill {
			c, ok = t.cutRows(j.room)
		}
		if !ok && !j.Fill && delimiter != 0 {
			c, ok = t.cutCells(delimiter, j.room)
		}
	} else if !ok && !j.Fill {
		c, ok = cutSentences(text, j.room, j.want)
	}
	if !ok {
		out, gaps := e.choose(j.room, j.want)
		c = cutting{text: out, cuts: []*cut{rangeCut(textPath, text, gaps)}}
	}
	c.strategy = strategy
	return c
}

func (c cutting) result(budget int) (*Result, error) {
	if c.json == nil {
		c.json = canon.AppendString(nil, string(c.text))
	}
	distilled, size, err := measureContent(c.json)
	if err != nil {
		return nil, err
	}
	receipt := &Receipt{
		Schema: Schema, Strategy: c.strategy, Budget: budget, Full: c.full, Distilled: distilled,
		Drops: make([]Drop, len(c.cuts)), Truncated: len(c.cuts) > 0, SentencesKept: c.sentences,
		CreatedAt: time.Now().UTC().Format(time.RFC3339),
	}
	for i, cut := range c.cuts {
		receipt.Drops[i] = cut.Drop
	}
	return &Result{c.json, c.strategy, tokens(c.size), tokens(size), receipt.Truncated, receipt}, nil
}

func tokens(size int) int { return max(size/charsPerToken, min(size, 1)) }

func roomFor(budget int) int { return min(budget, math.MaxInt/16) * charsPerToken }
