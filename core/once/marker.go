package once

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A marker is a file that stands for a key's command, which may outlive the holder.
// It has the command's process id and start time. On Unix the command also inherits
// a lock on it, which lasts as long as any process that the command starts.
// It needs no sync: nothing that it stands for survives a power cut.

func (g Guard) markerPath(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s.%x.run", g.Ledger, sum[:12])
}

// dropMarker removes a marker. One that stays can only make a reclaim more careful.
func (g Guard) dropMarker(key string) { _ = os.Remove(g.markerPath(key)) }

// startMarked starts cmd, with a marker that is there before it is.
func (g Guard) startMarked(key string, cmd *exec.Cmd) error {
	file, err := os.OpenFile(g.markerPath(key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := startLocked(cmd, file); err != nil {
		return err
	}
	started, _ := inspect(cmd.Process.Pid)
	if _, err := fmt.Fprintf(file, "%d %s\n", cmd.Process.Pid, started); err != nil {
		g.warn("the command's process id was not recorded: " + err.Error())
	}
	return nil
}

// commandLiveness looks for the command of a holder that is dead.
func (g Guard) commandLiveness(key string) (_ Liveness, why string) {
	text, err := os.ReadFile(g.markerPath(key))
	if errors.Is(err, fs.ErrNotExist) {
		return Dead, "its holder has ended"
	} else if err != nil {
		return Unknown, err.Error()
	}
	line, whole := strings.CutSuffix(string(text), "\n")
	number, started, _ := strings.Cut(line, " ")
	pid, err := strconv.ParseInt(number, 10, 64)
	if !whole || err != nil {
		return Unknown, "its holder ended just as it started the command, which may be running"
	}
	command, why := process(pid, started)
	return command, "its command, " + why
}
