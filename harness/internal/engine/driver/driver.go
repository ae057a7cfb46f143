// Package driver says what it takes to act in a sandbox. The drivers are in the packages below it.
package driver

import (
	"context"
	"time"

	"github.com/reconform/reconform/harness/internal/base/clock"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// A Driver gives a subject its inputs.
type Driver interface {
	// Drive returns the driver's own verdict, which is nil for a pass, or an error that is not the subject's.
	// It returns soon after ctx has ended.
	Drive(context.Context, *sandbox.Sandbox, Observer) (*reports.Failure, error)
}

// Scripted is a Driver whose steps are known before it runs.
type Scripted interface {
	// RunsCommands reports whether it runs programs of the user's, which two runs at once might disturb through their files.
	RunsCommands() bool
	// WithoutChecks returns a Driver that goes on from the named step without waiting for the subject, if there can be one.
	WithoutChecks(step string) (_ Driver, ok bool)
}

// A Recorder is a Driver that is not to be run twice. Its writes are replayed in its place.
type Recorder interface {
	// Recording returns what Drive has recorded.
	Recording() Paced
}

// Paced is a Driver that has no checks. After each write, someone else waits for the subject and judges the state.
type Paced interface {
	Driver
	// PacedBy returns a Driver that calls pace after each write.
	PacedBy(pace Pacer) Driver
	// Original is the state at a pause when the writes were recorded. It is nil if that is not known.
	Original(pause int) *snapshot.State
}

// A Pacer reports whether the driver is to go on with its next write. If not, it has finished.
type Pacer func(context.Context, *sandbox.Sandbox, Pause) (goOn bool, err error)

// Pause is the time between one write and the next.
type Pause struct {
	// Index counts the writes from zero.
	Index int
	// Took is how long it lasted when the writes were recorded.
	Took time.Duration
	// BeforeTeardown says that a series of deletions begins after it, or that it is the last.
	// AfterTeardown says that such a series has ended before it.
	BeforeTeardown, AfterTeardown bool
}

// Observer follows a Driver.
type Observer interface {
	// Logged is given each line of the driver's own log.
	Logged(line string)
	// Timing says how time is to pass while the driver waits for the subject.
	Timing() Timing
	// Proceed is asked before each step but the first, and before the cleanup. If it says no, the rest is left out.
	Proceed(_ context.Context, next string) bool
	// Finished is called when the last step to be run has passed, before anything is cleaned up.
	// If it names problems, the run has failed.
	Finished(context.Context) (problems []string, err error)
}

// Timing says how time passes while a Driver only waits for the subject. With the zero value it is real time.
type Timing struct {
	Mode Mode
	// Clock is the one that jumps.
	Clock *clock.Clock
}

// Mode is a way for time to pass.
type Mode int

const (
	// RealTime has no jumps.
	RealTime Mode = iota
	// FastForward counts the driver's pauses and timeouts on the Clock, so the subject gets the same time as ever.
	// The Clock jumps only while all drivers that share it are waiting.
	FastForward
	// Prompt lets a step's timeout pass on the Clock, and looks again as soon as the subject has acted.
	Prompt
	// Patient is Prompt, but lets limits.Time.Horizon pass.
	Patient
)
