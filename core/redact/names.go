package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazy compiles a pattern on first use, so that it costs other verbs nothing.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

const (
	secretParts = "secret password passwd token bearer auth authorization credential credentials " +
		"apikey privatekey accesskey sessionkey clientsecret"
	// "--no-auth" is a switch, and "--token-file" names no token.
	switchStarts = "no not disable without skip allow require use enable"
	harmlessEnds = "mode file path dir type format env name id header method url scheme source provider " +
		"algorithm alg required enabled disabled"

	modes = "oauth1 oauth2 oauth2_client saml2 ntlm2 ntlmv2 sha256 sha512 hmac256 hmac512 client_credentials " +
		"authorization_code device_code password_grant refresh_token api_key service_account workload_identity " +
		"pkce mtls x509 ed25519 rsa2048 rsa4096"

	headers = "authorization proxy-authorization x-api-key api-key x-auth-token x-access-token cookie set-cookie " +
		"x-amz-security-token private-token"
)

var (
	namePattern = lazy(`^[\w.-]+$`)
	secretEnd   = lazy(`(password|passwd|token|secret)$`) // as in PGPASSWORD
	camelHump   = lazy(`([a-z0-9])([A-Z])`)
	shortWord   = lazy(`^[A-Za-z][a-z]{0,11}$`)
	knownShape  = lazy(`(?i)^(sk_live_|sk_test_|rk_live_|whsec_|gh[pous]_|github_pat_|xox[baprs]-|glpat-|dop_v1_|shpat_|-----BEGIN` +
		`|A[KS]IA[a-z0-9]{16}|(SG\.|AIza)[\w-]{10}|eyJ[\w-]{10,}\.)`)
	skShape = lazy(`(?i)^sk-[\w-]{17,}$`)
)

// parts splits a name at its separators and capitals, in lower case.
func parts(name string) []string {
	name = strings.ToLower(camelHump().ReplaceAllString(name, "${1}_$2"))
	return strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '.' || r == '-' })
}

// holdsSecret reports whether value, given for the flag, variable or key name,
// is a secret.
func holdsSecret(name, value string) bool {
	if !namePattern().MatchString(name) {
		return false
	}
	all := parts(name)
	if len(all) == 0 || len(all) > 1 && (among(harmlessEnds, all[len(all)-1]) || name[0] == '-' && among(switchStarts, all[0])) {
		return false
	}
	secret, onlyAuth := all[len(all)-1] == "key", all[len(all)-1] != "key"
	// Odd capitals, as in "pAssword", must not split a word.
	for _, all := range [][]string{all, parts(strings.ToLower(name))} {
		for i, part := range all {
			if among(secretParts, part) || secretEnd().MatchString(part) || i > 0 && part == "key" && among(secretParts, all[i-1]+part) {
				secret, onlyAuth = true, onlyAuth && (part == "auth" || part == "authorization")
			}
		}
	}
	// "--auth oauth2" names a mode, but "--password swordfish" does not.
	isMode := onlyAuth && (shortWord().MatchString(value) || among(modes, strings.ToLower(value)))
	return secret && !isMode
}

// looksSecret reports whether a word has the form of a well-known credential.
func looksSecret(word string) bool {
	if knownShape().MatchString(word) {
		return true
	}
	rest := word[min(len(word), len("sk-")):]
	return skShape().MatchString(word) &&
		(strings.ContainsAny(rest, "0123456789") || rest != strings.ToLower(rest) && rest != strings.ToUpper(rest))
}

func isHeader(name string) bool { return among(headers, strings.ToLower(strings.TrimSpace(name))) }
