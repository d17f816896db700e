//go:build unix && !linux && !darwin

package once

func whereWeRun() (boot, namespace string) { return "", "" }

func inspect(pid int) (started string, _ Liveness) { return "", signalZero(pid) }
