// Package explore is `reconform check`: it plans histories for a project's kinds, runs them
// side by side, and confirms, shrinks and writes out what they show.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/redact"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/source"
	"github.com/reconform/reconform/reports"
)

// Options describes an exploration.
type Options struct {
	// Runner's Environment is that of each control plane, and its Parallel is how many there are.
	Runner  runner.Options
	Project *project.Project
	// Base, if set, is the project before a change.
	Base *Base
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

// Base is the project before a change.
type Base struct {
	Name    string
	Project *project.Project
	// Build makes the Project ready to be started. A check that finds nothing does not need that.
	Build func(context.Context) error
}

// explorer is one exploration.
type explorer struct {
	Options
	// start makes the cluster, and lost says why it could not go on exploring.
	start   func(context.Context, runner.Options, *project.Project) (cluster, error)
	cluster cluster
	lost    error
	// planKind lists a kind's histories, and take runs one.
	planKind func(*kind) []planned
	take     func(context.Context, *kind, planned)
	checks   []checks.Check
	// kinds are the chosen ones among all. Any may be a member.
	kinds, all []*kind
	// others are the kinds of the project's other version, if there is one.
	others   []*kind
	known    []*known
	report   *reports.Report
	redactor *redact.Redactor
	tree     *source.Tree
	queue    *schedule.Queue
	ledger   finding.Ledger[cause]
	findings findings
	notes    notes
	// deadline is the end of the budget.
	deadline time.Time
	// stop ends the run early, with the reason.
	stop context.CancelCauseFunc
}

var errFailFast = errors.New("--fail-fast stopped it at the first bug")

// Run explores, and fills in the report, whose Started must be set. An error means that nothing was started.
func Run(ctx context.Context, o Options, report *reports.Report) error {
	defer func() { report.Seconds = time.Since(report.Started).Round(time.Millisecond).Seconds() }()
	e, err := newExplorer(o)
	if err != nil {
		return err
	}
	// An earlier run's cases must not pass for this one's.
	if err := reports.RemoveCases(o.Out); err != nil {
		return err
	}
	return e.run(ctx, report)
}

func (e *explorer) run(ctx context.Context, report *reports.Report) (err error) {
	var stopped error
	e.report, e.tree = report, source.Open(ctx, e.Project.Dir)
	report.Permissions, err = e.on(ctx, e.Project, func() {
		report.Versions.Kubernetes = e.cluster.kubernetes()
		stopped = e.work(ctx)
		e.lost = e.cluster.lost()
	})
	if err != nil {
		return err
	}
	if e.Base != nil {
		e.findOrigins(ctx)
	}
	e.conclude(report, stopped)
	if err := context.Cause(ctx); err != nil {
		report.Incomplete = err.Error()
	}
	return nil
}

// on calls use while the cluster runs one version of the operator, and returns what that has asked of the apiservers.
// Versions take turns, so that each has all the memory, and the machine's ports where there is no isolation.
func (e *explorer) on(ctx context.Context, p *project.Project, use func()) (_ []reports.Permission, err error) {
	if e.cluster, err = e.start(ctx, e.Runner, p); err != nil {
		return nil, err
	}
	use()
	used, errs := e.cluster.close(ctx)
	for _, err := range errs {
		e.notes.addError(err.Error())
	}
	return used, nil
}

// announce says which version the next lines of the log are about.
func (e *explorer) announce(version string) {
	if e.Runner.Log != nil {
		fmt.Fprintf(e.Runner.Log, "Starting %s.\n", version)
	}
}

// sideBySide calls do for each item, on as many control planes as there are.
func sideBySide[T any](e *explorer, items []T, do func(T)) {
	var workers errgroup.Group
	workers.SetLimit(e.Runner.Parallel)
	for _, item := range items {
		workers.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = workers.Wait() // None returns an error.
}

func newExplorer(o Options) (e *explorer, err error) {
	if !o.Project.Isolated {
		o.Runner.Parallel = 1
	}
	workers := o.Runner.Parallel
	e = &explorer{Options: o, start: startPlanes, redactor: cmp.Or(o.Runner.Environment.Redactor, redact.New())}
	e.queue = schedule.New(schedule.Options{Workers: workers, MaxUrgent: (workers + 1) / 2, ShareTime: true})
	e.planKind, e.take, e.known = e.planOf, e.explore, knownOf(o.Project.File.KnownFindings)
	e.checks = slices.DeleteFunc(checks.All(), func(c checks.Check) bool { return o.Checks != nil && !slices.Contains(o.Checks, c.Name) })
	if e.all, err = kindsOf(o.Project); err != nil {
		return nil, err
	}
	if e.kinds, err = chooseKinds(e.all, o.Kinds); err != nil {
		return nil, fmt.Errorf("--kind: %w", err)
	}
	e.redactor.Exempt(harmlessTexts(e.Project)...)
	for _, k := range e.all {
		e.redactor.Keep(k.names()...)
		e.redactor.KeepKinds(k.name())
	}
	if o.Base != nil {
		e.others, _ = kindsOf(o.Base.Project) // The change may bring its first kind.
	}
	return e, nil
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

// work runs the queue's tasks until there are none or the time is up, and says why it stopped early, if it did.
func (e *explorer) work(ctx context.Context) (stopped error) {
	ctx, e.stop = context.WithCancelCause(ctx)
	defer e.stop(nil)
	spent := fmt.Errorf("the budget of %s ran out", e.Budget)
	e.deadline = time.Now().Add(e.Budget)
	exploring, cancel := context.WithDeadlineCause(ctx, e.deadline, spent)
	defer cancel()
	// A suspected bug is still followed up when the budget has run out, as dropping it would be a false pass.
	longestWait := checks.Check{AwaitsTimer: true}.Patience(e.Patience)
	confirming, cancel := context.WithTimeoutCause(ctx, e.Budget+limits.Time.Overtime+longestWait, spent)
	defer cancel()

	rules, isPromoted := granted(e.Project), e.Project.IsPromoted()
	for _, k := range e.all {
		k.place, k.facts, k.isWatched = e.cluster.learn(ctx, k)
		k.granted, k.isPromoted = rules, isPromoted
	}
	for _, k := range e.kinds {
		e.queue.Push(schedule.Task{Group: k.name(), Rank: surveyRank, Run: func(ctx context.Context) { e.survey(ctx, k) }})
	}
	done, started := make(chan struct{}), time.Now()
	go func() {
		defer close(done)
		e.queue.Serve(func(t schedule.Task) {
			if t.Urgent && confirming.Err() == nil {
				t.Run(confirming)
			} else if exploring.Err() == nil {
				t.Run(exploring)
			}
		})
	}()
	for tick := time.Tick(time.Second); ; {
		select {
		case <-tick:
			e.Status(e.progress(time.Since(started)))
		case <-done:
			return context.Cause(exploring)
		}
	}
}

func (e *explorer) progress(elapsed time.Duration) string {
	planned, ran := e.counts()
	return fmt.Sprintf("[%s of %s] %d of %d histories, %d found, %d to confirm",
		elapsed.Round(time.Second), e.Budget, ran, planned, e.findings.count(), e.ledger.Count(finding.Suspected))
}

func (e *explorer) counts() (planned, ran int) {
	for _, k := range e.kinds {
		k.mu.Lock()
		planned, ran = planned+k.planned, ran+k.ran
		k.mu.Unlock()
	}
	return planned, ran
}

// try runs a trial, and notes what went wrong with it. An error means that its result proves nothing either way.
func (e *explorer) try(ctx context.Context, name string, t *trial.Trial) error {
	err := e.cluster.run(ctx, name, t)
	if lost := e.cluster.lost(); lost != nil {
		e.stop(lost)
	}
	if ctx.Err() == nil {
		e.notes.addObstacle(t.RealTime)
	}
	for _, text := range t.Errors {
		e.notes.addError(text)
	}
	if err != nil && ctx.Err() == nil {
		e.notes.addError(err.Error())
	}
	return cmp.Or(context.Cause(ctx), err)
}

// chosen returns those of the selected checks that have a trait.
func (e *explorer) chosen(has func(checks.Check) bool) []checks.Check {
	return slices.DeleteFunc(slices.Clone(e.checks), func(c checks.Check) bool { return !has(c) })
}

func (e *explorer) check(name string) checks.Check {
	return e.chosen(func(c checks.Check) bool { return c.Name == name })[0]
}

func isPassive(c checks.Check) bool { return c.Passive }
