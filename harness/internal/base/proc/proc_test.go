package proc

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestLogKeepsTheLastLines(t *testing.T) {
	var log Log
	for i := range maxLines + 5 {
		fmt.Fprintf(&log, "line %d\r\n", i)
	}
	fmt.Fprint(&log, "split ")
	fmt.Fprint(&log, "line\n"+strings.Repeat("x", 3*maxLineBytes))
	log.Flush()

	want := []string{fmt.Sprint("line ", maxLines+4), "split line", strings.Repeat("x", maxLineBytes)}
	if got := log.Last(3); !slices.Equal(got, want) {
		t.Errorf("got %.40q, want %.40q", got, want)
	}
	if got := len(log.Last(10 * maxLines)); got != maxLines {
		t.Errorf("it keeps %d lines, want %d", got, maxLines)
	}
}

// start runs a script, and returns when it has printed a line.
func start(t *testing.T, script string) (*Workspace, *Process) {
	t.Helper()
	w, err := NewWorkspace()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	printed := make(chan string, 1)
	p, err := w.Start(exec.Command("sh", "-c", script), &Log{OnLine: func(line string) { printed <- line }})
	if err != nil {
		t.Fatal(err)
	}
	<-printed
	return w, p
}

func TestHowAProcessEnds(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		end    func(*Workspace, *Process)
		want   string
	}{
		"by itself":          {"echo up; exit 3", func(*Workspace, *Process) {}, "exit status 3"},
		"on SIGTERM":         {"echo up; exec sleep 600", func(_ *Workspace, p *Process) { p.Stop(time.Minute) }, "signal: terminated"},
		"ignoring SIGTERM":   {"trap '' TERM; echo up; sleep 600", func(_ *Workspace, p *Process) { p.Stop(time.Millisecond) }, "signal: killed"},
		"with its workspace": {"echo up; exec sleep 600", func(w *Workspace, _ *Process) { _ = w.Close() }, "signal: killed"},
	} {
		t.Run(name, func(t *testing.T) {
			w, p := start(t, c.script)
			c.end(w, p)
			if got := p.State().String(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCloseRemovesTheDirectory(t *testing.T) {
	w, _ := start(t, "echo up")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(w.dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the directory is still there: %v", err)
	}
}

func TestBusySeesADescendantThatComputes(t *testing.T) {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		t.Skip("there is no /proc to tell")
	}
	_, p := start(t, "(echo up; while :; do :; done) & wait")
	if !p.Busy() {
		t.Error("a spinning child is not seen")
	}
	p.Kill()
	if p.Busy() {
		t.Error("a dead process is busy")
	}
}

func TestAReservedPortIsFreeAndLocked(t *testing.T) {
	port, err := ReservePort()
	if err != nil {
		t.Fatal(err)
	}
	defer port.Release()
	listener, err := net.Listen("tcp4", port.Address())
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if _, err := net.ListenPacket("udp4", port.Address()); !errors.Is(err, syscall.EADDRINUSE) {
		t.Errorf("another harness could take the lock: %v", err)
	}
}
