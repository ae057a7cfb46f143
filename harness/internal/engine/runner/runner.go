// Package runner is the pipeline of every command and of the Go API: it starts an environment,
// leases a sandbox for each job, lets a driver act, asks the oracles, and fills in a report.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/env"
	"github.com/reconform/reconform/reports"
)

// A Setup is what a plan puts into the environment before its jobs run, such as a suite's manifests and commands.
type Setup interface {
	// Start is followed by Stop, whatever it returns.
	Start(context.Context, *env.Env) error
	// Sandboxes says where the jobs run.
	Sandboxes(*sandbox.Host) sandbox.Provider
	// Explain may add to a job's failure.
	Explain(context.Context, *reports.Failure)
	// Stop returns the failure of a shared subject, if there was one.
	Stop(context.Context) error
}

// Bare is the Setup that adds nothing. Each job gets a namespace, which is cleared away afterwards.
type Bare struct{}

// Start does nothing.
func (Bare) Start(context.Context, *env.Env) error { return nil }

// Sandboxes returns namespaces.
func (Bare) Sandboxes(h *sandbox.Host) sandbox.Provider { return sandbox.Namespaces{Host: h} }

// Explain does nothing.
func (Bare) Explain(context.Context, *reports.Failure) {}

// Stop does nothing.
func (Bare) Stop(context.Context) error { return nil }

// Options describes a Runner. The zero value works.
type Options struct {
	Environment env.Options
	// Setup is Bare by default.
	Setup    Setup
	Parallel int
	// Cores, if set, delays a job's start while so many others are at work, as opposed to waiting.
	// More would only slow one another down, and use up their timeouts.
	Cores int
	// Spare is how many replays may, beside those of Parallel, wait out the confirmation of a failure.
	Spare int
	// Earlier, if set, is the report of the run before. The jobs that were slow in it start first.
	Earlier *reports.Report
	// Strict makes a job with warnings fail.
	Strict bool
	// FastForward skips ahead while a driver waits for a subject that is idle.
	FastForward bool
	// Log, if set, is told when the environment is up, and how long each phase took.
	Log io.Writer
	// Verbose, if set, is given each attempt's logs and timeline.
	Verbose io.Writer
	// Shorten, if set, rewrites the paths in a message.
	Shorten func(string) string

	// clocks is shared by the copies of a Runner.
	clocks *clockLog
}

func (o Options) withDefaults() Options {
	o.clocks = &clockLog{}
	if o.Setup == nil {
		o.Setup = Bare{}
	}
	if o.Environment.Redactor == nil {
		o.Environment.Redactor = redact.New()
	}
	if o.Log == nil {
		o.Log = io.Discard
	}
	if o.Shorten == nil {
		o.Shorten = func(text string) string { return text }
	}
	return o
}

// Runner runs Jobs in an environment.
type Runner struct {
	Options
	Env       *env.Env
	Sandboxes sandbox.Provider
}

// Start starts the environment and the Setup. ctx bounds only the start.
func Start(ctx context.Context, o Options) (_ *Runner, err error) {
	r, started := &Runner{Options: o.withDefaults()}, time.Now()
	if r.Env, err = env.Start(ctx, r.Environment); err != nil {
		return nil, err
	}
	fmt.Fprintf(r.Log, "Kubernetes %s is up after %s.\n", r.Env.Kubernetes, since(started))
	starting, abort := context.WithCancel(ctx)
	context.AfterFunc(r.Env.Context(), abort)
	if err := r.Setup.Start(starting, r.Env); err != nil {
		err = r.Env.Cause(err)
		_ = r.Setup.Stop(ctx) // Start has said what went wrong first.
		return nil, errors.Join(redacted{err, r.Env.Redactor}, r.Env.Close())
	}
	r.Sandboxes = r.Setup.Sandboxes(r.Env.Host)
	return r, nil
}

// redacted is an error that may quote a manifest or a subject's log.
type redacted struct {
	error
	redactor *redact.Redactor
}

func (e redacted) Error() string { return e.redactor.String(e.error.Error()) }
func (e redacted) Unwrap() error { return e.error }

func since(t time.Time) time.Duration { return time.Since(t).Round(100 * time.Millisecond) }

// Close stops the Setup and the environment.
func (r *Runner) Close(ctx context.Context) error {
	return errors.Join(r.Setup.Stop(ctx), r.Env.Close())
}

// Run runs the jobs and returns their results in the same order. It calls done, concurrently, with each.
func (r *Runner) Run(ctx context.Context, jobs []Job, hooksFor func(Job) Hooks, done func(reports.Scenario)) []reports.Scenario {
	results := make([]reports.Scenario, len(jobs))
	queue := r.jobQueue()
	var push func(i int, wholePlane bool)
	push = func(i int, wholePlane bool) {
		queue.Push(task(jobs[i].Exclusive != "" || wholePlane, func(ctx context.Context) {
			started, hooks := time.Now(), Hooks{wholePlane: true}
			if !wholePlane {
				hooks = hooksFor(jobs[i])
			}
			hooks.logged = stepAsideWhenWaiting(ctx)
			outcome := r.Attempt(ctx, jobs[i], hooks)
			results[i] = jobs[i].result(outcome)
			results[i].Seconds = time.Since(started).Round(time.Millisecond).Seconds()
			switch {
			case ctx.Err() != nil:
			case outcome.wasRushed && results[i].Result == reports.Fail:
				// It may have waited for a fake, or for the wall time. Those can jump only for a job that runs alone.
				push(i, true)
			default:
				r.Setup.Explain(ctx, results[i].Failure)
				done(results[i])
			}
		}))
	}
	for _, i := range r.startingOrder(jobs) {
		push(i, false)
	}
	queue.Run(ctx)
	return results
}

// NoHooks is for Run.
func NoHooks(Job) Hooks { return Hooks{} }
