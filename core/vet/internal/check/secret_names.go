package check

import (
	"math"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

const (
	shortestPassword   = 10
	shortestNamed      = 16
	shortestSecretText = 14 // of a text that shows a secret without a name
)

// Names, as [fenced] spells them.
var (
	awsNames      = words{"aws_secret", "secret_access_key"}
	passwordNames = words{"password_", "_passwd_", "_passphrase_", "_pwd_", "_pass_"}
	secretNames   = words{
		"_secret_", "_credential_", "_credentials_", "apikey_", "_api_key_", "_secret_key_", "_signing_key_",
		"_private_key_", "_encryption_key_", "_api_token_", "_auth_token_", "_access_token_", "_authorization_",
	}
	// looseNames also name cache keys, a lexer's tokens and the like.
	looseNames  = words{"_key_", "_token_"}
	publicNames = words{
		"_public_", "_pub_", "_publishable_", "_anon_", "_site_key_", "_cache_key_", "_storage_key_", "_sort_key_",
		"_partition_key_", "_idempotency_key_", "_object_key_", "_s3_key_", "_page_token_", "_next_token_",
		"_instrumentation_key_", "_socket_key_", "_host_key_", "_example_", "_sample_", "_placeholder_", "_dummy_",
	}
)

// Calls whose last argument is a value for the key before it, or for their result.
var (
	keyedCalls    = words{"getenv", "get", "setdefault", "putenv", "set", "setHeader", "add_header", "env", "getEnv", "get_env", "config"}
	wrappingCalls = words{"SecretStr", "Secret", "Field", "default", "from", "encode", "str", "String"}
)

// Parts of values.
var (
	fillerWords = words{
		"changeme", "change_me", "change-me", "change-this", "change-in-", "replace", "placeholder", "your", "example",
		"sample", "dummy", "insert", "redacted", "todo", "notreal", "xxxx", "_here", "-here",
	}
	fillerMarks = words{"aaaa", "<", ">", "${", "{{", "...", "…", "{0}", "{}", "****", "%s", "%("}
	// madeUp is what people type when they invent a token.
	madeUp = words{"abcdefgh", "123456789", "abc123"}
	// documented are the starts of the example secrets in vendors' manuals.
	documented     = words{"16C7e42F292c", "Eby8vdM02xNO", "C2y6yDjf5/R+", "dGhlIHNhbXBs", "1B4a2e77838347"}
	publicPrefixes = words{
		"sk_test_", "rk_test_", "pk_test_", "pk_live_", "whsec_test_", "phc_", "pk.", "sb_publishable_", "ssh-", "eyJ",
		"/", "./", "../", "~/", "$", "^", "arn:", "urn:", "projects/", "sha256:", "sha256-", "sha512-", "pbkdf2",
	}
	fileEndings = words{".pem", ".json", ".key", ".txt", ".crt", ".p12", ".yaml", ".yml", ".csv", ".png", ".pdf"}
	authSchemes = words{"Bearer ", "Basic ", "Token ", "token ", "Bot "}
)

// A nameClass says how surely a name is a credential's.
type nameClass int

const (
	plainName nameClass = iota
	looseName
	secretName
	passwordName
	awsName
)

func classOf(name string) nameClass {
	if strings.ContainsAny(name, ":/") { // a key of some table
		return plainName
	}
	switch name = fenced(name[max(0, len(name)-maxName):]); {
	case awsNames.within(name):
		return awsName
	case passwordNames.end(name) && !publicNames.within(name):
		return passwordName
	case secretNames.end(name) && !publicNames.within(name):
		return secretName
	case looseNames.end(name) && !publicNames.within(name):
		return looseName
	}
	return plainName
}

// moreSecret returns whichever name says more surely that its value is a credential.
func moreSecret(a, b string) string {
	if classOf(a) > classOf(b) {
		return a
	}
	return b
}

// namedSecret judges a value that only its name marks as a credential.
func namedSecret(name, text string) (secret, bool) {
	value := text
	if authSchemes.start(text) {
		_, value, _ = strings.Cut(text, " ")
	}
	if len(value) < shortestPassword || len(value) > longestToken || strings.ContainsAny(value, " \t\r\n") {
		return secret{}, false
	}
	one := secret{len(text) - len(value), len(text), "a value named as a credential", finding.Medium}
	if len(value) == 40 && classOf(name) == awsName && isBase64(value) {
		one.kind, one.severity = "an AWS secret key", finding.High
		return one, !isPlaceholder(value)
	}
	if !anyByte(value, isDigit) || !anyByte(value, isLetter) {
		return one, false
	}
	return one, isCredential(classOf(name), value)
}

func isCredential(class nameClass, value string) bool {
	if class == plainName || isPlaceholder(value) || isReference(value) || class == looseName && isWordy(value) {
		return false
	}
	if class == passwordName && !isWordy(value) && !strings.Contains(strings.ToLower(value), "password") {
		return entropy(value) >= 3
	}
	return len(value) >= shortestNamed && entropy(value) >= 3.5
}

func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return fillerWords.within(lower) || fillerMarks.within(lower) || documented.start(value) || entropy(value) < 1.5
}

// isReference reports whether a value is public, or says where a secret is.
func isReference(value string) bool {
	variable := strings.Contains(value, "_") && !anyByte(value, isLower) && isWordy(value)
	address := len(value) == 42 && strings.HasPrefix(value, "0x") // of a blockchain account
	return variable || address || publicPrefixes.start(value) || fileEndings.end(value) || strings.Contains(value, "://") ||
		strings.Contains(value, "/") && isWordy(value)
}

var wordy = lazyPattern(`^(?:(?:[a-z]+|[A-Z]+|[A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*[A-Z]?)?\d*[a-z]?(?:[-_.:/@#{}]+|$))+$`)

// isWordy reports whether a value is words and numbers, such as "settings.v2".
func isWordy(value string) bool { return wordy().MatchString(value) }

func isBase64(s string) bool {
	return !anyByte(s, func(c byte) bool { return !isAlnum(c) && c != '/' && c != '+' && c != '=' })
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) (bits float64) {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			p := float64(count) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
