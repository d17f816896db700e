//go:build !unix

package disk

import "io/fs"

// Elsewhere a lock file inherits its access from the folder, as the file does.
func shareLock(string, fs.FileInfo) {}
