package netns

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is the kernel's struct seccomp_notif. See seccomp_unotify(2).
type notification struct {
	id     uint64
	thread uint32
	_      [5]uint32 // flags, call number, architecture and instruction pointer
	args   [6]uint64
}

// verdict is the kernel's struct seccomp_notif_resp.
type verdict struct {
	id    uint64
	_     [3]uint32 // return value and error
	flags uint32
}

// watchConnects calls seen before each connect(2) of the processes that the calling thread starts from now on.
// A connection to an address with no route sends no packet, so the system call is the only place that shows it.
func watchConnects(seen func(netip.AddrPort)) error {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // The call's number is at offset 0.
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_CONNECT, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// SPEC_ALLOW spares the command a slowdown. TSYNC_ESRCH has no effect, except that Linux before 5.7 refuses it:
	// a kernel before 5.5 would take the filter, and then be unable to let a call continue.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	go func() {
		defer unix.Close(int(listener))
		for {
			var call notification
			_, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call)))
			if errno == unix.EINTR || errno == unix.ENOENT { // A signal has interrupted us, or the caller.
				continue
			}
			if errno != 0 {
				return
			}
			if to := call.destination(); to.IsValid() {
				seen(to)
			}
			proceed(listener, call.id)
		}
	}()
	return nil
}

// proceed lets a call go on unchanged. Any failure but an interruption means that the caller no longer waits.
func proceed(listener uintptr, id uint64) {
	answer := verdict{id: id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}

// destination reads the call's struct sockaddr from the caller's memory. It is not valid unless that is an IP address.
func (n notification) destination() netip.AddrPort {
	var raw [unix.SizeofSockaddrInet6]byte
	local := unix.Iovec{Base: &raw[0]}
	local.SetLen(len(raw))
	remote := unix.RemoteIovec{Base: uintptr(n.args[1]), Len: min(int(uint16(n.args[2])), len(raw))}
	if _, err := unix.ProcessVMReadv(int(n.thread), []unix.Iovec{local}, []unix.RemoteIovec{remote}, 0); err != nil {
		return netip.AddrPort{}
	}
	port := binary.BigEndian.Uint16(raw[2:])
	switch binary.NativeEndian.Uint16(raw[:]) {
	case unix.AF_INET:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	case unix.AF_INET6:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), port)
	}
	return netip.AddrPort{}
}
