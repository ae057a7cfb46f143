package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
)

const (
	// tries allows for an operator that exits on purpose once it has made its certificate.
	tries    = 3
	logLines = 200
	interval = 20 * time.Millisecond
)

// awaitStart starts the operator for the first time, and returns when it is at work or says why it is not.
func (r *Running) awaitStart(ctx context.Context, in *instance) error {
	r.starting.Store(true)
	defer r.starting.Store(false)
	for try := 1; ; try++ {
		began := time.Now()
		r.Process.ClearLog()
		if err := r.Process.Start(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), error(&StartError{Cause: err.Error()}))
		}
		stuck := r.awaitReady(ctx)
		if err := cmp.Or(context.Cause(ctx), r.env.Err()); err != nil {
			return err
		}
		failure := &StartError{Log: r.Process.Log(logLines)}
		switch problem := in.latest.Load().lastProblem(); {
		case !r.Process.Running():
			state, panics := <-r.exits, r.Process.Panics(began)
			if try < tries && (state.Success() || try == 1 && len(panics) == 0) {
				continue
			}
			failure.Cause, failure.What = causeOf(failure.Log), "It ended with "+state.String()
			if len(panics) > 0 {
				failure.Cause = cmp.Or(diagnose.FindPanic(panics[0].Lines), &diagnose.Panic{Message: panics[0].Lines[0]}).String()
			}
		case stuck != "":
			failure.Cause, failure.What = stuck, "It cannot fill its caches"
		case !r.Process.Status().Ready:
			failure.Cause = cmp.Or(knownCause(failure.Log), fmt.Sprint(problem))
			failure.What = fmt.Sprintf("It was not ready within %s (ready.timeout in reconform.yaml)", in.File.Ready.Timeout)
			if failure.Cause != fmt.Sprint(problem) {
				failure.What += fmt.Sprint(": ", problem)
			}
		default:
			return nil
		}
		failure.Mend = mend(failure.Cause, in.Project)
		return failure
	}
}

// awaitReady returns when the start is over, or sooner with a line of the log that shows it to be stuck.
// A probe does not tell: it passes while the operator waits for a list that it will never get.
func (r *Running) awaitReady(ctx context.Context) (stuck string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	over := make(chan struct{})
	go func() {
		defer close(over)
		r.Process.AwaitReady(ctx)
	}()
	// A denial may be over by the next try, as when the operator grants itself a role. client-go tries again after about a second.
	var firstDenial time.Time
	var early []string
	for tick, ended := time.Tick(interval), false; ctx.Err() == nil; <-tick {
		select {
		case <-over:
			ended = true
		default:
		}
		log := r.Process.Log(logLines)
		if i := slices.IndexFunc(log, waitsForCRD); i >= 0 {
			return cmp.Or(lastMatch(log, missingKind), tidy(log[i]))
		}
		denials := slices.DeleteFunc(log, func(line string) bool { return !isDeniedList(line) })
		if len(denials) > 0 && firstDenial.IsZero() {
			firstDenial = time.Now()
		}
		if time.Since(firstDenial) < 2*limits.Time.Sync {
			early = denials
		} else if n := len(denials); n > 0 && (n > len(early) || denials[n-1] != early[len(early)-1]) {
			return cmp.Or(lastMatch(denials, denial), tidy(denials[n-1]))
		}
		if ended && (time.Since(firstDenial) > limits.Time.FirstWatch || !r.Process.Running()) {
			break
		}
	}
	return ""
}
