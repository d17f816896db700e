package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

// machine describes what the figures depend on.
func machine() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func processor() string {
	var name []byte
	switch runtime.GOOS {
	case "darwin":
		name, _ = exec.Command("sysctl", "-n", "machdep.cpu.brand_string").Output()
	case "windows":
		name = []byte(os.Getenv("PROCESSOR_IDENTIFIER"))
	default:
		info, _ := os.ReadFile("/proc/cpuinfo")
		if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); m != nil {
			name = m[1]
		}
	}
	if len(name) == 0 {
		return "Unknown processor"
	}
	return strings.TrimSpace(string(name))
}
