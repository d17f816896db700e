package check

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

// noise makes the body of a token, so that this file holds none whole.
func noise(size int) string {
	const alphabet = "q7Xm2Bv9Lc4Rz8Wn1Yd6Hk3Tg5Jp0"
	return strings.Repeat(alphabet, size/len(alphabet)+1)[:size]
}

func webToken(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + noise(43)
}

// wantSecret checks a source in which "§" stands for a value.
func wantSecret(t *testing.T, source, value, want string) {
	t.Helper()
	source = strings.ReplaceAll(source, "§", value)
	found := File(parse(t, "s.py", source), []byte(source))
	if got := summary(t, found, finding.SecretInCode); got != want {
		t.Errorf("%s: got %q, want %q", source, got, want)
	}
	for _, f := range found {
		if strings.Contains(f.Detail, value[:6]) || !strings.Contains(strings.Join(f.Hide, " "), value) {
			t.Errorf("%s: %+v does not hide the value", source, f)
		}
		if line := Redact(strings.Split(source, "\n")[f.Line-1]); strings.Contains(line, value) {
			t.Errorf("Redact left %s", line)
		}
	}
}

func TestTokenShapes(t *testing.T) {
	for _, token := range []string{
		"AKIA" + strings.ToUpper(noise(16)), "sk_live_" + noise(24), "sk-" + noise(20), "sk-proj-" + noise(40),
		"sk-ant-api03-" + noise(90), "ghp_" + noise(36), "github_pat_" + noise(60), "glpat-" + noise(20),
		"xoxb-" + "0000000000-0000000000-FAKE" + noise(20), "AIza" + noise(35), "npm_" + noise(36), "hf_" + noise(34),
		"SG." + noise(22) + "." + noise(43), "hooks.slack.com/services/" + "T01/B02/" + noise(24),
	} {
		wantSecret(t, `connect("§")`, token, "high:1")
		wantSecret(t, `x = f"use https://§ for {y}"`, token, "high:1")
		wantSecret(t, "x = 1\n# was §", token, "high:2")
		wantSecret(t, "'''Notes\\n\\n\n\n§\n'''", token, "high:3")
		wantSecret(t, `x = "glued§"`, token, "")
	}
}

func TestNamedSecrets(t *testing.T) {
	for _, source := range []string{
		`API_KEY = "§"`, `self.clientSecret = "§"`, `f(password="§")`, `h = {"X-Api-Key": "§"}`, `h["token"] = "§"`,
		`def f(auth_token="§"): pass`, `x = os.getenv("DB_PASSWORD", "§")`, `token = os.environ.get("X", default="§")`,
		`x = env.API_TOKEN or "§"`, `secret = a if a else "§"`, `h = {"Authorization": "Bearer §"}`, `ok = token == "§"`,
		`api_key = SecretStr("§")`, `# SERVICE_TOKEN=§`, `get("https://h.invalid/v1?api_key=§&q=1")`,
	} {
		wantSecret(t, source, noise(24), "medium:1")
	}
	wantSecret(t, `awsSecretAccessKey = "§"`, noise(40), "high:1")
	wantSecret(t, `JWT_SECRET = "§"`, "blue-walrus-midnight-2931", "medium:1")
	wantSecret(t, `password = "§"`, "Tr0ub4dor&3x", "medium:1")
	wantSecret(t, `f("§")`, webToken(`{"role":"service_role"}`), "medium:1")
	wantSecret(t, `f("§")`, "ghp_"+"abcdefgh"+noise(28), "medium:1")
	for _, name := range []string{"commit", "public_key", "cacheKey", "monkey", "next_page_token", "key_id"} {
		wantSecret(t, name+` = "§"`, noise(24), "")
	}
}

func TestWhatIsNoSecret(t *testing.T) {
	for _, value := range []string{
		"AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("x", 36), "ghp_" + strings.Repeat("0", 36), "sk_test_" + noise(24),
		"pk_live_" + noise(24), "your-api-key-goes-here-1", "<" + noise(20) + ">", "SERVICE_V2_ACCESS_TOKEN",
		"https://h.invalid/oauth2/token", "/run/secrets/api_key_2", "mcp.settings.v2.layout", "sk-learnisnotatokenatall",
		"Enter the 32 character key", webToken(`{"role":"anon"}`), "-----BEGIN RSA PRIVATE KEY-----",
		"postgres://user:password@db/x", "postgres://app:${DB_PASS}@db/x", "amqp://guest:guest@mq/", "redis://:%s@cache",
		"https://h.invalid:8080/a@b", "db://one:123,two:word@h", "Server=db;Password={0};", "mysql://root:mysecretpassword@db",
	} {
		wantSecret(t, `service_token = "§"`, value, "")
	}
}

func TestConnectionStrings(t *testing.T) {
	for source, want := range map[string]string{
		`f("postgresql://app:§@db.example.com:5432/x")`:   "high:1",
		`f(f"redis://:§@{host}")`:                         "high:1",
		`f("mysql://app:§@localhost/x")`:                  "medium:1",
		`f("Server=db;User Id=sa;Password=§;Encrypt=1")`:  "high:1",
		`f("host=db dbname=x password=§ sslmode=prefer")`: "high:1",
	} {
		wantSecret(t, source, noise(12), want)
	}
}

func TestPrivateKey(t *testing.T) {
	const begin, end = "-----BEGIN PRIVATE" + " KEY-----", "-----END PRIVATE KEY-----"
	wantSecret(t, "k = '''"+begin+"\n§\n§\n"+end+"'''", noise(64), "high:2")
	wantSecret(t, `k = "`+begin+`\n§\n`+end+`"`, noise(64), "high:1")
}

func TestRedactKeepsTheRest(t *testing.T) {
	for line, want := range map[string]string{
		`run(cmd, "some-long-argument-1")`:              `run(cmd, "some-long-argument-1")`,
		"const apiKey = env.K || `" + noise(20) + "`":   "const apiKey = env.K || `[hidden]`",
		`system("curl -u me:` + noise(12) + ` " + url)`: `system("curl -u me:[hidden] " + url)`,
		`u = "db://a:` + noise(12) + `@h/x"`:            `u = "db://a:[hidden]@h/x"`,
	} {
		if got := Redact(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
