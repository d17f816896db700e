package probe

import (
	"crypto/rand"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

// The words by which a parameter's purpose is judged.
const (
	filterWords = "id filter author user owner status type category since before after limit"
	// A name that ends in one of these says how to answer, and not with what.
	mannerWords = "sort sorting order ordering orderby sortby direction format fmt output encoding lang locale timezone tz " +
		"unit units currency fields columns select include expand view style mode detail verbosity indent precision " +
		"timeout ms cursor token apikey password secret"
	negatingWords = "exclude excluded excluding except ignore omit not without"
	sizeWords     = "limit max maximum count size top first last take per num n k"
	lowerWords    = "since after from start min minimum offset skip page newer gt gte"
	upperWords    = "before until to end older lt lte"
)

var (
	wordPattern = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	// These names and descriptions give the manner, whatever word they end in.
	mannerName        = regexp.MustCompile(`\b(sort|(order|group|rank) by|order (dir|field|key|column)|(format|output|response|return) type|api key|time zone|(request|trace|correlation) id)\b`)
	mannerDescription = regexp.MustCompile(`^((the|optional|result|results) )*(sort|sorts|sorting|ordering|order (by|of|in which|results)|(output|response) format|format (of|for)|how to (sort|order|format))\b|\bto (sort|order) (\w+ ){0,2}by\b`)
)

// wordsOf splits prose, snake_case and camelCase into lower-case words.
func wordsOf(text string) []string {
	return strings.Fields(strings.ToLower(strings.Join(wordPattern.FindAllString(text, -1), " ")))
}

func hasAny(words []string, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}

// isCandidate reports whether the parameter may be a filter.
func (p parameter) isCandidate() bool {
	return (p.kind == "string" || p.isNumber()) && (!p.required || hasAny(wordsOf(p.name+" "+p.description), filterWords))
}

// keepsEveryItem reports whether a working parameter of this name would answer
// a value that matches nothing with all the items.
func (p parameter) keepsEveryItem() bool {
	name, description := wordsOf(p.name), wordsOf(p.description)
	if hasAny(name, negatingWords) || hasAny(description[:min(1, len(description))], negatingWords) {
		return true
	}
	if hasAny(name, "filter") || hasAny(description[:min(1, len(description))], "filter filters only") {
		return false
	}
	return hasAny(name[max(0, len(name)-1):], mannerWords) ||
		mannerName.MatchString(strings.Join(name, " ")) || mannerDescription.MatchString(strings.Join(description, " "))
}

// oddValues returns values that should each leave fewer items. The first
// matches nothing. The others are for a server that honours the parameter and
// still answers that one in full: every date is after it, or it is out of range
// and so replaced by the default.
func (p parameter) oddValues() []any {
	name := wordsOf(p.name)
	values := []any{randomHex(24)}
	if p.isNumber() {
		values = []any{-987654321}
	}
	switch {
	case len(p.choices) > 0:
		return append(values, p.choices[:min(4, len(p.choices))]...)
	case p.isNumber() && hasAny(name, lowerWords):
		return append(values, int64(9876543210987)) // in the future, even as milliseconds
	case p.isNumber() && !hasAny(name, "id"):
		return append(values, max(1, p.minimum))
	case p.isNumber():
		return values
	case hasAny(name, lowerWords):
		return append(values, "2999-01-01T00:00:00Z")
	case hasAny(name, upperWords):
		return append(values, "1971-01-01T00:00:00Z")
	case hasAny(name, sizeWords):
		return append(values, "1")
	}
	return values
}

func randomHex(digits int) string {
	random := make([]byte, digits/2)
	_, _ = rand.Read(random) // it never fails
	return hex.EncodeToString(random)
}
