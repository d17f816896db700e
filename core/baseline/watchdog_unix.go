//go:build unix

package baseline

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// watchdogScript keeps a list of process groups, and kills them when its input ends.
const watchdogScript = `trap '' HUP INT TERM; groups=' '
while read -r change group; do
	if [ "$change" = + ]; then groups="$groups$group "; else groups="${groups%% $group *} ${groups#* $group }"; fi
done
for group in $groups; do kill -s KILL -- "-$group"; done`

// watchdog returns the input of a shell that ends the probes under way if this
// process is killed outright. One serves all probes, until this process ends.
var watchdog = sync.OnceValue(func() io.Writer {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "arcaeon-watchdog")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard // probes still end on a time-out or a signal that can be caught
	}
	go func() { _ = cmd.Wait() }()
	return lifeline
})

// watch has the watchdog look after a process group, until forget is called.
func watch(lifeline io.Writer, group int) (forget func()) {
	fmt.Fprintln(lifeline, "+", group)
	return func() { fmt.Fprintln(lifeline, "-", group) }
}
