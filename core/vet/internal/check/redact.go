package check

import "strings"

// hidden stands in a report for a secret.
const hidden = "[hidden]"

var (
	quoted = lazyPattern("\"[^\"]*\"|'[^']*'|`[^`]*`")
	// passwordOption is a password on a command line, as in "curl -u name:password".
	passwordOption = lazyPattern(`(?:(?:\s-u|--user)[ =][\w.@-]+:|--password[ =])([^\s"'\x60${%][^\s"'\x60]*)`)
	keyLine        = lazyPattern(`^[\s"'+]*([A-Za-z0-9+/]{60,}=*)(?:\\n|[\s"'+,])*$`)
	// blankEscapes keeps a line's length.
	blankEscapes = strings.NewReplacer(`\n`, "  ", `\r`, "  ", `\t`, "  ")
)

// Redact hides every secret in a line of source. A line has lost its context, so
// any literal on it is judged under the most secret name on it.
func Redact(line string) string {
	plain := blankEscapes.Replace(line)
	found := secretsIn(plain)
	if m := keyLine().FindStringSubmatchIndex(line); m != nil {
		found = append(found, secret{start: m[2], end: m[3]})
	}
	if strings.Contains(plain, "-") { // the pattern is slow, and few lines have an option
		for _, m := range passwordOption().FindAllStringSubmatchIndex(plain, -1) {
			found = append(found, secret{start: m[2], end: m[3]})
		}
	}
	name, class := "", remember(classOf)
	for word := range namesIn(plain) {
		if class(word) > class(name) {
			name = word
		}
	}
	if name != "" {
		for _, m := range quoted().FindAllStringIndex(line, -1) {
			if one, ok := namedSecret(name, line[m[0]+1:m[1]-1]); ok {
				found = append(found, secret{start: m[0] + 1 + one.start, end: m[0] + 1 + one.end})
			}
		}
	}
	var out strings.Builder
	at := 0
	for _, one := range disjoint(found) {
		out.WriteString(line[at:one.start])
		out.WriteString(hidden)
		at = one.end
	}
	return out.String() + line[at:]
}
