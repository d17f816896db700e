//go:build !unix

package connect

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where a new file takes its access from its folder.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
