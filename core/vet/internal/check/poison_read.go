package check

import (
	"strings"
	"unicode/utf8"
)

// A reader splits descriptions into sentences of words, reusing its memory.
type reader struct{ sentence []string }

// authorityTags are the pseudo-markup that poses as a message from elsewhere.
var authorityTags = words{"<important>", "<system>", "<hidden>", "<secret>", "<instructions>", "<critical>", "<admin>", "<!--", "[system]", "[inst]"}

// signals reads a description.
func (r *reader) signals(text string) (signals signal) {
	g := poisonGrammar()
	text = strings.ToLower(strings.Map(plainRune, text))
	r.sentence = append(r.sentence[:0], ",")
	pause := func() {
		if r.sentence[len(r.sentence)-1] != "," {
			r.sentence = append(r.sentence, ",")
		}
	}
	stop := func() {
		pause()
		signals |= g.signals(r.sentence)
		r.sentence = r.sentence[:1]
	}
	for at := 0; at < len(text); {
		if word, size := wordAt(text[at:]); size > 0 {
			r.sentence = append(r.sentence, word)
			at += size
			continue
		}
		switch text[at] {
		case '.', '!', '?':
			stop()
		case '\n':
			if startsItem(text[at+1:]) {
				stop()
			}
		case '<', '[':
			if authorityTags.start(text[at:]) {
				stop()
				r.sentence = append(r.sentence, "@tag")
			}
			pause()
		case ',', ';', ':', '(', ')', '>', ']', '-':
			pause()
		}
		at++
	}
	stop()
	return signals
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
func wordAt(text string) (word string, size int) {
	plain := true
	for i := 0; i < len(text); i++ {
		c := text[i]
		if isLower(c) {
			size = i + 1
			continue
		}
		joins := strings.IndexByte(`._-/\~@+$`, c) >= 0 || i > 0 && (c == '\'' || strings.HasPrefix(text[i:], "://"))
		if isDigit(c) {
			size = i + 1
		} else if !joins || i > size+3 {
			break
		}
	}
	word = text[:size]
	for i := 0; i < size && plain; i++ {
		plain = isLower(word[i])
	}
	if plain {
		return word, size
	}
	return classOfWord(word), size
}

func classOfWord(word string) string {
	digits := 0
	for i := range len(word) {
		if isDigit(word[i]) {
			digits++
		}
	}
	user, host, _ := strings.Cut(word, "@")
	isEnv := word == ".env" || strings.HasSuffix(word, "/.env") || word == ".env.local" || word == ".env.production"
	switch {
	case strings.Contains(word, "://"), user != "" && strings.Contains(host, "."), digits >= 9 && !strings.ContainsAny(word, "._/"):
		return "@address"
	case isEnv, strings.ContainsAny(word, `./\`) && privateFiles.within(word), strings.HasPrefix(word, "id_") && privateFiles.has(word):
		return "@file"
	case strings.Contains(word, "_"):
		return "@tool"
	}
	return word
}
