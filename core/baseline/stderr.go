package baseline

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/internal/pytext"
	"github.com/arcaeon-go/arcaeon/core/redact"
)

const (
	excerptLength = 2000 // characters
	// tailSize is far more than an excerpt needs, so that a secret at its start is
	// still seen whole, with the name that gives it away.
	tailSize = 32 << 10
)

// A tail is the end of a stream.
type tail []byte

// ReadFrom reads r to its end.
func (t *tail) ReadFrom(r io.Reader) (total int64, err error) {
	for err == nil {
		if len(*t) > 2*tailSize {
			*t = (*t)[:copy(*t, (*t)[len(*t)-tailSize:])]
		}
		*t = slices.Grow(*t, 512)
		var n int
		n, err = r.Read((*t)[len(*t):cap(*t)])
		*t, total = (*t)[:len(*t)+n], total+int64(n)
	}
	if err == io.EOF {
		err = nil
	}
	return total, err
}

// excerpt returns the end of the command's stderr, without credentials.
func (c Command) excerpt(stderr tail) string {
	text := strings.TrimSpace(decode(stderr))
	if text == "" {
		return ""
	}
	for _, secret := range c.secrets() {
		text = strings.ReplaceAll(text, secret, redact.Marker)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = redact.Word(line)
	}
	safe := []rune(strings.Join(lines, "\n"))
	return string(safe[max(0, len(safe)-excerptLength):])
}

// secrets returns, longest first, the words that redaction takes out of the
// command and its environment. An error may repeat one with nothing to mark it.
func (c Command) secrets() (found []string) {
	const shortest = 4 // hiding less would garble the text
	env := c.Env
	if env == nil {
		env = os.Environ()
	}
	words := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return pytext.IsSpace(r) || strings.ContainsRune(`"'\=:@&?;,{}()`, r) })
	}
	for _, source := range append([]string{c.Line}, env...) {
		kept := words(redact.Word(source))
		for _, word := range words(source) {
			if len(word) >= shortest && !slices.Contains(kept, word) {
				found = append(found, word)
			}
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return found
}
