//go:build !linux || !amd64

package clock

import (
	"errors"
	"time"
)

var errUnsupported = errors.New("a program's clock can be moved only on Linux on amd64")

// process is never looked at, as a clock with an obstacle only sleeps.
type process struct {
	pid               int
	program           *program
	isForeign, isLeaf bool
}

type program struct{}

func (*program) set(_, _ time.Duration) {}

func (*process) attach(time.Duration) error                { return errUnsupported }
func (*process) close()                                    {}
func (*process) wake()                                     {}
func (*process) isAwake() bool                             { return true }
func (*process) hasEnded() bool                            { return false }
func (*process) isHarness() bool                           { return false }
func (*process) hasSocket() bool                           { return false }
func (*process) children() []int                           { return nil }
func (*process) processorTime() time.Duration              { return 0 }
func (*process) nextTimer() time.Duration                  { return never }
func (*process) timers(_, _ time.Duration) []time.Duration { return nil }

func isHarnessIdle() bool  { return false }
func doze(d time.Duration) { time.Sleep(d) }
