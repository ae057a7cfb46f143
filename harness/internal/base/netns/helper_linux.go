package netns

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// job is what the helper is to do. Without a Path it only tries the namespace.
type job struct {
	Path  string
	Dir   string
	Files int // open files to pass on, besides the standard three
	Out   []int

	// Container is nil for a command that shares the host's files.
	Container *Container
	WorkDir   string // inside the container
	Home      string // the user's, which the container must not see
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
	if j.Container != nil {
		if err := j.Container.enter(j.root(), j.Home); err != nil {
			return 0, err
		}
	}
	if j.Path == "" {
		return 0, nil
	}
	if err := j.listen(); err != nil {
		return 0, err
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

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

// listen makes the sockets that the host asks for, for the life of the process.
func (j job) listen() error {
	f, err := newForwarder(j.Dir)
	if err != nil {
		return err
	}
	for _, port := range j.Out {
		if err := f.giveListener(port); err != nil {
			return err
		}
	}
	if j.Container != nil {
		if err := f.reportReaches(j.Container.Hostname); err != nil {
			return err
		}
	}
	return f.answerDials()
}

func (j job) start() (*os.Process, error) {
	if err := os.Unsetenv(jobVariable); err != nil {
		return nil, err
	}
	// The command has no use for the capability that raised the interface.
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("dropping capabilities: %w", err)
	}
	files := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	for i := range j.Files {
		files = append(files, os.NewFile(uintptr(3+i), "inherited"))
	}
	attr := &os.ProcAttr{Files: files, Sys: &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL}}
	if j.Container != nil {
		attr.Dir, attr.Sys.Chroot = j.WorkDir, j.root()
		if err := os.MkdirAll(filepath.Join(j.root(), filepath.Join("/", j.WorkDir)), 0o755); err != nil {
			return nil, err
		}
	}
	return os.StartProcess(j.Path, os.Args, attr)
}
