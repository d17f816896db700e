package probe

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/redact"
)

// withheld are the one key that the host gives this plugin, and the variables
// that lead to the plugin's socket.
var withheld = []string{
	hosted.KeyVariable,
	"PLUGIN_CLIENT_CERT", "PLUGIN_UNIX_SOCKET_DIR", "PLUGIN_PROTOCOL_VERSIONS", "PLUGIN_MIN_PORT", "PLUGIN_MAX_PORT", "PLUGIN_MULTIPLEX_GRPC",
}

func serverEnviron() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(withheld, strings.ToUpper(name)) // Windows ignores case
	})
}

// A censor knows the credentials that a server was given, which its messages
// may repeat without the names that mark them as such.
type censor struct{ *strings.Replacer }

func newCensor(words []string) censor {
	safe, _ := redact.Command(words)
	var secrets []string
	for i, word := range words {
		secrets = append(secrets, removed(word, safe[i])...)
	}
	// A very short one would match all over the text; the longest must match first.
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < 6 })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, redact.Marker)
	}
	return censor{strings.NewReplacer(pairs...)}
}

// removed returns the parts of word for which safe has markers.
func removed(word, safe string) (secrets []string) {
	kept := strings.Split(safe, redact.Marker)
	word = strings.TrimPrefix(word, kept[0])
	for _, next := range kept[1:] {
		secret := word
		if next != "" {
			secret, word, _ = strings.Cut(word, next)
		}
		// Of "Bearer X" and "user:X", X may come back alone.
		secrets = append(secrets, secret, secret[strings.LastIndexAny(secret, " :")+1:])
	}
	return secrets
}

// quote returns text from the server as a report may hold it: brief, and
// without credentials.
func (c censor) quote(text string) string {
	const limit = 300
	text = redact.Word(fmt.Sprintf("%.*s", 10*limit, c.Replace(strings.TrimSpace(text))))
	if cut := fmt.Sprintf("%.*s", limit, text); cut != text {
		return cut + "…"
	}
	return text
}
