package verbs

import (
	"runtime"
	"runtime/debug"
)

// firstCollection is the GC percentage that puts the first collection off until the
// heap nears 192 MiB, which a usual scan never reaches.
const firstCollection = 4800

// readyHeap prepares for a scan. Nearly all that a scan allocates stays live, so
// collecting early only costs time. Huge pages would speed up scans that follow
// one another, but slow down a single one.
func readyHeap() {
	usual := debug.SetGCPercent(firstCollection)
	// The next collection finds this unreachable, and so brings the usual pace back.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
