package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const onePayload = `{"hook_event_name": "PreToolUse", "session_id": "s1", "tool_use_id": "u1",
"tool_name": "Bash", "tool_input": {"command": "go test ./..."}, "cwd": "/src"}`

func hookCases() []benchCase {
	return []benchCase{
		hookCase("hook, a payload of 160 bytes", onePayload, atMost(1.1)),
		hookCase("hook, a payload of 1 MB", strings.Replace(onePayload, "go test ./...", strings.Repeat(`go test ./...;\n`, 62_500), 1), withinSeconds(0.020)),
		connectCase("connect, 10 servers", 10, withinSeconds(0.010)), connectCase("connect, 100 servers", 100, withinSeconds(0.100)),
	}
}

func hookCase(work, payload string, want goal) benchCase {
	return benchCase{
		work: work, baseline: "log one row", unit: seconds, goal: want, pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, smallSize)
			hook := b.arcaeon(prints(`^$`), "hook", "--ledger", w.path)
			hook.stdin = b.temp("payload.json")
			b.keep(os.WriteFile(hook.stdin, []byte(payload), 0o600))
			return appending(w, b.time(hook)), appending(w, b.time(b.arcaeon(printsChain, "log", w.path, oneRow)))
		},
	}
}

// connectCase plans the change to settings with so many servers, and writes nothing.
func connectCase(work string, servers int, want goal) benchCase {
	return benchCase{
		work: work, baseline: "version --short", unit: seconds, goal: want, pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) {
			folder, entries := b.temp("claude"), make([]string, servers)
			for n := range entries {
				entries[n] = fmt.Sprintf(`"toy%d": {"command": "npx", "args": ["-y", "toy-server"]}`, n)
			}
			b.keep(os.MkdirAll(folder, 0o700))
			b.keep(os.WriteFile(filepath.Join(folder, ".claude.json"), []byte(`{"mcpServers": {`+strings.Join(entries, ",\n")+"}}"), 0o600))
			connect := b.arcaeon(prints(fmt.Sprintf(`"--server", "toy%d"`, servers-1)), "connect", "claude")
			connect.args = append([]string{"env", "CLAUDE_CONFIG_DIR=" + folder}, connect.args...)
			return b.time(connect), b.time(b.arcaeon(prints(`\d`), "version", "--short"))
		},
	}
}
