package connect

// A Client is a coding agent, and where it keeps its settings.
type Client struct {
	Name string
	Next string // what the user must do before a change takes effect

	events        []string
	hooks         string // the file, under the home folder or the project's
	userMCP       string
	projectMCP    string
	flatHooks     bool // an event lists commands, not groups of them, and the file has a version
	allowComments bool // in its JSON
}

var clients = []Client{
	{
		Name: "claude-code", Next: "restart Claude Code",
		events: []string{"PreToolUse", "PostToolUse", "PostToolUseFailure"},
		hooks:  ".claude/settings.json", userMCP: ".claude.json", projectMCP: ".mcp.json",
	},
	{
		Name: "codex", Next: "restart Codex and approve the hooks in /hooks; it skips them until then",
		events: []string{"PreToolUse", "PostToolUse"},
		hooks:  ".codex/hooks.json", userMCP: ".codex/config.toml", projectMCP: ".codex/config.toml",
	},
	{
		Name: "gemini", Next: "restart Gemini CLI, which warns once about a project's new hooks",
		events: []string{"BeforeTool", "AfterTool"},
		hooks:  ".gemini/settings.json", userMCP: ".gemini/settings.json", projectMCP: ".gemini/settings.json",
		allowComments: true,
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
