//go:build !unix

package relay

import "os"

var relayed = []os.Signal{os.Interrupt}

// A console sends Ctrl-C to every process that is attached to it.
func fromKeyboard(os.Signal) bool { return true }
