package sdk

import (
	"embed"
	"io/fs"
)

//go:embed go.mod go.sum LICENSE *.go hostside internal sdktest
var source embed.FS

// Source returns the files of this module. The module is not published, so
// "arcaeon plugin new" gives each new plugin a copy.
func Source() fs.FS { return source }
