//go:build !unix && !windows

package baseline

import (
	"errors"
	"os"
)

func startShell(string, []string, *os.File) (*shell, error) { return nil, errors.ErrUnsupported }
