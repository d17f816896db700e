//go:build !linux

package verbs

// preferHugePages has nothing to ask for on this system.
func preferHugePages() {}
