//go:build !unix || aix || solaris

package disk

import "io/fs"

// A Held holds nothing here: Windows cannot rename a file that is open.
type Held struct{}

// Hold does nothing.
func (*Held) Hold(string, fs.FileInfo) {}

// Append is never done, so the caller uses [Lock].
func (*Held) Append(string, fs.FileInfo, bool, func() []byte) (done bool, now fs.FileInfo, err error) {
	return false, nil, nil
}

// Sync does nothing.
func (*Held) Sync() error { return nil }

// Close does nothing.
func (*Held) Close() error { return nil }
