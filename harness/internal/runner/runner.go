// Package runner runs scenarios in an environment, and judges them.
package runner

import (
	"context"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reconform/reconform/harness/internal/catalog"
	"github.com/reconform/reconform/harness/internal/engine"
	"github.com/reconform/reconform/harness/internal/env"
	"github.com/reconform/reconform/harness/internal/subject"
	"github.com/reconform/reconform/reports"
)

// Job is a scenario with its subject.
type Job struct {
	*catalog.Scenario
	// Subject may be nil: there is none, or it is a shared one.
	Subject *subject.Subject
	// Timeout is per step.
	Timeout time.Duration
	// Quiet is the gate's period for a shared subject.
	Quiet time.Duration
	// Skip is the reason not to run it.
	Skip string
	// Kuttl, if set, has a user's own settings. kuttl then cleans up as they say.
	Kuttl *engine.Spec
}

// Runner runs Jobs.
type Runner struct {
	Env      *env.Env
	Parallel int
	// Cores, if set, delays a job's start while so many others are at work, as opposed to waiting.
	// More would only slow one another down, and use up their timeouts.
	Cores int
	// Verbose, if set, is given each attempt's logs and timeline.
	Verbose io.Writer
	// Shorten, if set, rewrites the paths in a message.
	Shorten func(string) string
	// Hooks, if set, gives Run the hooks for each job.
	Hooks func(Job) Hooks
}

// Run runs the jobs and returns their results in the same order. It calls done, concurrently, with each.
func (r *Runner) Run(ctx context.Context, jobs []Job, done func(reports.Scenario)) []reports.Scenario {
	results := make([]reports.Scenario, len(jobs))
	cores := newCores(r.Cores)
	r.Each(len(jobs), func(i int) bool { return jobs[i].Exclusive != "" }, func(i int) {
		turn := cores.take()
		defer turn.end()
		started := time.Now()
		var hooks Hooks
		if r.Hooks != nil {
			hooks = r.Hooks(jobs[i])
		}
		hooks.working = turn.working
		results[i] = jobs[i].judge(r.Attempt(ctx, jobs[i], hooks))
		results[i].Seconds = time.Since(started).Round(time.Millisecond).Seconds()
		if ctx.Err() == nil {
			done(results[i])
		}
	})
	return results
}

// Each calls do for 0 to n-1: in parallel, and then one at a time for those that run alone.
func (r *Runner) Each(n int, alone func(int) bool, do func(int)) {
	var group errgroup.Group
	group.SetLimit(max(1, r.Parallel))
	for i := range n {
		if !alone(i) {
			group.Go(func() error { do(i); return nil })
		}
	}
	_ = group.Wait() // Nothing returns an error.
	for i := range n {
		if alone(i) {
			do(i)
		}
	}
}

// judge turns an outcome into a result, in the light of the subject's known failures.
func (j Job) judge(o Outcome) reports.Scenario {
	s := reports.Scenario{
		Name: j.Name, Profile: j.Profile.Name, Description: j.Description, Level: j.Level, Requirements: j.Requirements, Failure: o.Failure,
	}
	var known *subject.KnownFailure
	if j.Subject != nil {
		known = j.Subject.KnownFailure(j.Profile.Name, j.Name)
	}
	switch {
	case o.Error != "":
		s.Result, s.Reason = reports.Error, o.Error
	case o.Skip != "":
		s.Result, s.Reason = reports.Skip, o.Skip
	case o.Failure == nil && known == nil:
		s.Result = reports.Pass
	case o.Failure == nil:
		s.Result, s.Failure = reports.Fail, &reports.Failure{
			Message: fmt.Sprintf("it passed, but the subject file lists it as a known failure at step %s (%s): remove that entry", known.Step, known.Reason),
		}
	case known == nil:
		s.Result = reports.Fail
	case subject.SameStep(known.Step, o.Failure.Step):
		s.Result, s.Reason = reports.KnownFailure, known.Reason
	default:
		s.Result = reports.Fail
		s.Failure.Message = fmt.Sprintf("it is known to fail at step %s, but failed elsewhere:\n%s", known.Step, s.Failure.Message)
	}
	return s
}
