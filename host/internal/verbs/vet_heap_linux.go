package verbs

import (
	"runtime"
	"syscall"
)

// hugeHeap is how much of the heap gets huge pages. Only what is used takes memory.
const hugeHeap = 128 << 20

// preferHugePages asks for huge pages under what is allocated next. A scan fills
// its memory once, and spends a fifth of its time in page faults otherwise. The
// runtime has no such setting, so a block is advised, and then freed for reuse.
func preferHugePages() {
	if syscall.Madvise(make([]byte, hugeHeap), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
