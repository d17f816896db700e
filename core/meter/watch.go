package meter

import (
	"io/fs"
	"os"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// clockTick is longer than the step of the clock that stamps files.
const clockTick = 20 * time.Millisecond

// A watch reads the keys file again whenever it has changed.
type watch struct {
	roster  *roster
	file    fs.FileInfo // nil if roster must not be used again
	changed int64
}

func (w *watch) current(path string) (*roster, error) {
	info, statErr := os.Stat(path)
	changed := changeTime(path)
	if statErr == nil && w.file != nil && disk.Unchanged(w.file, info) && changed == w.changed {
		return w.roster, nil
	}
	// A file that was written this very tick can change again and keep its times.
	settled := statErr == nil && time.Since(info.ModTime()).Abs() > clockTick
	r, err := readRoster(path)
	*w = watch{}
	if err == nil && settled {
		*w = watch{r, info, changed}
	}
	return r, err
}
