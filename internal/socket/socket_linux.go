package socket

import "syscall"

// stopListening acts on the socket itself, and so on every copy of its descriptor.
func stopListening(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_RDWR) }
