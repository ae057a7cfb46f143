package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// ErrNothingToReplay says that the scenarios that passed offer no moment for any of the faults that were asked for.
var ErrNothingToReplay = errors.New("nothing to replay")

// Replays is the phase that follows the ordinary run, if faults were asked for.
type Replays interface {
	// Record returns the hooks by which a job's ordinary run serves as its clean run.
	Record(Job) Hooks
	// Run replays the jobs that have passed. An error means that nothing was decided.
	Run(context.Context, *Runner, []Job) (*reports.Perturbation, error)
}

// Plan is a whole run.
type Plan struct {
	Options
	Jobs []Job
	// Replays is nil if there are to be none.
	Replays Replays
	// Done is told of each job's result, concurrently.
	Done func(reports.Scenario)
}

// Execute carries out the plan, and fills in the report, whose Started must be set. An error means that
// the environment did not start. The report then says so too, as an earlier one must not pass for this run's.
func (p Plan) Execute(ctx context.Context, report *reports.Report) error {
	defer func() { report.Seconds = time.Since(report.Started).Round(time.Millisecond).Seconds() }()
	r := &Runner{Options: p.withDefaults()}
	if slices.ContainsFunc(p.Jobs, func(j Job) bool { return j.Skip == "" }) {
		started, err := Start(ctx, p.Options)
		if err == nil {
			defer started.Env.Close()
			p.run(ctx, started, report)
			return nil
		} else if ctx.Err() == nil {
			report.Incomplete = r.Shorten(err.Error())
			return errors.New(report.Incomplete)
		}
	}
	// Each job is skipped, or is not run for the interruption.
	report.Scenarios = r.Run(ctx, p.Jobs, NoHooks, p.Done)
	if ctx.Err() != nil {
		report.Incomplete = context.Cause(ctx).Error()
	}
	return nil
}

func (p Plan) run(ctx context.Context, r *Runner, report *reports.Report) {
	if p.Replays == nil {
		report.Scenarios = r.Run(ctx, p.Jobs, NoHooks, p.Done)
	} else {
		p.runWithReplays(ctx, r, report)
	}
	r.warnOfStrayPanics(report)
	// A failure of a shared subject that no scenario has met still has to show.
	if err := r.Setup.Stop(ctx); err != nil && !shows(report, r.Shorten(err.Error())) {
		report.Incomplete = err.Error()
	}
	r.Describe(ctx, report)
	r.Env.Redactor.Report(report)
}

func (p Plan) runWithReplays(ctx context.Context, r *Runner, report *reports.Report) {
	replayer, hooks := *r, p.Replays.Record
	replayer.Strict, replayer.Sandboxes = false, sandbox.Namespaces{Host: r.Env.Host}
	// Cases that share a subject or a namespace see one another, so their clean runs are made afterwards, each with a control plane to itself.
	if len(r.Env.Shared()) > 0 || slices.ContainsFunc(p.Jobs, func(j Job) bool { return j.Sandbox.Namespace != "" }) {
		parallel, spare := r.replayWorkers(p.Jobs)
		planes := r.NewPool(parallel + spare)
		defer func() {
			report.Permissions = append(report.Permissions, planes.Permissions()...)
			for _, err := range planes.Errors() {
				report.Warnings = append(report.Warnings, reports.Warning{Kind: "control-plane", Message: err.Error()})
			}
			_ = planes.Close() // A replay has shown whatever went wrong on one of them.
		}()
		replayer.Sandboxes, replayer.Parallel, replayer.Spare, hooks = planes, parallel, spare, NoHooks
	}
	started := time.Now()
	report.Scenarios = r.Run(ctx, p.Jobs, hooks, p.Done)
	var passed []Job
	for i, result := range report.Scenarios {
		if result.Result == reports.Pass {
			passed = append(passed, p.Jobs[i])
		}
	}
	fmt.Fprintf(r.Log, "The clean run took %s. Scenarios to replay under faults: %d.\n", since(started), len(passed))
	started = time.Now()
	var err error
	report.Perturbation, err = p.Replays.Run(ctx, &replayer, passed)
	// One shard may well have nothing to replay, and a scenario that has failed is a result.
	failed := slices.ContainsFunc(report.Scenarios, func(s reports.Scenario) bool { return s.Result == reports.Fail })
	if err != nil && (!errors.Is(err, ErrNothingToReplay) || report.Shard == nil && !failed) {
		report.Incomplete = err.Error()
	}
	fmt.Fprintf(r.Log, "The replays took %s.\n", since(started))
}

// shows reports whether a failure or a finding has a text.
func shows(report *reports.Report, text string) bool {
	inScenario := func(s reports.Scenario) bool { return s.Failure != nil && strings.Contains(s.Failure.Message, text) }
	inFinding := func(f reports.Finding) bool { return strings.Contains(f.Failure.Message, text) }
	return slices.ContainsFunc(report.Scenarios, inScenario) ||
		report.Perturbation != nil && slices.ContainsFunc(report.Perturbation.Findings, inFinding)
}

// warnOfStrayPanics is for a shared subject that has panicked while no case ran, as at its start.
func (r *Runner) warnOfStrayPanics(report *reports.Report) {
	isPanic := func(w reports.Warning) bool { return w.Kind == "panic" }
	warnsOfPanic := func(s reports.Scenario) bool { return slices.ContainsFunc(s.Warnings, isPanic) }
	if shows(report, "panic") || slices.ContainsFunc(report.Scenarios, warnsOfPanic) {
		return
	}
	for _, p := range r.Env.Shared() {
		for _, problem := range (oracle.Panic{}).Judge(oracle.Observation{Panics: p.Panics(report.Started)}) {
			report.Warnings = append(report.Warnings, reports.Warning{Kind: problem.Check, Message: finding.Text(problem)})
			if r.Strict {
				report.Scenarios = append(report.Scenarios, reports.Scenario{
					Profile: "subject", Name: r.Env.Redactor.String(p.Name), Result: reports.Fail,
					Failure: &reports.Failure{Message: finding.Text(problem)},
				})
			}
		}
	}
}

// Describe adds to a report what it ran against, what the subjects asked for, and whether the run was cut short.
func (r *Runner) Describe(ctx context.Context, report *reports.Report) {
	report.Versions.Kubernetes, report.Permissions = r.Env.Kubernetes, append(report.Permissions, r.Env.Permissions()...)
	report.Clock = cmp.Or(report.Clock, r.clocks.describe())
	for _, d := range r.Environment.Objects.Dependencies {
		d.Describe(&report.Versions)
	}
	if cause := cmp.Or(context.Cause(ctx), r.Env.Err()); cause != nil {
		report.Incomplete = cause.Error()
	}
}
