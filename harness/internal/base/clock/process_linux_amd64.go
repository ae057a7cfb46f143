package clock

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

var errUnsupported error

// process is one that the clock looks at. A step of a history takes several looks, so its files in /proc stay open.
type process struct {
	pid     int
	threads []thread
	// program is set once it has been given the clock. isForeign says that it is no Go program.
	program           *program
	isForeign, isLeaf bool
}

type thread struct {
	id int
	// files has the descriptors of those that have been read, by name.
	files map[string]int
}

func (p *process) path(elements ...string) string {
	return filepath.Join("/proc", strconv.Itoa(p.pid), filepath.Join(elements...))
}

// read returns the start of one of a thread's files, or nothing if it has ended.
func (p *process) read(t thread, name string) []byte {
	fd, isOpen := t.files[name]
	if !isOpen {
		var err error
		if fd, err = unix.Open(p.path("task", strconv.Itoa(t.id), name), unix.O_RDONLY|unix.O_CLOEXEC, 0); err != nil {
			return nil
		}
		t.files[name] = fd
	}
	text := make([]byte, 320)
	n, _ := unix.Pread(fd, text, 0)
	return text[:max(n, 0)]
}

// stat returns the fields that follow the command's name, which may itself hold parentheses.
func (p *process) stat(t thread) []byte {
	text := p.read(t, "stat")
	return bytes.TrimSpace(text[bytes.LastIndexByte(text, ')')+1:])
}

// threadCountField is the index of num_threads in what stat returns.
const threadCountField = 17

// allThreads lists them in the order of their creation.
func (p *process) allThreads() []thread {
	if len(p.threads) > 0 {
		fields := bytes.Fields(p.stat(p.threads[0]))
		if len(fields) > threadCountField && string(fields[threadCountField]) == strconv.Itoa(len(p.threads)) {
			return p.threads
		}
	}
	p.forgetThreads()
	dir, err := os.Open(p.path("task"))
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // What cannot be read has ended.
	for _, name := range names {
		id, _ := strconv.Atoi(name)
		p.threads = append(p.threads, thread{id, map[string]int{}})
	}
	return p.threads
}

func (p *process) forgetThreads() {
	for _, t := range p.threads {
		for _, fd := range t.files {
			_ = unix.Close(fd) // It was only read.
		}
	}
	p.threads = nil
}

func (p *process) close() {
	p.forgetThreads()
	if p.program != nil {
		_ = p.program.memory.Close() // Each write was complete when it returned.
	}
}

// isAwake reports whether a thread is running, or is waiting for a core or a disk.
func (p *process) isAwake() bool { return p.isAwakeBesides(func(int) bool { return false }) }

func (p *process) isAwakeBesides(isExempt func(index int) bool) bool {
	for i, t := range p.allThreads() {
		stat := p.stat(t)
		if len(stat) == 0 {
			p.forgetThreads() // Another may have taken its place.
			return true
		}
		if stat[0] != 'S' && stat[0] != 'Z' && !isExempt(i) {
			return true
		}
	}
	return false
}

func (p *process) hasEnded() bool {
	_, err := os.Readlink(p.path("exe"))
	return os.IsNotExist(err)
}

func (p *process) children() (pids []int) {
	for _, t := range p.allThreads() {
		for field := range bytes.FieldsSeq(p.read(t, "children")) {
			pid, _ := strconv.Atoi(string(field))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (p *process) isHarness() bool {
	theirs, _ := os.Readlink(p.path("exe")) // If either fails, the two differ.
	ours, _ := os.Executable()
	return theirs == ours
}

func (p *process) hasSocket() bool {
	files, _ := filepath.Glob(p.path("fd", "*")) // The pattern is well formed.
	return slices.ContainsFunc(files, func(file string) bool {
		target, _ := os.Readlink(file)
		return strings.HasPrefix(target, "socket:")
	})
}

// processorTime is exact to the nanosecond while all of its threads sleep.
func (p *process) processorTime() time.Duration {
	const schedulerTime = 2 // See clock_getcpuclockid(3), and MAKE_PROCESS_CPUCLOCK in the kernel.
	var t unix.Timespec
	_ = unix.ClockGettime(int32(^p.pid<<3|schedulerTime), &t) // One that has ended uses none.
	return time.Duration(t.Nano())
}

// poller finds the thread in which Go's runtime sleeps until its next timer, and the timeout with which it went to sleep.
func (p *process) poller() (_ thread, timeout time.Duration, found bool) {
	for _, t := range p.threads {
		var call, a, b, c, milliseconds uint64
		text := p.read(t, "syscall")
		if !bytes.HasPrefix(text, []byte(strconv.Itoa(unix.SYS_EPOLL_PWAIT)+" ")) {
			continue
		}
		if _, err := fmt.Sscan(string(text), &call, &a, &b, &c, &milliseconds); err != nil || int32(milliseconds) < 0 {
			return t, never, true
		}
		return t, time.Duration(int32(milliseconds)+1) * time.Millisecond, true
	}
	return thread{}, 0, false
}

// nextTimer is at least the time until the first of its timers.
func (p *process) nextTimer() time.Duration {
	_, timeout, _ := p.poller()
	return timeout
}

// wake makes the runtime look at its timers again. It takes SIGURG for a request to preempt, which is harmless at any time.
func (p *process) wake() {
	threads := p.threads
	if poller, _, found := p.poller(); found {
		threads = []thread{poller}
	}
	for _, t := range threads {
		_ = unix.Tgkill(p.pid, t.id, unix.SIGURG) // It fails only if the thread has ended.
	}
}

// harness is this process, where the taps and the fakes of all control planes run.
var harness = struct {
	sync.Mutex
	process
}{process: process{pid: os.Getpid()}}

// isHarnessIdle reports whether no goroutine but the caller's has anything to do.
func isHarnessIdle() bool {
	harness.Lock()
	defer harness.Unlock()
	if hasUnreadEvents() {
		time.Sleep(firstPause) // The runtime collects them when a goroutine blocks.
		return false
	}
	counts := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}, {Name: "/sched/goroutines/running:goroutines"}}
	metrics.Read(counts)
	if counts[0].Value.Uint64() > 0 || counts[1].Value.Uint64() > 1 {
		return false
	}
	// Those counts leave out a goroutine that has lost its core in a system call. The runtime's monitor, which is
	// the first thread that it starts, is awake whenever the caller is.
	const monitor = 1
	caller := unix.Gettid()
	return !harness.isAwakeBesides(func(i int) bool { return i == monitor || harness.threads[i].id == caller })
}

// hasUnreadEvents reports whether data has arrived that the runtime has not noticed. While its threads doze, none may be listening.
func hasUnreadEvents() bool {
	ready, err := unix.Poll(slices.Clone(pollers()), 0)
	return ready > 0 || err != nil
}

// pollers has the descriptor of the runtime's epoll instance, which the first pipe or timer has brought about.
var pollers = sync.OnceValue(func() (found []unix.PollFd) {
	files, _ := filepath.Glob("/proc/self/fd/*") // The pattern is well formed.
	for _, file := range files {
		if target, _ := os.Readlink(file); target == "anon_inode:[eventpoll]" {
			fd, _ := strconv.Atoi(filepath.Base(file))
			found = append(found, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
		}
	}
	return found
})

// doze sleeps in the kernel. The end of time.Sleep would wake another of the runtime's threads, and the harness would never look idle.
func doze(d time.Duration) {
	_ = unix.Nanosleep(new(unix.NsecToTimespec(d.Nanoseconds())), nil) // To be woken early does no harm.
}
