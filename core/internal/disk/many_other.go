//go:build !linux

package disk

import (
	"errors"
	"os"
)

func canSyncVolume(*os.File) bool { return false }

func syncVolume(*os.File) error { return errors.ErrUnsupported }
