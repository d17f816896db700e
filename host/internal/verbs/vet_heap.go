package verbs

import (
	"runtime"
	"runtime/debug"
)

// firstCollection is the GC percentage that puts the first collection off until the
// heap nears 192 MiB, which a usual scan never reaches.
const firstCollection = 4800

// readyHeap prepares for a scan of path. Nearly all that a scan allocates stays
// live, so collecting early only costs time.
func readyHeap(path string) {
	usual := debug.SetGCPercent(firstCollection)
	go func() { // while the files are listed
		if isFolder(path) { // for one file they cost more than they save
			preferHugePages()
		}
		// The next collection finds this unreachable, and so brings the usual pace back.
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}()
}
