package clock

import (
	"bytes"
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

// timers returns the time until each of the program's timers that is due within a range.
//
// The kernel shows only the first, which is some ticker's. The others are found as a conservative garbage collector finds pointers,
// so that no symbol is needed. Since Go 1.23, the runtime lists each timer as a pointer and a monotonic time, which the timer itself repeats.
// The timers of an older program are not found, and so fire late.
func (p *process) timers(from, to time.Duration) (left []time.Duration) {
	var real unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &real) // Every kernel has it.
	now := time.Duration(real.Nano()) + p.program.monotonic
	heap := p.heap()
	chunk := make([]byte, 64*pageSize)
	local := []unix.Iovec{{Base: &chunk[0], Len: uint64(len(chunk))}}
	for _, r := range heap {
		var before uint64
		for at := r.start; at < r.end; at += uint64(len(chunk)) {
			n, _ := unix.ProcessVMReadv(p.pid, local, []unix.RemoteIovec{{Base: uintptr(at), Len: len(chunk)}}, 0) // It may have ended.
			for i := 0; i+8 <= n; i += 8 {
				word := binary.LittleEndian.Uint64(chunk[i:])
				d := time.Duration(word) - now
				if d >= from && d <= to && !isIn(heap, word) && isIn(heap, before) && p.program.isTimer(before, word) {
					left = append(left, d)
				}
				before = word
			}
		}
	}
	return left
}

// isTimer reports whether the first words of an object have a time.
func (p *program) isTimer(address, when uint64) bool {
	object := make([]byte, 48)
	_, _ = p.memory.ReadAt(object, int64(address)) // What cannot be read has no time.
	return bytes.Contains(object, binary.LittleEndian.AppendUint64(nil, when))
}

func isIn(regions []region, address uint64) bool {
	return slices.ContainsFunc(regions, func(r region) bool { return r.start <= address && address <= r.end })
}

// heap lists the regions that look like those of Go's heap.
func (p *process) heap() (heap []region) {
	text, _ := os.ReadFile(p.path("maps")) // One that has ended has none.
	for line := range strings.Lines(string(text)) {
		var r region
		_, err := fmt.Sscanf(line, "%x-%x rw-p", &r.start, &r.end)
		if err == nil && r.start%heapChunk == 0 && r.end%heapChunk == 0 && !strings.Contains(line, "/") {
			heap = append(heap, r)
		}
	}
	return heap
}
