package netns

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// job is what the helper is to do. Without a Path it serves a Pod, or else only tries the namespace.
type job struct {
	Path  string
	IsPod bool
	Dir   string
	Files int // open files to pass on, besides the standard three
	Out   []netip.AddrPort
	// Addresses are those of the link, if there is one.
	Addresses []netip.Addr

	// Hostname and Root are not set for a command that shares the host's files.
	Hostname string
	Root     *Files
	WorkDir  string // inside the container
	Home     string // the user's, which the container must not see
}

func (j job) root() string { return filepath.Join(j.Dir, "root") }

// jobVariable marks the helper, and holds its job.
const jobVariable = "RECONFORM_NETNS_JOB"

// The role is entered here rather than in package role, so that each restart of an operator is spared most other packages' init.
// The parent-death signal and the dropping of capabilities both rely on one thread, and init is locked to the main one.
func init() {
	encoded, isHelper := os.LookupEnv(jobVariable)
	if !isHelper {
		return
	}
	status, err := help(encoded)
	if err != nil {
		fmt.Fprintln(os.Stderr, "private network:", err)
		os.Exit(127)
	}
	proc.ExitAs(status)
}

func help(encoded string) (syscall.WaitStatus, error) {
	// Caught rather than ignored, since an ignored signal is inherited.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT)

	var j job
	if err := json.Unmarshal([]byte(encoded), &j); err != nil {
		return 0, fmt.Errorf("%s: %w", jobVariable, err)
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("bringing up the loopback interface: %w", err)
	}
	if err := j.separate(); err != nil || j.Path == "" && !j.IsPod {
		return 0, err
	}
	f, err := j.listen()
	if err != nil {
		return 0, err
	}
	if j.IsPod {
		return 0, j.servePod(f)
	}
	process, err := j.start()
	if err != nil {
		return 0, err
	}
	select {
	case early := <-signals: // The group was signalled before the command had joined it.
		_ = process.Signal(early)
	default:
	}
	state, err := process.Wait()
	if err != nil {
		return 0, err
	}
	return state.Sys().(syscall.WaitStatus), nil
}

// separate sets up the mount and UTS namespaces, if the helper has them.
func (j job) separate() error {
	if j.Root == nil && !j.IsPod {
		return nil
	}
	if err := unix.Sethostname([]byte(j.Hostname)); err != nil {
		return fmt.Errorf("setting the host name: %w", err)
	}
	// Container runtimes let anyone bind a low port. Where this fails, only such ports are lost.
	_ = os.WriteFile("/proc/sys/net/ipv4/ip_unprivileged_port_start", []byte("0"), 0)
	// Without this, the mounts of a container would show on the host too.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	if j.IsPod {
		return nil
	}
	return j.Root.build(j.root(), j, j.WorkDir)
}

// listen makes the link and the sockets that the host asks for, for the life of the process.
func (j job) listen() (*forwarder, error) {
	f, err := newForwarder(j.Dir)
	if err != nil {
		return nil, err
	}
	if j.Addresses != nil {
		err = f.giveLink(j.Addresses)
	} else if j.Root != nil {
		err = f.reportReaches(j.Hostname)
	}
	if err != nil {
		return nil, err
	}
	for _, at := range j.Out {
		if err := f.giveListener(at); err != nil {
			return nil, err
		}
	}
	return f, f.answerSocketRequests()
}

// dropCapabilities keeps those that have set up the namespaces from the processes that the calling thread starts.
func dropCapabilities() error {
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return nil
}

func (j job) start() (*os.Process, error) {
	if err := os.Unsetenv(jobVariable); err != nil {
		return nil, err
	}
	if err := dropCapabilities(); err != nil {
		return nil, err
	}
	files := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	for i := range j.Files {
		files = append(files, os.NewFile(uintptr(3+i), "inherited"))
	}
	attr := &os.ProcAttr{Files: files, Sys: &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL}}
	if j.Root != nil {
		attr.Dir, attr.Sys.Chroot = j.WorkDir, j.root()
	}
	return os.StartProcess(j.Path, os.Args, attr)
}
