//go:build linux || darwin || windows || freebsd

package sqlite

import _ "modernc.org/sqlite" // SQLite translated to Go, so no cgo

const supported = true
