// Package memory says how much memory a run may use, and whether a process was killed for the lack of it.
package memory

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/mem"
)

// Bytes is an amount of memory.
type Bytes uint64

// MiB is a mebibyte.
const MiB Bytes = 1 << 20

func (b Bytes) String() string { return humanize.IBytes(uint64(b)) }

// Limit is the memory that all processes of a run have together.
type Limit struct {
	Bytes Bytes
	// OfCgroup says that a cgroup sets it, as opposed to the machine.
	OfCgroup bool
}

func (l Limit) String() string {
	if l.OfCgroup {
		return "the cgroup's memory limit is " + l.Bytes.String()
	}
	return "the machine had " + l.Bytes.String() + " of memory available"
}

// Available is the lower of what the machine has available and the limit of this process's cgroup, ancestors included.
// It is read once, so that the run's own processes do not count against it.
var Available = sync.OnceValue(func() Limit {
	limit := Limit{Bytes: math.MaxInt64}
	machine, err := mem.VirtualMemory()
	if err == nil {
		limit.Bytes = Bytes(machine.Available)
	}
	// An error means that there is no cgroup, or that it has no limit.
	cgroup, err := memlimit.FromCgroup()
	if err == nil && Bytes(cgroup) < limit.Bytes {
		return Limit{Bytes: Bytes(cgroup), OfCgroup: true}
	}
	return limit
})
