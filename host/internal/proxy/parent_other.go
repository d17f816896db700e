//go:build unix && !linux

package proxy

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
