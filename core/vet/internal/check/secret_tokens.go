package check

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// A tokenShape is a credential that its issuer marks with a prefix.
type tokenShape struct {
	kind     string
	prefixes string // separated by spaces
	body     string // a pattern for what follows
}

const jwtKind = "a signed web token"

var tokenShapes = []tokenShape{
	{"an AWS access key", "AKIA ASIA", `[0-9A-Z]{16}\b`},
	{"a Stripe secret", "sk_live_ rk_live_ whsec_", `[A-Za-z0-9]{24,}`},
	{"an Anthropic key", "sk-ant-", `[\w-]{24,}`},
	{"an OpenRouter key", "sk-or-v1-", `[A-Za-z0-9]{32,}`},
	{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", `[\w-]{20,}`},
	{"an API key", "sk-", `[A-Za-z0-9]{20,}\b`},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", `[A-Za-z0-9]{36,}`},
	{"a GitHub token", "github_pat_", `\w{22,}`},
	{"a GitLab token", "glpat- gldt- glrt- glptt-", `[\w-]{20,}`},
	{"a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", `\d+-[A-Za-z0-9-]{16,}`},
	{"a Slack webhook", "hooks.slack.com/services/", `T\w+/B\w+/\w{20,}`},
	{"a Discord webhook", "discord.com/api/webhooks/", `\d{15,}/[\w-]{40,}`},
	{"a Google API key", "AIza", `[\w-]{35,}`},
	{"a Google OAuth secret", "GOCSPX-", `[\w-]{24,}`},
	{"a Google access token", "ya29.", `[\w-]{40,}`},
	{"an npm token", "npm_", `[A-Za-z0-9]{36,}`},
	{"a PyPI token", "pypi-AgE", `[\w-]{40,}`},
	{"a Hugging Face token", "hf_", `[A-Za-z0-9]{30,}\b`},
	{"a SendGrid key", "SG.", `[\w-]{16,}\.[\w-]{30,}`},
	{"a Groq key", "gsk_", `[A-Za-z0-9]{40,}`},
	{"an xAI key", "xai-", `[A-Za-z0-9]{60,}`},
	{"a Perplexity key", "pplx-", `[A-Za-z0-9]{40,}`},
	{"a Replicate token", "r8_", `[A-Za-z0-9]{37,}`},
	{"a Tavily key", "tvly-dev- tvly-prod- tvly-", `[A-Za-z0-9]{30,}`},
	{"a Notion token", "ntn_", `[A-Za-z0-9]{40,}`},
	{"a Linear key", "lin_api_", `[A-Za-z0-9]{40,}`},
	{"a Figma token", "figd_", `[\w-]{38,}`},
	{"an Atlassian token", "ATATT3", `[\w=-]{60,}`},
	{"a Shopify token", "shpat_ shpss_ shpca_ shppa_", `[A-Za-z0-9]{32,}`},
	{"a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", `[A-Za-z0-9]{60,}`},
	{"a Docker Hub token", "dckr_pat_", `[\w-]{24,}`},
	{"a Databricks token", "dapi", `[a-f0-9]{32}\b`},
	{"a Supabase secret", "sbp_ sb_secret_", `[\w-]{30,}`},
	{"a Sentry token", "sntrys_ sntryu_", `[\w+/=]{40,}`},
	{"a Grafana token", "glsa_", `\w{32,}`},
	{"a Vault token", "hvs.", `[\w-]{24,}`},
	{jwtKind, "eyJ", `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}`},
}

// shortestToken is the length of the shortest match of any shape.
const shortestToken = 20

type tokenPrefix struct {
	kind, text string
	body       func() *regexp.Regexp
}

type tokenTable struct {
	byFirst [256][]tokenPrefix
	inToken [256]bool
}

var tokenIndex = sync.OnceValue(func() *tokenTable {
	var t tokenTable
	for _, shape := range tokenShapes {
		body := lazyPattern("^" + shape.body)
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			t.byFirst[prefix[0]] = append(t.byFirst[prefix[0]], tokenPrefix{shape.kind, prefix, body})
		}
	}
	for c := range t.inToken {
		t.inToken[c] = isAlnum(byte(c)) || strings.ContainsRune("_-./+=", rune(c))
	}
	return &t
})

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// tokensIn finds the tokens of known shapes. It looks back from where the shortest
// would end, and so steps over prose without reading most of it.
func tokensIn(text string) (found []secret) {
	t := tokenIndex()
	for start := 0; start+shortestToken <= len(text); {
		at := start + shortestToken - 1
		for at >= start && t.inToken[text[at]] {
			at--
		}
		if at >= start {
			start = at + 1
			continue
		}
		for misses := 0; start < len(text) && t.inToken[text[start]]; start++ {
			if start > 0 && isAlnum(text[start-1]) || misses > maxMisses {
				continue
			}
			if one, live := t.tokenAt(text, start, &misses); one.end > 0 {
				start = one.end - 1
				if live {
					found = append(found, one)
				}
			}
		}
	}
	return found
}

// These keep a scan linear.
const (
	longestToken = 4096
	maxMisses    = 8 // prefixes without a body, in one unbroken run
)

// tokenAt returns the token at an offset, if any, and whether it may be a live one.
func (t *tokenTable) tokenAt(text string, start int, misses *int) (one secret, live bool) {
	for _, prefix := range t.byFirst[text[start]] {
		rest, ok := strings.CutPrefix(text[start:], prefix.text)
		if !ok {
			continue
		}
		body := prefix.body().FindString(rest[:min(len(rest), longestToken)])
		if body == "" {
			*misses++
			continue
		}
		one = secret{start, start + len(prefix.text) + len(body), prefix.kind, finding.High}
		if prefix.kind == jwtKind {
			one.severity = finding.Medium // most expire
			return one, !isPublicJWT(body)
		}
		if madeUp.within(strings.ToLower(body)) {
			one.severity = finding.Medium
		}
		mixed := anyByte(body, isUpper) || anyByte(body, isDigit) && !isWordy(body)
		return one, mixed && !isPlaceholder(body)
	}
	return secret{}, false
}

// publicClaims mark the textbook web token, and those meant for browsers.
var publicClaims = words{`"sub":"1234567890"`, `"role":"anon"`, `"iss":"supabase-demo"`}

func isPublicJWT(token string) bool {
	_, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	claims, err := base64.RawURLEncoding.DecodeString(payload)
	return err == nil && publicClaims.within(string(claims))
}

var privateKey = lazyPattern(`^(?: BLOCK)?-----(?:\s|\\[nr])*(?:(?:Proc-Type: 4,ENCRYPTED|DEK-Info: [\w,-]+|(?:Version|Comment): [^:\n]*)\s+)*([A-Za-z0-9+/]{32}(?:[A-Za-z0-9+/=\s]|\\[nr])*)`)

// privateKeysIn finds PEM and PGP blocks. A header without a key is no secret.
func privateKeysIn(text string) (found []secret) {
	const mark = "PRIVATE KEY"
	for at := 0; ; {
		i := strings.Index(text[at:], mark)
		if i < 0 {
			return found
		}
		at += i + len(mark)
		m := privateKey().FindStringSubmatchIndex(text[at:min(len(text), at+2*longestToken)])
		if m == nil {
			continue
		}
		// Only the start is tested: a real key has runs such as AAAA further on.
		if body := text[at+m[2] : at+m[3]]; entropy(body[:32]) > 2 && !fillerWords.within(strings.ToLower(body[:32])) {
			found = append(found, secret{at + m[2], at + m[2] + len(strings.TrimSpace(body)), "a private key", finding.High})
		}
		at += m[3]
	}
}
