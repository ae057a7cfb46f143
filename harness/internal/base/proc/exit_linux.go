package proc

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ExitAs ends this process as another has ended, with the same exit status or by the same signal.
func ExitAs(status syscall.WaitStatus) {
	if !status.Signaled() {
		// Not os.Exit: its hooks would write this process's coverage data and, under the race detector, wait for a second.
		syscall.Exit(status.ExitStatus())
	}
	runtime.LockOSThread()
	sig := status.Signal()
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) // would overwrite the other's core dump
	// The Go runtime would turn some signals into a stack dump and swallow others, so its handler is taken away first.
	var defaultAction [8]uint64 // a zero struct sigaction
	const maskBytes = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&defaultAction)), 0, maskBytes, 0, 0)
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), sig)
	syscall.Exit(128 + int(sig))
}
