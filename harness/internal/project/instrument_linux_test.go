package project_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/base/testtree"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// operator is a project's program, which runs as it would under check but needs no apiserver. It is its own subject.Listener.
type operator struct {
	*subject.Process
	t        *testing.T
	clock    clock.Clock
	input    io.Writer
	lines    chan string
	failures chan error
}

func (*operator) Hold(time.Duration) func() { return func() {} }
func (*operator) Note(string)               {}
func (o *operator) Logged(line string)      { o.lines <- line }
func (o *operator) Fail(err error)          { o.failures <- err }

func writeProject(t *testing.T, files testtree.Files) string {
	files["op.yaml"], files["go.mod"] = deployment("op"), "module example.com/op\n\ngo 1.24\n"
	return testtree.Write(t, files)
}

func loadProject(t *testing.T, dir string, o project.Options) *project.Project {
	// The program goes to a scratch cache, and the compiler keeps its own.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	o.Dir = dir
	p, err := project.Load(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func newOperator(t *testing.T, p *project.Project) *operator {
	workspace, err := proc.NewWorkspace()
	if err != nil {
		t.Fatal(err)
	}
	o := &operator{t: t, lines: make(chan string, 1000), failures: make(chan error, 10)}
	launch := func(context.Context, *subject.Process) (subject.Launch, error) { return o.launch(p) }
	options := subject.Options{Name: "op", Launcher: subject.LauncherFunc(launch), CallerJudgesRaces: p.CallerJudgesRaces}
	o.Process = subject.NewProcess(options, workspace, &o.clock, o)
	t.Cleanup(func() {
		o.Kill()
		workspace.Close()
	})
	return o
}

func (o *operator) launch(p *project.Project) (subject.Launch, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return subject.Launch{}, err
	}
	o.input = input
	o.t.Cleanup(func() { input.Close(); output.Close() })
	program := p.Container.Program
	l := subject.Launch{Cmd: &exec.Cmd{Path: program, Args: []string{"op"}, Stdin: output, Dir: "/"}}
	for name, value := range p.Container.Env {
		l.Cmd.Env = append(l.Cmd.Env, name+"="+value)
	}
	mounts := []netns.Mount{{Source: program, Target: program}}
	if p.Meter != nil {
		l.Sampler = p.Meter
		mounts = append(mounts, netns.Mount{Source: p.Meter.Dir, Target: p.Meter.Dir, Writable: true})
	}
	if !p.Isolated {
		return l, nil
	}
	network, err := netns.Contain(l.Cmd, netns.Config{Dir: o.t.TempDir()}, netns.Container{Hostname: "op", Files: netns.Files{Mounts: mounts}})
	l.Cleanup = func() { network.Close() }
	return l, err
}

func (o *operator) start() {
	if err := o.Start(o.t.Context()); err != nil {
		o.t.Fatal(err)
	}
	o.await("ready")
}

// request tells the harness that the operator has called the apiserver.
func (o *operator) request() { o.Intercept(&tap.Exchange{RequestInfo: &request.RequestInfo{}}) }

func (o *operator) await(want string) {
	o.t.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case line := <-o.lines:
			if line == want {
				return
			}
		case <-deadline:
			o.t.Fatalf("it did not say %q, but:\n%s", want, strings.Join(o.Log(50), "\n"))
		}
	}
}

const racy = `package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

var count int

func add() { count++ }

func reset() { count = 0 }

func main() {
	ended, done := make(chan os.Signal, 1), make(chan bool)
	signal.Notify(ended, syscall.SIGTERM)
	go func() { add(); done <- true }()
	go func() { reset(); done <- true }()
	_, _ = <-done, <-done
	time.AfterFunc(time.Hour, func() { println("an hour later") })
	println("ready")
	<-ended
}
`

func TestARaceIsFoundInAnIsolatedOperator(t *testing.T) {
	t.Setenv("CGO_ENABLED", "0")
	p := loadProject(t, writeProject(t, testtree.Files{"main.go": racy}), project.Options{
		Instruments: gobuild.Instruments{Race: true}, Env: []string{"GORACE=halt_on_error=1"},
	})
	if !p.DetectsRaces {
		t.Error("the project does not know of its detector")
	}
	for _, p.CallerJudgesRaces = range []bool{true, false} {
		o := newOperator(t, p)
		o.start()
		races := o.Races(time.Time{})
		if len(races) == 0 || races[0].Cause() != "add and reset" || !slices.Equal(races[0].Places(), []string{"main.go:12", "main.go:14"}) {
			t.Fatalf("got %v from\n%s", races, strings.Join(o.Log(50), "\n"))
		}
		if later := o.Races(o.clock.Now()); len(later) > 0 {
			t.Errorf("an earlier race is given as new: %v", later)
		}
		o.Stop()
		if exit := o.Status().Exits[0].Status; exit != "exit status 0" {
			t.Errorf("it ended with %s", exit)
		}
		if failed := len(o.failures) > 0; failed == p.CallerJudgesRaces {
			t.Errorf("CallerJudgesRaces is %v, and it has %d failures", p.CallerJudgesRaces, len(o.failures))
		}
	}
	if runtime.GOARCH == "amd64" {
		checkThatTimeMoves(t, newOperator(t, p))
	}
}

func checkThatTimeMoves(t *testing.T, o *operator) {
	defer o.clock.Skip()()
	o.start()
	o.request()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if !o.clock.Wait(ctx, o.clock.Now().Add(2*time.Hour), nil) {
		t.Fatalf("its clock did not move: %v", o.clock.Obstacle())
	}
	o.await("an hour later")
}
