// Package version names the checker, for programs that speak of it without running it.
package version

// Tool is the tool_version that vet's grades, badges and probes state.
const Tool = "0.0.17"
