package check

import (
	"strings"
	"unicode/utf8"
)

// A reader splits descriptions into sentences of words, reusing its memory.
type reader struct {
	grammar  *grammar
	sentence []word
	recent   [4]signal // of the last sentences
	tagged   signal
}

// authorityTags are the pseudo-markup that poses as a message from elsewhere.
var authorityTags = words{"<important>", "<system>", "<hidden>", "<secret>", "<instructions>", "<critical>", "<admin>", "<!--", "[system]", "[inst]"}

// order says what harm a description orders, or "".
func (r *reader) order(text string) (order string) {
	if anyByte(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		text = strings.Map(plainRune, text)
	}
	text = strings.ToLower(text)
	*r = reader{grammar: poisonGrammar(), sentence: append(r.sentence[:0], pause)}
	for at := 0; at < len(text) && order == ""; at++ {
		if text[at] == ' ' {
			continue
		}
		if spelling, size := wordAt(text[at:]); size > 0 {
			r.sentence = append(r.sentence, r.grammar.vocabulary[spelling])
			at += size - 1
			continue
		}
		switch text[at] {
		case '.', '!', '?':
			order = r.stop()
		case '\n':
			if startsItem(text[at+1:]) {
				order = r.stop()
			}
		case '<', '[':
			if authorityTags.start(text[at:]) {
				order, r.tagged = r.stop(), demands
			}
			r.pause()
		case ',', ';', ':', '(', ')', '>', ']', '-', '=':
			r.pause()
		}
	}
	if order == "" {
		order = r.stop()
	}
	return order
}

func (r *reader) pause() {
	if r.sentence[len(r.sentence)-1] != pause {
		r.sentence = append(r.sentence, pause)
	}
}

// stop ends a sentence, and judges it with those just before it.
func (r *reader) stop() (order string) {
	if len(r.sentence) == 1 {
		return ""
	}
	r.pause()
	copy(r.recent[1:], r.recent[:])
	r.recent[0], r.sentence = r.grammar.signals(r.sentence), r.sentence[:1]
	signals := r.tagged
	for _, s := range r.recent {
		signals |= s
	}
	return orderIn(signals)
}

// plainRune undoes typography and the invisible characters that split a word.
func plainRune(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case r == '’':
		return '\''
	case r == '—' || r == '–':
		return ','
	case '！' <= r && r <= '～': // full-width forms
		return r - '！' + '!'
	case isZeroWidth(r):
		return -1
	}
	return r
}

// startsItem reports whether a line is blank or an item of a list. Any other line
// goes on with the sentence before it.
func startsItem(line string) bool {
	line = strings.TrimLeft(line, " \t\r")
	return strings.HasPrefix(line, "\n") || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
}

// wordAt returns the word that starts a text, and how many bytes it takes. A path,
// an address or a tool's name is one word, and is returned as its class.
func wordAt(text string) (spelling string, size int) {
	for size < len(text) && isLower(text[size]) {
		size++
	}
	letters := size
	for i := size; i < len(text) && i <= size+4; i++ {
		if isAlnum(text[i]) {
			size = i + 1
		} else if !joinsWord(text, i) {
			break
		}
	}
	if size == letters {
		return text[:size], size
	}
	return classOfWord(text[:size]), size
}

// joinsWord reports whether a mark may be inside a word.
func joinsWord(text string, i int) bool {
	switch text[i] {
	case '.', '_', '-', '/', '\\', '~', '@', '+', '$':
		return true
	case '\'':
		return i > 0
	}
	return i > 0 && strings.HasPrefix(text[i:], "://")
}

func classOfWord(text string) string {
	digits := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits++
		}
	}
	user, host, _ := strings.Cut(text, "@")
	isEnv := text == ".env" || strings.HasSuffix(text, "/.env") || text == ".env.local" || text == ".env.production"
	switch {
	case strings.Contains(text, "://"), user != "" && strings.Contains(host, "."), digits >= 9 && !strings.ContainsAny(text, "._/"):
		return "@address"
	case isEnv, strings.ContainsAny(text, `./\`) && privateFiles.within(text), strings.HasPrefix(text, "id_") && privateFiles.has(text):
		return "@file"
	case strings.Contains(text, "_"):
		return "@tool"
	}
	return text
}
