package family

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A family is a job object, which Windows ends when our handle closes.
type family struct {
	job    windows.Handle
	server *os.Process
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); cmd.Err == nil && (extension == ".cmd" || extension == ".bat") {
		line, err := batchCommandLine(cmd.Path, cmd.Args[1:])
		if err != nil {
			return nil, err
		}
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return nil, err
		}
		cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &syscall.SysProcAttr{CmdLine: line}
	}

	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		f.release()
		return nil, err
	}
	f.server = cmd.Process
	// If this fails, kill still ends the server itself.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return f, nil
}

// Windows has no way to ask; the server's input is closed by now.
func (f *family) terminate() {}

func (f *family) kill() { _ = cmp.Or(windows.TerminateJobObject(f.job, 1), f.server.Kill()) }

func (f *family) release() { _ = windows.CloseHandle(f.job) }
