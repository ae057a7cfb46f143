package subject

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
)

// Launch is one start of a Process.
type Launch struct {
	Cmd *exec.Cmd
	// Ready is the sign that the start is complete. Its HTTP is a URL, and no template.
	Ready Ready
	// StartsNothing says that the program has no descendants, which spares it a supervisor.
	StartsNothing bool
	// Cleanup, if set, is called after the exit.
	Cleanup func()
	// Sampler may be nil.
	Sampler Sampler
}

// A Launcher prepares each start of a Process, be it from a subject file, a command or a Deployment.
type Launcher interface {
	Launch(context.Context, *Process) (Launch, error)
}

// LauncherFunc makes a Launcher of a function.
type LauncherFunc func(context.Context, *Process) (Launch, error)

// Launch calls f.
func (f LauncherFunc) Launch(ctx context.Context, p *Process) (Launch, error) { return f(ctx, p) }

// InProcess is the Launcher of a subject that runs in this process, and only needs a token.
type InProcess struct{}

// Launch always fails.
func (InProcess) Launch(context.Context, *Process) (Launch, error) {
	return Launch{}, errors.New("a controller in the test's own process cannot be started by the harness")
}

// Options describes a Process.
type Options struct {
	Name     string
	Launcher Launcher
	// User is who the apiserver takes it for; by default an administrator.
	User string
	// Output, if set, is given each line of its log.
	Output io.Writer
	// Excuse, if set, is asked about each exit that nobody asked for, and may keep it from being a failure.
	Excuse func(*os.ProcessState) bool
	// UseRelease, if set, installs and runs another release of the subject in place of the present one.
	UseRelease func(context.Context, Release) error
	// Invariants are the user's own rules for the subject's instances.
	Invariants []invariant.Rule
	// PanicPattern, if set, matches further lines of its log that tell of a panic.
	PanicPattern *regexp.Regexp
	// DetectsRaces says that the program was built with Go's race detector.
	DetectsRaces bool
	// CallerJudgesRaces leaves data races to whoever calls Races. Otherwise one is a failure when the process ends.
	CallerJudgesRaces bool
}

// Release is one end of an upgrade.
type Release int

// The releases.
const (
	Newer Release = iota
	Older
)

// Listener is told what becomes of a Process. It stands for the sandboxes that the process works for.
type Listener interface {
	// Hold keeps their gates shut until release is called, or for limit at most.
	Hold(limit time.Duration) (release func())
	// Note adds to their timelines.
	Note(text string)
	// Logged is given each line of the process's log.
	Logged(line string)
	// Fail ends them.
	Fail(error)
}

// Error is a failure that is the subject's own, as opposed to the harness's.
type Error struct {
	Message string
	// Cause, if set, is the same for all failures that have one reason.
	Cause string
}

func (e *Error) Error() string { return e.Message }
