package connect

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Client is a coding agent, and where it keeps its settings.
type Client struct {
	Name string
	Next string // what the user must do before a change takes effect

	events     []string
	hooks      string // the file, under the home folder or the project's
	userMCP    string
	projectMCP string
	// If homeVariable is set, it replaces the home folder, together with
	// homeFolder for the files that are in that.
	homeVariable, homeFolder string

	flatHooks     bool // an event lists commands, not groups of them, and the file has a version
	allowComments bool // in its JSON
}

var clients = []Client{
	{
		Name: "claude-code", Next: "restart Claude Code",
		events: []string{"PreToolUse", "PostToolUse", "PostToolUseFailure"},
		hooks:  ".claude/settings.json", userMCP: ".claude.json", projectMCP: ".mcp.json",
		homeVariable: "CLAUDE_CONFIG_DIR", homeFolder: ".claude/",
	},
	{
		Name: "codex", Next: "restart Codex and approve the hooks in /hooks; it skips them until then",
		events: []string{"PreToolUse", "PostToolUse"},
		hooks:  ".codex/hooks.json", userMCP: ".codex/config.toml", projectMCP: ".codex/config.toml",
		homeVariable: "CODEX_HOME", homeFolder: ".codex/",
	},
	{
		Name: "gemini", Next: "restart Gemini CLI, which warns once about a project's new hooks",
		events: []string{"BeforeTool", "AfterTool"},
		hooks:  ".gemini/settings.json", userMCP: ".gemini/settings.json", projectMCP: ".gemini/settings.json",
		homeVariable: "GEMINI_CLI_HOME", allowComments: true,
	},
	{
		Name: "cursor", Next: "restart Cursor; a project's hooks run only in a trusted workspace",
		events: []string{"preToolUse", "postToolUse", "postToolUseFailure"},
		hooks:  ".cursor/hooks.json", userMCP: ".cursor/mcp.json", projectMCP: ".cursor/mcp.json",
		flatHooks: true, allowComments: true,
	},
}

// Names returns the names that [Find] knows.
func Names() []string {
	names := []string{"claude"}
	for _, c := range clients {
		names = append(names, c.Name)
	}
	return names
}

// Find returns the client with that name.
func Find(name string) (Client, bool) {
	for _, c := range clients {
		if c.Name == name || c.Name == name+"-code" {
			return c, true
		}
	}
	return Client{}, false
}

// MovedHome returns the folder to which the environment moves the user's
// settings, or "" if it does not.
func (c Client) MovedHome() (string, error) {
	folder := os.Getenv(c.homeVariable)
	if folder != "" && !filepath.IsAbs(folder) {
		return "", fmt.Errorf("%s is %q, which is another folder wherever the client starts; set it to an absolute path, without ~", c.homeVariable, folder)
	}
	return folder, nil
}

// locate returns the path of one of the client's files.
func (s *Setup) locate(name string) string {
	if s.MovedHome == "" {
		return filepath.Join(s.Root, name)
	}
	return filepath.Join(s.MovedHome, strings.TrimPrefix(name, s.Client.homeFolder))
}
