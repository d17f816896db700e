// Package redact removes credentials from command lines and URLs before they
// are recorded.
//
// It knows secrets by the name that they are given under (--token X,
// DB_PASSWORD=X, "Authorization: X", {"apiKey": "X"}, ?sig=X) and by well-known
// forms (ghp_…, AKIA…, a URL's user and password). It looks inside shell
// commands and JSON. A secret with neither a telling name nor a known form
// passes: this is a safety net, not a guarantee.
package redact

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// Marker stands in place of a secret.
const Marker = "<redacted>"

// Command returns words without their secrets, and how many words it changed.
func Command(words []string) (safe []string, changed int) {
	safe, before := make([]string, len(words)), ""
	for i, word := range words {
		if safe[i], before = after(before, word, 0), word; safe[i] != word {
			changed++
		}
	}
	return safe, changed
}

// Word returns one word or URL without its secrets.
func Word(word string) string { return after("", word, 0) }

// after redacts a word, given the one before it. depth counts the layers of
// quoting that it was found in.
func after(before, word string, depth int) string {
	name, value, assigns := strings.Cut(word, "=")
	header, content, _ := strings.Cut(word, ":")
	switch {
	case depth > 16:
		return Marker
	case word == "":
		return word
	case introduces(before, word):
		return Marker
	case assigns && value != "" && holdsSecret(name, value):
		return name + "=" + Marker
	case isHeader(header) && strings.TrimSpace(content) != "":
		return header + ": " + Marker
	case looksSecret(word):
		return Marker
	case assigns && namePattern().MatchString(name):
		return name + "=" + after("", value, depth+1)
	}
	if doc, err := canon.Parse([]byte(word)); err == nil && (doc.Root().Kind() == canon.Object || doc.Root().Kind() == canon.Array) {
		if safe, changed := inJSON(nil, "", doc.Root(), depth); changed {
			return string(safe)
		}
		return word
	}
	if tokens := shellToken().FindAllStringIndex(word, -1); len(tokens) > 1 || strings.ContainsAny(word, `'"`) && len(tokens) > 0 {
		return inShell(word, tokens, depth)
	}
	return inURL(word)
}

// introduces reports whether word is a secret because of the word before it.
func introduces(before, word string) bool {
	header, endsInColon := strings.CutSuffix(before, ":")
	return word[0] != '-' && (strings.HasPrefix(before, "-") && holdsSecret(before, word) ||
		endsInColon && (isHeader(header) || holdsSecret(strings.TrimLeft(header, "{,"), word)) || before == "Bearer" || before == "Basic")
}

// A token runs to the next space outside quotes. A quote left open runs to the end.
var shellToken = lazy(`(?s)(?:"(?:\\.|[^"\\])*"?|'[^']*'?|\\.|[^\s'"])+`)

// inShell redacts each token of a shell command, and keeps the rest as it is.
func inShell(command string, tokens [][]int, depth int) string {
	var out strings.Builder
	done, before := 0, ""
	for _, at := range tokens {
		token := command[at[0]:at[1]]
		word := unquote(token)
		if strings.TrimSpace(token) == `\` {
			continue // the line goes on
		}
		if safe := after(before, word, depth+1); safe != word {
			if token != word && strings.ContainsAny(safe, ` "`) {
				safe = "'" + safe + "'"
			}
			out.WriteString(command[done:at[0]] + safe)
			done = at[1]
		}
		before = word
	}
	return out.String() + command[done:]
}

func unquote(token string) string {
	var out strings.Builder
	var open byte
	for i := 0; i < len(token); i++ {
		switch c := token[i]; {
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case c == '\\' && open != '\'' && i+1 < len(token) && strings.IndexByte(`"'\ `, token[i+1]) >= 0:
			i++
			out.WriteByte(token[i])
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// inJSON appends v, redacted. before is the string before it in an array.
func inJSON(dst []byte, before string, v canon.Value, depth int) (_ []byte, changed bool) {
	var inner bool
	switch start := len(dst) + 1; v.Kind() {
	case canon.String:
		safe := after(before, v.Text(), depth+1)
		return canon.AppendString(dst, safe), safe != v.Text()
	case canon.Array:
		dst, before = append(dst, '['), ""
		for item := range v.Items() {
			dst, inner = inJSON(separate(dst, start), before, item, depth)
			before, changed = item.Text(), changed || inner
		}
		return append(dst, ']'), changed
	case canon.Object:
		dst = append(dst, '{')
		for key, member := range v.Members() {
			dst = append(canon.AppendString(separate(dst, start), key), ':')
			if kind := member.Kind(); kind != canon.Null && kind != canon.Bool && (isHeader(key) || holdsSecret(key, member.Text())) {
				dst, inner = canon.AppendString(dst, Marker), true
			} else {
				dst, inner = inJSON(dst, "", member, depth)
			}
			changed = changed || inner
		}
		return append(dst, '}'), changed
	}
	return append(dst, v.Raw()...), false
}

func separate(dst []byte, start int) []byte {
	if len(dst) > start {
		return append(dst, ',')
	}
	return dst
}

var (
	// The second form is a password with a slash in it, which a port is not.
	userAndPassword = lazy(`://[^\s/:?#]*:(?:[^\s/]*|\d*[^\s\d/][^\s@]*)@`)
	userAlone       = lazy(`://[^\s/:?#]+@`)
	dataSource      = lazy(`[\w.-]+:[^\s@<]+@(tcp|unix)\(`)
	setting         = lazy(`(//)?([\w.-]+)[=:]([^\s,;&)}]+)`)
	segment         = lazy(`[^\s/=,;&?#:@()]+`)
	parameter       = lazy(`([?&;#])([\w.-]+)=([^&\s]+)`)
)

func inURL(word string) string {
	word = userAndPassword().ReplaceAllLiteralString(word, "://"+Marker+":"+Marker+"@")
	word = userAlone().ReplaceAllLiteralString(word, "://"+Marker+"@")
	word = parameter().ReplaceAllStringFunc(word, func(match string) string {
		name, value, _ := strings.Cut(match[1:], "=")
		last := ""
		if all := parts(name); len(all) > 0 {
			last = all[len(all)-1]
		}
		if holdsSecret(name, "") || last == "sig" || last == "signature" || looksSecret(value) {
			return match[:1] + name + "=" + Marker
		}
		return match[:1] + name + "=" + inURL(value)
	})
	return inText(dataSource().ReplaceAllString(word, Marker+":"+Marker+"@$1("))
}

// inText is the last resort, for settings and known forms among punctuation.
func inText(word string) string {
	word = setting().ReplaceAllStringFunc(word, func(match string) string {
		parts := setting().FindStringSubmatch(match)
		if isHost, name, value := parts[1] != "", parts[2], parts[3]; !isHost && holdsSecret(name, value) {
			return strings.TrimSuffix(match, value) + Marker
		}
		return match
	})
	return segment().ReplaceAllStringFunc(word, func(part string) string {
		if looksSecret(part) {
			return Marker
		}
		return part
	})
}
