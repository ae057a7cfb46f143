// Package proc runs child processes that cannot outlive the harness.
//
// Each child leads its own process group and is registered with a watchdog, a small shell process that waits
// for a pipe from the harness to close. However the harness ends, SIGKILL included, the watchdog kills the
// groups and removes the scratch directory. On Linux it also finds descendants that left their group,
// by a variable that they inherit. A subject, which may clear that variable, gets a supervisor as well.
//
// Ports are drawn from below the kernel's own range, and locked across processes by the UDP port of the same number.
package proc
