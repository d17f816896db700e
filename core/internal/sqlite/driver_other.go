//go:build !(linux || darwin || windows || freebsd)

package sqlite

const supported = false
