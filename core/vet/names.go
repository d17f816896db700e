package vet

import (
	"path"
	"slices"
	"strings"
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// isScript reports whether a file is TypeScript or JavaScript.
func isScript(name string) bool {
	switch extension(name) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

// innerExtension returns ".test" for "a.test.ts".
func innerExtension(name string) string { return extension(strings.TrimSuffix(name, path.Ext(name))) }

// isSource reports whether a file that was found in a folder holds code.
func isSource(name string) bool {
	declarations := innerExtension(name) == ".d" && slices.Contains([]string{".ts", ".mts", ".cts"}, extension(name))
	return extension(name) == ".py" || isScript(name) && !declarations
}

func isTestFile(name string) bool {
	if isScript(name) {
		return innerExtension(name) == ".test" || innerExtension(name) == ".spec"
	}
	name = strings.ToLower(name)
	return name == "conftest.py" || strings.HasSuffix(name, "_test.py") || strings.HasPrefix(name, "test_") && extension(name) == ".py"
}

// isPrunedName reports whether all that lies under a name is left out.
func isPrunedName(name string) bool {
	switch name {
	case "build", "dist", "test", "tests", "__tests__", "example", "examples", "fixtures", "__snapshots__":
		return true
	}
	return isForeignName(name)
}

// isForeignName reports whether a pruned folder holds none of the project's own code.
func isForeignName(name string) bool {
	switch name {
	case "__pycache__", ".git", ".venv", "venv", "node_modules", ".mypy_cache", ".pytest_cache", ".tox", ".eggs", "site-packages":
		return true
	}
	return false
}
