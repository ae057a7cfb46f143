package clock

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// heapChunk is the unit in which Go's runtime maps its heap.
const heapChunk = 4 << 20

// region is a range of a process's addresses.
type region struct{ start, end uint64 }

func (r region) has(address uint64) bool { return r.start <= address && address < r.end }

// timers returns the time until each of the program's timers that is due within a range.
//
// The kernel shows only the first, which is some ticker's. The others are found as a conservative garbage collector finds pointers,
// so that no layout of the runtime's need be known: a timer has its monotonic time right after a pointer into the heap.
// Whatever else looks like that only costs a stop.
func (p *process) timers(from, to time.Duration) (left []time.Duration) {
	var real unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &real) // Every kernel has it.
	now := time.Duration(real.Nano()) + p.program.monotonic
	mapped, heap := p.regions()
	isIn := func(regions []region, address uint64) bool {
		return slices.ContainsFunc(regions, func(r region) bool { return r.has(address) })
	}
	chunk := make([]byte, 64*pageSize)
	local := []unix.Iovec{{Base: &chunk[0], Len: uint64(len(chunk))}}
	for _, r := range heap {
		var before uint64
		for at := r.start; at < r.end; at += uint64(len(chunk)) {
			n, _ := unix.ProcessVMReadv(p.pid, local, []unix.RemoteIovec{{Base: uintptr(at), Len: len(chunk)}}, 0) // It may have ended.
			for i := 0; i+8 <= n; i += 8 {
				word := binary.LittleEndian.Uint64(chunk[i:])
				d := time.Duration(word) - now
				// A round number is a duration.
				if d >= from && d <= to && !r.has(word) && word%1e6 != 0 && isIn(heap, before) && !isIn(mapped, word) {
					left = append(left, d)
				}
				before = word
			}
		}
	}
	return left
}

// regions lists all that the process has mapped, and the part of that which is Go's heap.
func (p *process) regions() (mapped, heap []region) {
	text, _ := os.ReadFile(p.path("maps")) // One that has ended has none.
	for line := range strings.Lines(string(text)) {
		var r region
		var access string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &r.start, &r.end, &access); err != nil {
			continue
		}
		// A slice may point just past its end.
		mapped = append(mapped, region{r.start, r.end + 1})
		if access == "rw-p" && r.start%heapChunk == 0 && r.end%heapChunk == 0 && !strings.Contains(line, "/") {
			heap = append(heap, r)
		}
	}
	return mapped, heap
}
