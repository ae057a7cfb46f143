package netns

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// podInit is the helper of a Pod. It starts the processes of the containers, and reaps all that end.
type podInit struct {
	job
	// mu is held from a fork until the child is listed, and while children are reaped.
	mu sync.Mutex
	// roots has the file system of each container that runs, and built counts all that there have been.
	roots    map[string]string
	built    int
	children map[int]child
}

type child struct {
	root string
	exit chan int
}

// servePod returns when the host is gone.
func (j job) servePod(f *forwarder) error {
	p := &podInit{job: j, roots: map[string]string{}, children: map[int]child{}}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go func() {
		for range ended {
			p.reap()
		}
	}()
	if err := f.listen(f.socket("start"), p.run); err != nil {
		return err
	}
	lifeline, err := f.dial(f.socket("lifeline"))
	if err == nil {
		_, err = io.Copy(io.Discard, lifeline)
	}
	return err
}

func (p *podInit) reap() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WNOHANG, nil) // It fails only if there is no child.
		if pid <= 0 {
			return
		}
		c, isOurs := p.children[pid]
		delete(p.children, pid)
		if isOurs && status.Signaled() {
			c.exit <- signalled + int(status.Signal())
		} else if isOurs {
			c.exit <- status.ExitStatus()
		}
	}
}

// run serves the connection of one process.
func (p *podInit) run(host net.Conn) {
	var c Command
	var err error
	for i := range c.Stdio {
		if c.Stdio[i], err = receive(host); err != nil {
			return
		}
	}
	requests, answers := json.NewDecoder(host), json.NewEncoder(host)
	if requests.Decode(&c) != nil {
		return
	}
	pid, started, err := p.start(c)
	for _, file := range c.Stdio {
		file.Close()
	}
	if err != nil {
		p.end(c, started.root)
		_ = answers.Encode(err.Error())
		return
	}
	_ = answers.Encode("")
	go func() {
		var s syscall.Signal
		for requests.Decode(&s) == nil {
			p.signal(pid, s)
		}
	}()
	code := <-started.exit
	p.end(c, started.root)
	_ = answers.Encode(code)
}

func (p *podInit) signal(pid int, s syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, runs := p.children[pid]; runs {
		_ = unix.Kill(-pid, s)
	}
}

func (p *podInit) start(c Command) (pid int, _ child, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	started := child{root: p.roots[c.Container], exit: make(chan int, 1)}
	if c.Files != nil {
		p.built++
		started.root = p.root() + strconv.Itoa(p.built)
		p.roots[c.Container] = started.root
		if err := c.Files.build(started.root, p.job, c.Dir); err != nil {
			return 0, started, err
		}
	} else if started.root == "" {
		return 0, started, fmt.Errorf("container %s is not running", c.Container)
	}
	attr := &syscall.ProcAttr{Dir: filepath.Join("/", c.Dir), Env: c.Env, Sys: &syscall.SysProcAttr{Chroot: started.root, Setsid: true, Setctty: c.Terminal}}
	for _, file := range c.Stdio {
		// Go has made its pipes non-blocking, which most programs do not expect.
		if err := unix.SetNonblock(int(file.Fd()), false); err != nil {
			return 0, started, err
		}
		attr.Files = append(attr.Files, file.Fd())
	}
	// Capabilities belong to a thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := dropCapabilities(); err != nil {
		return 0, started, err
	}
	for _, path := range c.candidates() {
		if pid, err = syscall.ForkExec(path, c.Args, attr); !errors.Is(err, unix.ENOENT) {
			break
		}
	}
	if err != nil {
		return 0, started, fmt.Errorf("starting %s: %w", c.Program, err)
	}
	p.children[pid] = started
	return pid, started, nil
}

// candidates are the places of the program. One that an image would have at some path is looked for by its name too.
func (c Command) candidates() (paths []string) {
	if strings.Contains(c.Program, "/") {
		paths = append(paths, c.Program)
	}
	var search string
	for _, entry := range c.Env {
		if value, isPath := strings.CutPrefix(entry, "PATH="); isPath {
			search = value
		}
	}
	for dir := range strings.SplitSeq(search, ":") {
		paths = append(paths, filepath.Join(dir, filepath.Base(c.Program)))
	}
	return paths
}

// end removes a container once its main process has ended, with every process that is left in it.
func (p *podInit) end(c Command, root string) {
	if c.Files == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.roots, c.Container)
	killProcessesIn(root)
	_ = unix.Unmount(root, unix.MNT_DETACH) // The mount namespace takes along whatever stays.
}

// killProcessesIn goes by the root that each process has, as a daemon leaves its process group.
func killProcessesIn(root string) {
	wanted, err := os.Stat(root)
	if err != nil {
		return
	}
	links, _ := filepath.Glob("/proc/[0-9]*/root") // The pattern is well formed.
	for _, link := range links {
		if found, err := os.Stat(link); err != nil || !os.SameFile(found, wanted) {
			continue
		}
		// This /proc has the host's numbers, which mean nothing here. A descriptor of a process's folder serves as well.
		if dir, err := os.Open(filepath.Dir(link)); err == nil {
			_ = unix.PidfdSendSignal(int(dir.Fd()), unix.SIGKILL, nil, 0)
			dir.Close()
		}
	}
}
