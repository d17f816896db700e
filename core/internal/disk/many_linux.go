package disk

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// canSyncVolume reports whether one syncVolume is as good as a sync of each file
// in folder. FUSE and network file systems need not pass it on, and before Linux
// 5.8 it hid failed writes.
func canSyncVolume(folder *os.File) bool {
	var (
		system       unix.Utsname
		volume       unix.Statfs_t
		major, minor int
	)
	if unix.Uname(&system) != nil || unix.Fstatfs(int(folder.Fd()), &volume) != nil {
		return false
	}
	_, _ = fmt.Sscanf(unix.ByteSliceToString(system.Release[:]), "%d.%d", &major, &minor) // or it counts as old
	switch uint32(volume.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC:
		return major > 5 || major == 5 && minor >= 8
	}
	return false
}

// syncVolume syncs folder's file system. It reports any write that has failed
// there since folder was opened.
func syncVolume(folder *os.File) error {
	return os.NewSyscallError("syncfs", unix.Syncfs(int(folder.Fd())))
}
