package deploy

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/memory"
)

const (
	// tries allows for an operator that exits on purpose once it has made its certificate.
	tries    = 3
	logLines = 200
	interval = 20 * time.Millisecond
	// crdRetry is how often controller-runtime looks again for a kind that is not served.
	crdRetry = 10 * time.Second
)

// tryStart returns when the operator is at work, or says why it is not.
func (r *Running) tryStart(ctx context.Context, in *instance) error {
	r.starting.Store(true)
	defer r.starting.Store(false)
	for try := 1; ; try++ {
		began := r.env.Clock.Now()
		kills := memory.WatchKills()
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
			if err := kills.Explain("the operator", state); err != nil {
				return err
			}
			if try < tries && (state.Success() || try == 1 && len(panics) == 0) {
				continue
			}
			failure.Cause, failure.What = causeOf(failure.Log), "It ended with "+state.String()
			if len(panics) > 0 {
				failure.Cause = panics[0].Diagnose().String()
			}
		case stuck != "":
			failure.Cause, failure.What = stuck, "It cannot begin its work"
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
	denied := &obstacle{shows: isDeniedList, cause: denial, firstTry: 2 * limits.Time.Sync, secondTry: limits.Time.FirstWatch}
	// The election is tried again after two seconds, and a random share of that more.
	unelected := &obstacle{shows: isDeniedLock, cause: denial, firstTry: 2 * limits.Time.Sync, secondTry: 3 * limits.Time.FirstWatch}
	// An operator may install a CRD while it starts.
	unserved := &obstacle{
		shows: waitsForCRD, cause: missingKind, firstTry: crdRetry - time.Second, secondTry: crdRetry + limits.Time.FirstWatch,
	}
	for tick, ended := time.Tick(interval), false; ctx.Err() == nil; <-tick {
		select {
		case <-over:
			ended = true
		default:
		}
		log := r.Process.Log(logLines)
		if cause := cmp.Or(unserved.persists(log), denied.persists(log), unelected.persists(log)); cause != "" {
			return cause
		}
		if ended && (denied.isOver() && unelected.isOver() && unserved.isOver() || !r.Process.Running()) {
			break
		}
	}
	return ""
}

// obstacle is something that an operator logs each time that it tries to fill a cache.
type obstacle struct {
	shows func(line string) bool
	cause *regexp.Regexp
	// firstTry and secondTry are the times after the first line by which those tries have been logged.
	firstTry, secondTry time.Duration

	firstSeen time.Time
	// early are the lines of the first try.
	early []string
}

// persists returns the cause once the log shows that a second try has failed as well.
func (o *obstacle) persists(log []string) (cause string) {
	lines := slices.DeleteFunc(slices.Clone(log), func(line string) bool { return !o.shows(line) })
	if len(lines) == 0 {
		return ""
	}
	if o.firstSeen.IsZero() {
		o.firstSeen = time.Now()
	}
	if time.Since(o.firstSeen) < o.firstTry {
		o.early = lines
	}
	last := lines[len(lines)-1]
	if len(lines) <= len(o.early) && last == o.early[len(o.early)-1] {
		return ""
	}
	return cmp.Or(lastMatch(lines, o.cause), tidy(last))
}

// isOver reports whether the obstacle has not been seen, or the time for a second try has passed.
func (o *obstacle) isOver() bool {
	return o.firstSeen.IsZero() || time.Since(o.firstSeen) > o.secondTry
}
