//go:build !unix && !windows

package once

func whereWeRun() (boot, namespace string) { return "", "" }

func inspect(int) (started string, _ Liveness) { return "", Unknown }
