// Package explore is `reconform check`: it plans histories for a project's kinds, runs them
// side by side, and confirms, shrinks and writes out what they show.
package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/explore/queue"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/deploy"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
	"github.com/reconform/reconform/reports"
)

// Options describes an exploration.
type Options struct {
	// Runner's Environment is that of each control plane, and its Parallel is how many there are.
	Runner  runner.Options
	Project *project.Project
	// Checks and Kinds narrow the choice; by default there is none.
	Checks, Kinds []string
	Budget        time.Duration
	// Patience is how long a confirmation waits for the operator to put things right.
	Patience time.Duration
	Seed     int64
	// Shard and Shards say which part of the plan to run. Shards is zero for all of it.
	Shard, Shards int
	// FailFast ends the run at the first bug that is not known.
	FailFast bool
	// Out is the reports' directory.
	Out string
	// Command makes the command line that runs the case with a finding's ID.
	Command func(id string) string
	// Found is told of each finding, and Status of the progress, concurrently.
	Found  func(reports.CheckFinding)
	Status func(line string)
}

// explorer is one exploration.
type explorer struct {
	Options
	runner *runner.Runner
	checks map[string]checks.Check
	queue  *queue.Queue
	ledger *ledger
	// deadline is the end of the budget.
	deadline time.Time
	// stop ends the run early, with the reason.
	stop context.CancelCauseFunc
	// lost says why no control plane was left at the end.
	lost error
}

var errFailFast = errors.New("--fail-fast stopped it at the first bug")

// Run explores, and fills in the report, whose Started must be set. An error means that nothing was started.
func Run(ctx context.Context, o Options, report *reports.Report) error {
	defer func() { report.Seconds = time.Since(report.Started).Round(time.Millisecond).Seconds() }()
	e := &explorer{Options: o, queue: queue.New((o.Runner.Parallel + 1) / 2), ledger: newLedger(), checks: map[string]checks.Check{}}
	for _, c := range checks.All() {
		if e.Checks == nil || slices.Contains(e.Checks, c.Name) {
			e.checks[c.Name] = c
		}
	}
	kinds, err := kindsOf(e.Project, e.Kinds)
	if err == nil {
		// An earlier run's cases must not pass for this one's.
		err = reports.RemoveCases(o.Out)
	}
	if err != nil {
		return err
	}
	if !o.Project.Isolated {
		e.Runner.Parallel = 1
	}
	e.Runner.Setup = deploy.Setup{Project: o.Project, Options: deploy.Options{Log: o.Runner.Log}}
	if e.runner, err = runner.Start(ctx, e.Runner); err != nil {
		return err
	}
	defer e.runner.Close(ctx)
	planes := pool.New(e.runner.Env.Host, e.poolOptions())
	defer planes.Close()
	e.runner.Sandboxes = planes
	// The survey mostly waits, so the cores are free for this now.
	planes.Fill()

	stopped := e.work(ctx, kinds)
	report.Findings, report.Coverage, report.Permissions = e.ledger.findings(), e.coverage(kinds, stopped), planes.Permissions()
	for _, err := range planes.Errors() {
		report.Coverage.Errors = append(report.Coverage.Errors, err.Error())
	}
	e.lost = planes.Err()
	report.Incomplete, report.Log = e.whyIncomplete(kinds)
	report.Versions.Kubernetes = e.runner.Env.Kubernetes
	if err := context.Cause(ctx); err != nil {
		report.Incomplete = err.Error()
	}
	return nil
}

// CheckNames returns an error if any of the names is not that of a check.
func CheckNames(names []string) error {
	for _, name := range names {
		if _, err := checks.Find(name); err != nil {
			return fmt.Errorf("--check: %w", err)
		}
	}
	return nil
}

func (e *explorer) poolOptions() pool.Options {
	if !e.Project.Isolated {
		return pool.Options{Size: 1}
	}
	further := runner.Options{Environment: e.Runner.Environment, Setup: deploy.Setup{Project: e.Project}}
	return pool.Options{Size: e.Runner.Parallel, Start: func(ctx context.Context) (pool.Plane, error) {
		r, err := runner.Start(ctx, further)
		if err != nil {
			return pool.Plane{}, err
		}
		return pool.Plane{Host: r.Env.Host, Close: r.Env.Close}, nil
	}}
}

// work runs the queue's tasks until there are none or the time is up, and says why it stopped early, if it did.
func (e *explorer) work(ctx context.Context, kinds []*kind) (stopped string) {
	ctx, e.stop = context.WithCancelCause(ctx)
	defer e.stop(nil)
	spent := fmt.Errorf("the budget of %s ran out", e.Budget)
	e.deadline = time.Now().Add(e.Budget)
	exploring, cancel := context.WithDeadlineCause(ctx, e.deadline, spent)
	defer cancel()
	// A suspected bug is still followed up when the budget has run out, as dropping it would be a false pass.
	confirming, cancel := context.WithTimeoutCause(ctx, e.Budget+limits.Time.Overtime+checks.TimerFactor*e.Patience, spent)
	defer cancel()

	for _, k := range kinds {
		e.queue.Push(queue.Task{Group: k.name(), Rank: surveyRank, Run: func(ctx context.Context) { e.survey(ctx, k) }})
	}
	var workers sync.WaitGroup
	for range e.Runner.Parallel {
		workers.Go(func() {
			e.queue.Serve(func(t queue.Task) {
				if t.Urgent && confirming.Err() == nil {
					t.Run(confirming)
				} else if exploring.Err() == nil {
					t.Run(exploring)
				}
			})
		})
	}
	done, started := make(chan struct{}), time.Now()
	go func() { workers.Wait(); close(done) }()
	for tick := time.Tick(time.Second); ; {
		select {
		case <-tick:
			e.Status(e.ledger.progress(time.Since(started), e.Budget))
		case <-done:
			if cause := context.Cause(exploring); cause != nil {
				return cause.Error()
			}
			return ""
		}
	}
}

// attempt runs a driver in a sandbox, and reports whether it got to its end.
func (e *explorer) attempt(ctx context.Context, name string, run driver.Driver) bool {
	outcome := e.runner.Attempt(ctx, runner.HostJob(name, run), runner.Hooks{})
	if outcome.Error != "" && ctx.Err() == nil {
		e.ledger.noteError(outcome.Error)
	}
	if err := e.runner.Err(); err != nil {
		e.stop(err)
	}
	return outcome.Error == "" && ctx.Err() == nil
}

// passive returns those of the chosen checks that are asked after each step.
func (e *explorer) passive() []checks.Check {
	return slices.DeleteFunc(checks.All(), func(c checks.Check) bool { return !c.Passive || e.checks[c.Name].Name == "" })
}
