package redact

import (
	"strings"
	"testing"
)

func TestCommand(t *testing.T) {
	// Words are separated by "|", and "#" stands for the marker.
	for given, want := range map[string]string{
		"--password|swordfish|next":                 "--password|#|next",
		"--api-key|x1|--key|x|-token|x":             "--api-key|#|--key|#|-token|#",
		"--auth|hunter2|--auth-token|oauth2":        "--auth|#|--auth-token|#",
		"OPENAI_KEY=x1|--clientSecret=a=b":          "OPENAI_KEY=#|--clientSecret=#",
		"X=ghp_abc|AKIAABCDEFGHIJKLMNOP":            "X=#|#",
		"sk-abcdefghijklmnopq1|eyJhbGciOiJIUzI1.x":  "#|#",
		"-H|authorization:Bearer x|Cookie: a=b":     "-H|authorization: #|Cookie: #",
		"--header=Authorization: Bearer x":          "--header=Authorization: #",
		"https://TOKEN@host/a":                      "https://#@host/a",
		"--db=postgres://u:p@ss@h/d|redis://:a/b@h": "--db=postgres://#:#@h/d|redis://#:#@h",
		"http://h/?a=1&Access-Token=x&sig=y&auth=z": "http://h/?a=1&Access-Token=#&sig=#&auth=#",
		"http://u:p@h/?x=ghp_abc":                   "http://#:#@h/?x=#",
		`{"env": {"apiKey": "x", "n": 1.0}}`:        `{"env":{"apiKey":"#","n":1.0}}`,
		`--config=["--token", "x", "y"]`:            `--config=["--token","#","y"]`,
		`sh|-c|srv  --token "x 1" --port 80`:        `sh|-c|srv  --token # --port 80`,
		`cd a && TOKEN=x srv -H 'X-API-Key: y' z`:   `cd a && TOKEN=# srv -H 'X-API-Key: #' z`,
		`srv '{"password": "x"}'`:                   `srv '{"password":"#"}'`,
		`bash -c "srv --secret \"x\""`:              `bash -c 'srv --secret #'`,
		"PGPASSWORD=x|X-Goog-Api-Key:x|A=1,TOKEN=x": "PGPASSWORD=#|X-Goog-Api-Key:#|A=1,TOKEN=#",
		"(TOKEN=x srv)|{'token':'x'}|u:x@tcp(h)/d":  "(TOKEN=# srv)|{token:#}|#:#@tcp(h)/d",
		"srv --token \\\n x y":                      "srv --token \\\n # y",
		"http://auth:80/s/ghp_abc/mcp":              "http://auth:80/s/#/mcp",
		`curl -H Authorization: Bearer x`:           `curl -H Authorization: # #`,
	} {
		words := strings.Split(given, "|")
		safe, changed := Command(words)
		differ := 0
		for i := range safe {
			if safe[i] != words[i] {
				differ++
			}
		}
		if got := strings.ReplaceAll(strings.Join(safe, "|"), Marker, "#"); got != want || changed != differ {
			t.Errorf("%s\n got %s (%d changed)\nwant %s", given, got, changed, want)
		}
	}
}

func TestWhatIsNoSecretStays(t *testing.T) {
	words := strings.Split(`npx|-y|@scope/server@1.0|--auth|oauth2|--auth=none|--no-auth|x1|--token-file|t.txt|--token|--verbose|`+
		`TOKEN=|--keyboard|x1|--max-tokens|100|sk-learn|http://h:80/a@b?q=1|it's fine|{"a": [1, "b c"]}|C:\Program Files\x||"`, "|")
	if safe, changed := Command(words); changed != 0 {
		t.Errorf("changed %d: %q", changed, safe)
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`sh -c "a 'b`, `{"a":["\ud800"]}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		if safe, _ := Command([]string{a, b, "--token", "s3cr3t"}); safe[3] != Marker {
			t.Errorf("got %q", safe)
		}
	})
}
