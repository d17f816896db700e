package once

import (
	"os"
	"strconv"
	"strings"
)

// whereWeRun names this boot, and the namespaces that give process ids and start
// times their meaning. What cannot be read is "".
func whereWeRun() (boot, namespace string) {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	pids, _ := os.Readlink("/proc/self/ns/pid")
	clocks, _ := os.Readlink("/proc/self/ns/time")
	return strings.TrimSpace(string(id)), pids + clocks
}

// inspect looks for a process. started is "" if its start time cannot be read.
func inspect(pid int) (started string, _ Liveness) {
	found := signalZero(pid)
	// A /proc that was mounted for another namespace numbers processes differently.
	if self, _ := os.Readlink("/proc/self"); found != Alive || self != strconv.Itoa(os.Getpid()) {
		return "", found
	}
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(text)
	// These follow the name, which may itself hold spaces and brackets.
	const state, threads, startTime = 0, 17, 19
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTime {
		return "", found
	}
	if fields[state] == "Z" && fields[threads] == "1" { // it has ended, and nobody has reaped it
		found = Dead
	}
	return fields[startTime], found
}
