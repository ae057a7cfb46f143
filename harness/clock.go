package harness

import (
	"context"
	"time"
)

// Advance lets a length of time pass for a Project's operator, the apiserver's timestamps and the cluster fakes.
// It stops at the operator's timers, lets it act on each, and returns when the time has passed and the operator is quiet.
// The time stays ahead until the environment stops, for all tests that share it. The test's own clock does not move.
//
// It needs an operator written in Go, on Linux on amd64. It fails for a controller that runs in the test's own process.
func (e *Env) Advance(ctx context.Context, length time.Duration) error {
	return e.sandbox.Advance(ctx, length)
}

// Now is the time that the operator and the apiserver's timestamps show.
func (e *Env) Now() time.Time { return time.Now().Add(e.env.Clock.Ahead()) }
