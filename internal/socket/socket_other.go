//go:build !linux

package socket

// stopListening does nothing, as only Linux can shut a listening socket down.
func stopListening(uintptr) {}
