package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/objects"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

const (
	logLines     = 40
	verboseLines = 200
)

// Hooks let a caller take part in an attempt. Any of them may be nil.
type Hooks struct {
	// Begin is called before the driver starts.
	Begin func(*sandbox.Sandbox)
	// Proceed decides whether the driver goes on to its next step, or to its cleanup.
	Proceed func(_ context.Context, _ *sandbox.Sandbox, next string) bool
	// Verify is called when every step has passed, before anything is cleaned up. What it finds fails the attempt.
	Verify func(context.Context, *sandbox.Sandbox) ([]finding.Problem, error)
	// Passed is called when the cleanup has passed too, and the sandbox has been stopped. What it finds fails the attempt.
	Passed func(*sandbox.Sandbox) []finding.Problem
	// Mode says how time passes in a replay, where every wait may jump. By default the Runner's options decide.
	Mode driver.Mode

	// wholePlane makes FastForward move the host's clock, where it would move the sandbox's.
	wholePlane bool
	// logged is called for each line of the driver's log.
	logged func()
}

// Outcome is the result of an attempt. At most one of Failure, Error and Skip is set; none means that it passed.
type Outcome struct {
	Failure *reports.Failure
	// Error is a fault of the harness, the environment or the scenario's files.
	Error string
	Skip  string
	// Warnings are what the oracles have found, although the driver's own checks may have passed.
	Warnings []reports.Warning
	// Obstacle says why the clock could not be moved, if that was wanted.
	Obstacle error

	// wasRushed says that the subject's timers have jumped, and the fakes and the wall time have not.
	wasRushed bool
}

// attempt is one run of a Job.
type attempt struct {
	*Runner
	job       Job
	hooks     Hooks
	sandbox   *sandbox.Sandbox
	driverLog proc.Log
	warnings  []finding.Problem
}

// Attempt leases a sandbox, lets the job's driver act in it, and checks what came of it.
func (r *Runner) Attempt(ctx context.Context, job Job, hooks Hooks) Outcome {
	if job.Skip != "" {
		return Outcome{Skip: job.Skip}
	}
	if ctx.Err() != nil {
		return Outcome{Error: "not run: " + context.Cause(ctx).Error()}
	}
	if err := r.Err(); err != nil {
		return Outcome{Error: "not run: " + strings.SplitN(err.Error(), ";", 2)[0]}
	}
	s, release, err := r.Sandboxes.Lease(ctx, job.Sandbox)
	if err != nil {
		return Outcome{Error: err.Error()}
	}
	defer release()
	a := &attempt{Runner: r, job: job, hooks: hooks, sandbox: s}
	if hooks.Begin != nil {
		hooks.Begin(s)
	}
	driving, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.Context(), cancel)()
	if hooks.Mode != driver.RealTime {
		defer s.Clock.Skip()()
	}
	skipped := s.Clock.Skipped()
	failure, err := job.Driver.Drive(driving, s, a)
	obstacle := a.noteObstacle(failure != nil)
	s.Stop()
	outcome := a.conclude(ctx, failure, err)
	outcome.Obstacle = obstacle
	outcome.wasRushed = a.Timing().Clock == s.Clock && s.Clock != s.Host.Clock && s.Clock.Skipped() > skipped
	return outcome
}

// Logged keeps the driver's log for --verbose.
func (a *attempt) Logged(line string) {
	fmt.Fprintln(&a.driverLog, line)
	if a.hooks.logged != nil {
		a.hooks.logged()
	}
}

// Proceed says yes, unless the caller's hook says no.
func (a *attempt) Proceed(ctx context.Context, next string) bool {
	return a.hooks.Proceed == nil || a.hooks.Proceed(ctx, a.sandbox, next)
}

// Finished applies the checks that need no second run, and then the caller's.
func (a *attempt) Finished(ctx context.Context) (problems []string, err error) {
	s := a.sandbox
	s.AwaitReady(ctx)
	pace := sandbox.Pace{Silence: limits.Time.Sync, Limit: limits.Time.HotLoop}
	if a.job.NeverSettles == "" && oracle.Observe(s).MayBeLooping() && s.AwaitQuiet(ctx, pace) != sandbox.Quiet {
		o := oracle.Observe(s)
		o.Restless = true
		a.warnings = oracle.HotLoop{}.Judge(o)
	}
	var found []finding.Problem
	if a.hooks.Verify != nil {
		if found, err = a.hooks.Verify(ctx, s); err != nil {
			return nil, err
		}
	}
	// The caller may have let the subject go on, so the Invariants are asked last.
	problems, err = objects.Of(s).BrokenInvariants(ctx)
	for _, p := range found {
		problems = append(problems, finding.Text(p))
	}
	return problems, err
}

// conclude weighs what the driver found against what became of the sandbox and the environment.
func (a *attempt) conclude(ctx context.Context, failure *reports.Failure, err error) Outcome {
	s := a.sandbox
	if subjectErr, ok := errors.AsType[*subject.Error](s.Err()); ok {
		failure, err = cmp.Or(failure, &reports.Failure{}), nil
		failure.Message = subjectErr.Message
	} else if skip, ok := errors.AsType[*sandbox.SkipError](s.Err()); ok {
		return Outcome{Skip: skip.Reason}
	} else {
		err = cmp.Or(s.Err(), err)
	}
	if failure != nil || err != nil {
		err = cmp.Or(context.Cause(ctx), s.Host.Health(), err)
	}
	a.showVerbose()
	if err != nil {
		return Outcome{Error: s.Redactor.String(a.Shorten(err.Error()))}
	}

	warnings := append(oracle.All{oracle.Panic{}, oracle.Dropped{}}.Judge(oracle.Observe(s)), a.warnings...)
	var problems []finding.Problem
	if failure == nil && a.hooks.Passed != nil {
		problems = a.hooks.Passed(s)
	}
	if failure == nil && a.Strict && problems == nil {
		problems, warnings = warnings, nil
	}
	if problems != nil {
		failure = &reports.Failure{Message: finding.Text(problems...)}
	}
	outcome := Outcome{Failure: a.complete(failure)}
	for _, w := range warnings {
		outcome.Warnings = append(outcome.Warnings, reports.Warning{Kind: w.Check, Message: s.Redactor.String(finding.Text(w))})
	}
	return outcome
}

func (a *attempt) showVerbose() {
	if a.Verbose == nil {
		return
	}
	lines := append([]string{"=== " + a.job.ID() + ": kuttl"}, a.driverLog.Last(verboseLines)...)
	lines = append(lines, "=== timeline")
	for _, m := range a.sandbox.Trace.Timeline() {
		lines = append(lines, fmt.Sprintf("%7.3f %-7s %-10s %s", m.Seconds, m.Kind, m.Actor, m.Text))
	}
	lines = append(append(lines, "=== subject"), a.sandbox.Log(verboseLines)...)
	fmt.Fprintln(a.Verbose, printable.Text(a.sandbox.Redactor.String(strings.Join(lines, "\n"))))
}
