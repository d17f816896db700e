package once

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// Liveness is what is known of a key's holder.
type Liveness uint8

// The answers. Only Dead and Unheld let a key be tried again.
const (
	Unknown Liveness = iota
	Alive
	Dead
	Unheld
)

// A lease names the process that holds a key. The Python release gives only the
// first three fields, and not every system has the others.
type lease struct {
	pid         int64
	host, taken string
	// boot and namespace say where pid has its meaning, and started tells the
	// holder from a later process with its number.
	boot, namespace, started string
}

func (l lease) named() bool { return l.pid != 0 && l.host != "" }

func ourLease() lease {
	host, _ := os.Hostname() // without it, the holder is never shown to be dead
	l := lease{pid: int64(os.Getpid()), host: host, taken: time.Now().UTC().Format(ledger.TimeLayout)}
	l.boot, l.namespace = whereWeRun()
	l.started, _ = inspect(os.Getpid())
	return l
}

// liveness looks for e's holder and the command that it started.
func (g Guard) liveness(e entry) (_ Liveness, why string) {
	here := ourLease()
	switch {
	case !e.named():
		return Unknown, "the index does not name its holder"
	case markerLocked(g.markerPath(e.key)):
		return Alive, fmt.Sprintf("the command of process %d, or something that it started, is running", e.pid)
	case e.host != here.host:
		return Unknown, fmt.Sprintf("it is held by process %d on the host %q", e.pid, e.host)
	case e.boot != "" && here.boot != "" && e.boot != here.boot:
		return Dead, "the machine has restarted"
	case e.namespace != "" && e.namespace != here.namespace:
		return Unknown, fmt.Sprintf("it is held by process %d in another container or namespace", e.pid)
	}
	if holder, why := process(e.pid, e.started); holder != Dead {
		return holder, "its holder, " + why
	}
	return g.commandLiveness(e.key)
}

// process looks for the process with this id and, unless it is "", start time.
func process(pid int64, started string) (_ Liveness, why string) {
	found := Unknown
	if pid > 0 && pid <= math.MaxInt32 {
		var now string
		if now, found = inspect(int(pid)); now != "" && started != "" && now != started {
			found = Dead
		}
	}
	words := map[Liveness]string{Unknown: "cannot be looked at", Alive: "is running", Dead: "has ended"}
	return found, fmt.Sprintf("process %d, %s", pid, words[found])
}
