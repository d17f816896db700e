package main

import "os"

const onePayload = `{"hook_event_name": "PreToolUse", "session_id": "s1", "tool_use_id": "u1",
"tool_name": "Bash", "tool_input": {"command": "go test ./..."}, "cwd": "/src"}`

func hookCases() []benchCase {
	return []benchCase{{
		work: "hook, one payload", baseline: "log one row", unit: seconds, goal: atMost(1.1), pace: brief,
		setUp: func(b *bench) (ours, baseline sampler) {
			w := b.ledger(calls, smallSize)
			hook := b.arcaeon(prints(`^$`), "hook", "--ledger", w.path)
			hook.stdin = b.temp("payload.json")
			b.keep(os.WriteFile(hook.stdin, []byte(onePayload), 0o600))
			return appending(w, b.time(hook)), appending(w, b.time(b.arcaeon(printsChain, "log", w.path, oneRow)))
		},
	}}
}
