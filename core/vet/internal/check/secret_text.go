package check

import (
	"iter"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const connectionKind = "the password of a connection string"

var (
	// stockPasswords stand for a password in manuals, or are a product's default.
	stockPasswords = words{"pass", "pwd", "secret", "token", "key", "postgres", "guest", "admin", "root", "test", "hunter2"}
	loopbackHosts  = words{"localhost", "127.", "::1", "[::1]"}
	// connectionKeys show that "password=" is part of a connection string.
	connectionKeys = words{"host=", "server=", "data source=", "dbname=", "database=", "accountname=", "endpoint=", "jdbc:", "dsn="}
	passwordKeys   = words{"password", "pwd", "accountkey", "sharedaccesskey"}
)

// passwordsIn finds the passwords of URLs such as scheme://user:password@host.
func passwordsIn(text string) (found []secret) {
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return found
		}
		at += i + len("://")
		authority := text[at:]
		if end := strings.IndexAny(authority, "/ \t\r\n\"'`"); end >= 0 {
			authority = authority[:end]
		}
		colon, host := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if colon < 0 || host < colon || authority[:colon] == authority[colon+1:host] {
			continue
		}
		if _, next, _ := strings.Cut(authority[:host], ","); strings.Contains(next, ":") { // a list of hosts
			continue
		}
		if one, ok := password(text, at+colon+1, at+host); ok {
			if loopbackHosts.start(authority[host+1:]) {
				one.severity = finding.Medium
			}
			found = append(found, one)
		}
	}
}

// password judges text[start:end], which is where a connection string has one.
func password(text string, start, end int) (secret, bool) {
	value := text[start:end]
	lower := strings.ToLower(value)
	one := secret{start, end, connectionKind, finding.High}
	stock := stockPasswords.within(lower) && isWordy(value) && len(value) < 20
	if len(value) < 6 || stock || isPlaceholder(value) || isReference(value) || strings.ContainsAny(value, `{}[]()\`) {
		return one, false
	}
	if isWordy(value) || len(value) < 8 || madeUp.within(lower) {
		// A plain word in a sentence is an illustration.
		one.severity = finding.Medium
		return one, anyByte(value, isDigit) || !strings.Contains(text[max(0, start-maxName):start], " ")
	}
	return one, true
}

// A setting is NAME=value within a text.
type setting struct {
	name       string
	start, end int // of the value
}

// settings yields each name that a separator joins to a value.
func settings(text string, separator byte) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		for at := 0; ; {
			i := strings.IndexByte(text[at:], separator)
			if i < 0 {
				return
			}
			before := strings.TrimRight(text[at:at+i], ` "']`)
			from := len(before)
			for from > 0 && (isAlnum(before[from-1]) || before[from-1] == '_' || before[from-1] == '-') {
				from--
			}
			at += i + 1
			start := len(text) - len(strings.TrimLeft(text[at:], ` "'`))
			end := start
			for end < len(text) && end-start < longestToken/8 && text[end] > ' ' && !endsValue(text[end]) {
				end++
			}
			if from < len(before) && end-start >= 6 && !yield(setting{before[from:], start, end}) {
				return
			}
			if end-start > maxName {
				at = end // or "a=a=a=" would be read over and over
			}
		}
	}
}

func endsValue(c byte) bool {
	return c == '"' || c == '\'' || c == '`' || c == ';' || c == '&' || c == ',' || c == '\\'
}

// settingsIn finds secrets in lines such as API_KEY=value, in a URL's query, and
// in connection strings such as "Server=db;Password=value".
func settingsIn(text string) (found []secret) {
	for s := range settings(text, '=') {
		value := text[s.start:s.end]
		if passwordKeys.has(strings.ToLower(s.name)) && !strings.Contains(value, ".") {
			around := strings.ToLower(text[max(0, s.start-200):min(len(text), s.end+200)])
			if one, ok := password(text, s.start, s.end); ok && connectionKeys.within(around) && !isWordy(value) {
				found = append(found, one)
				continue
			}
		}
		name := s.start - len(s.name) - 1
		query := name > 0 && (text[name-1] == '?' || text[name-1] == '&')
		if !query && anyByte(s.name, isLower) || strings.ContainsAny(value, "([") {
			continue
		}
		if one, ok := namedSecret(s.name, value); ok {
			found = append(found, secret{s.start, s.end, one.kind, one.severity})
		}
	}
	return found
}
