package distill

import (
	"encoding/json"
	"errors"
)

// DefaultBudget is the usual budget, in tokens.
const DefaultBudget = 2000

// MaxInput is the size of the largest input, in bytes.
const MaxInput = 1 << 30

// Schema names the format of a [Receipt].
const Schema = "arcaeon-distill:receipt:v1"

// A Strategy is a way to cut.
type Strategy string

// The strategies.
const (
	JSON    Strategy = "json"
	Tabular Strategy = "tabular"
	Text    Strategy = "text"
)

// The kinds of [Drop], which the package's documentation describes.
const (
	StringTruncated  = "string_truncated"
	ListTruncated    = "list_truncated"
	DictTruncated    = "dict_truncated"
	RowsDropped      = "rows_dropped"
	SentencesDropped = "sentences_dropped"
	TextDropped      = "text_dropped"
)

// Errors of [Distill] that the caller can put right. Any other is about input
// that has no digest, such as NaN, or that is past a limit.
var (
	ErrBudget  = errors.New("the budget must be 1 token or more")
	ErrHint    = errors.New("the schema hint does not apply")
	ErrNotUTF8 = errors.New("the input is not UTF-8; convert it, or encode binary data as base64")
)

// Options say how to cut.
type Options struct {
	Budget int      // in tokens, from 1 up
	Query  string   // words whose sentences or lines are kept first; with Fill, rows and members too
	Hint   Strategy // empty to choose by the input
	Fill   bool     // use all of the budget, and keep errors and query hits first
}

// A Result is what is left of an input.
type Result struct {
	Content      json.RawMessage `json:"content"` // compact JSON; text is a JSON string
	Strategy     Strategy        `json:"strategy"`
	TokensBefore int             `json:"est_tokens_before"`
	TokensAfter  int             `json:"est_tokens_after"`
	Truncated    bool            `json:"truncated"`
	Receipt      *Receipt        `json:"receipt,omitempty"`
}

// A Receipt binds the content to the input, and lists the cuts.
type Receipt struct {
	Schema    string   `json:"schema"`
	Strategy  Strategy `json:"strategy"`
	Budget    int      `json:"budget_tokens"`
	Full      Measure  `json:"full"`
	Distilled Measure  `json:"distilled"`
	Drops     []Drop   `json:"drops"`
	Truncated bool     `json:"truncated"`
	CreatedAt string   `json:"created_at,omitempty"`
	// SentencesKept locates a [SentencesDropped], so that it can be checked
	// without the query.
	SentencesKept []Range `json:"sentences_kept,omitempty"`
}

// A Measure is the digest and size of a string's bytes, or of any other value's
// canonical form.
type Measure struct {
	Digest string `json:"digest"`
	Bytes  int    `json:"bytes"`
}

// A Drop is what was cut at one path.
type Drop struct {
	Kind   string  `json:"kind"`
	Path   string  `json:"path"`
	Digest string  `json:"digest"`
	Bytes  int     `json:"dropped_bytes"`
	Count  int     `json:"dropped_count"`
	Ranges []Range `json:"ranges,omitempty"` // rising, and apart
}

// A Range is the positions from its first number up to, but not with, its second.
type Range [2]int
