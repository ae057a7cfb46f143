package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// daemonize leaves a process with no parent, no environment and a session of its own, which prints its ID.
const daemonize = `(setsid env -i /bin/sh -c 'echo $$; exec /bin/sleep 600 >&- 2>&-' &); `

// startDaemon starts a command that has daemonize in it, and returns the daemon's ID.
func startDaemon(t *testing.T, cmd *exec.Cmd) (*Process, string) {
	t.Helper()
	w, err := NewWorkspace()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	printed := make(chan string, 1)
	p, err := w.StartTree(cmd, &Log{OnLine: func(line string) { printed <- line }})
	if err != nil {
		t.Fatal(err)
	}
	return p, <-printed
}

// watch returns a function that fails the test unless the process ends within the given time.
func watch(t *testing.T, id string) (expectEnd func(within time.Duration)) {
	t.Helper()
	pid, err := strconv.Atoi(id)
	if err != nil {
		t.Fatal(err)
	}
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0), unix.Close(fd)) })
	return func(within time.Duration) {
		ready, err := 0, error(unix.EINTR)
		for errors.Is(err, unix.EINTR) {
			ready, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(within.Milliseconds()))
		}
		if ready != 1 {
			t.Errorf("the daemon is still running (%v)", err)
		}
	}
}

func TestADaemonEndsWithItsTree(t *testing.T) {
	for want, end := range map[string]func(*Process){
		"exit status 3":      func(p *Process) { p.signal(syscall.SIGUSR1) },
		"signal: terminated": func(p *Process) { p.Stop(time.Minute) },
		"signal: killed":     func(p *Process) { p.Kill() },
	} {
		t.Run(want, func(t *testing.T) {
			p, daemon := startDaemon(t, exec.Command("sh", "-c", "trap 'exit 3' USR1; sleep 600 & "+daemonize+"wait"))
			expectEnd := watch(t, daemon)
			end(p)
			if got := p.State().String(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			expectEnd(0)
		})
	}
}

func TestADaemonEndsWhenTheHarnessIsKilled(t *testing.T) {
	const asHarness = "PROC_TEST_HARNESS"
	if os.Getenv(asHarness) != "" {
		p, daemon := startDaemon(t, exec.Command("sh", "-c", daemonize+"exec sleep 600"))
		fmt.Println(daemon)
		<-p.Done()
		return
	}
	harness := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	harness.Env = append(os.Environ(), asHarness+"=1")
	output, err := harness.StdoutPipe()
	if err := errors.Join(err, harness.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(output)
	lines.Scan()
	expectEnd := watch(t, lines.Text())
	_ = errors.Join(harness.Process.Kill(), harness.Wait())
	expectEnd(20 * time.Second)
}

func TestATreeWhoseProgramIsMissingDoesNotStart(t *testing.T) {
	w, _ := start(t, "echo up")
	if _, err := w.StartTree(exec.Command("/no/such/program"), &Log{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
