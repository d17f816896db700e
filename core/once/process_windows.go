package once

import (
	"errors"
	"strconv"

	"golang.org/x/sys/windows"
)

// A start time here is a date, and so tells boots apart by itself.
func whereWeRun() (boot, namespace string) { return "", "" }

// inspect looks for a process. started is "" if its start time cannot be read.
func inspect(pid int) (started string, _ Liveness) {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	switch {
	case errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return "", Alive
	case errors.Is(err, windows.ERROR_INVALID_PARAMETER):
		return "", Dead
	case err != nil:
		return "", Unknown
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // it was only read
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) == nil {
		started = strconv.FormatInt(created.Nanoseconds(), 10)
	}
	var code uint32
	switch {
	case windows.GetExitCodeProcess(handle, &code) != nil:
		return started, Unknown
	case code == stillActive:
		return started, Alive
	}
	return started, Dead
}
