// Package trial runs one history with its twins in a sandbox, and has the checks judge each step.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// Trial is a driver.Driver. Drive fills in its Result.
type Trial struct {
	History history.History
	// Checks judge the history. The passive ones among them judge its twins too.
	Checks []checks.Check
	// LastOnly has the others judge only the last step.
	LastOnly bool
	// Field and Knowledge are as in a checks.Case.
	Field     string
	Knowledge checks.Knowledge
	Pace      execute.Options
	// Memory, if set, spares running a twin that has been run before. Without it, each twin is run twice, so that random values show.
	Memory *Memory
	// Scrutiny says what is to be done about a problem before it is reported. By default that is nothing.
	Scrutiny func(checks.Problem) Scrutiny
	// Restart gives the trial an operator that remembers no earlier history.
	Restart bool

	Result
	executor *execute.Executor
	// twins has the runs of each twin that have been made in this sandbox, and wanted those that a check has asked for in vain.
	twins  map[history.Digest][]execute.Record
	wanted []history.History
	// exitReported says that a check has found a problem in the step in which the operator exited.
	exitReported bool
}

// Scrutiny is what it takes to believe a problem.
type Scrutiny struct {
	// Patience is how much real time the operator gets to put it right. If its clock moves, an hour passes in a part of that.
	Patience time.Duration
	// FreshTwins says that it must also stand beside further runs of its twins, made in this sandbox at a slower pace.
	FreshTwins bool
}

// Result is what a Trial has shown.
type Result struct {
	Record    execute.Record
	Sightings []Sighting
	// Explained has the problems that went away within their patience, or beside further twins.
	Explained []checks.Problem
	// Verdicts has each check's verdicts on the steps that it has judged, by its name.
	Verdicts map[string][]checks.Verdict
	// Errors are those that did not end the history, such as the refusal of a companion.
	Errors []string
	// Exit is set if the operator has exited, and no check has reported that.
	Exit *subject.Error
	// Used lists the rules that the operator has used or lacked.
	Used []reports.Permission
	// RealTime says why the operator's clock could not be moved, if it could not.
	RealTime error
}

// Sighting is a problem, with the history whose last step has shown it.
type Sighting struct {
	checks.Problem
	History history.History
	// Scrutiny is what it has withstood.
	Scrutiny Scrutiny
	// Waited is for how long the operator has not put it right, by its own clock.
	Waited time.Duration
	// Record is what came of the History.
	Record execute.Record
}

// Drive gives no verdict of its own, and leaves the sandbox as it has found it.
func (t *Trial) Drive(ctx context.Context, s *sandbox.Sandbox, _ driver.Observer) (_ *reports.Failure, err error) {
	if t.executor, err = execute.New(s, t.Pace); err != nil {
		return nil, err
	}
	defer s.Clock.Skip()()
	if slices.ContainsFunc(t.Checks, func(c checks.Check) bool { return c.JudgesRaces }) {
		t.executor.ForgiveRaces()
	}
	t.Verdicts, t.twins = map[string][]checks.Verdict{}, map[history.Digest][]execute.Record{}
	err = t.drive(ctx)
	t.RealTime, t.Used = s.Clock.Probe(), s.Permissions()
	exit, exited := errors.AsType[*subject.Error](s.Err())
	if !exited {
		return nil, err
	}
	if !t.exitReported {
		t.Exit = exit
	}
	return nil, nil
}

// Adopt is Drive for what a test has done by other means: the checks judge the present state, and nothing is cleared away.
// It returns the executor, which can do that.
func (t *Trial) Adopt(ctx context.Context, s *sandbox.Sandbox, instance *unstructured.Unstructured) (_ *execute.Executor, err error) {
	if t.executor, err = execute.New(s, t.Pace); err != nil {
		return nil, err
	}
	defer s.Clock.Skip()()
	if err := t.executor.Adopt(ctx, instance); err != nil {
		return nil, err
	}
	t.Verdicts = map[string][]checks.Verdict{}
	j := &judgement{checks: t.Checks, scrutiny: map[[2]string]Scrutiny{}}
	t.judge(j, t.executor.Record())
	err = t.await(ctx, j, nil)
	t.note(j)
	t.Record = j.record
	return t.executor, err
}

func (t *Trial) drive(ctx context.Context) error {
	if t.Restart {
		t.executor.Restart(ctx)
	}
	for _, twin := range t.neededTwins() {
		copies := 2
		if t.Memory != nil {
			copies = 1
		}
		if err := t.runTwin(ctx, twin, copies); err != nil {
			return err
		}
		t.Memory.remember(twin, t.twins[twin.Digest()])
	}
	steps, err := t.examine(ctx)
	// A twin that was run afterwards may have brought a problem to light, when it was too late to wait. Now that twin is at hand.
	if err == nil && t.Memory == nil && slices.ContainsFunc(steps, t.lacksPatience) {
		steps, err = t.examine(ctx)
	}
	for _, step := range steps {
		t.note(step)
	}
	return err
}

// examine runs the history, and then the further twins that its judgements call for.
func (t *Trial) examine(ctx context.Context) ([]*judgement, error) {
	steps, err := t.run(ctx, t.History, t.Checks)
	t.Record = t.executor.Record()
	if err == nil {
		err = t.clear(ctx)
	}
	if err == nil {
		err = t.reconsider(ctx, steps)
	}
	return steps, err
}

// clear ends a history. The deletion of its instance is a step like any other, in which the operator may panic.
func (t *Trial) clear(ctx context.Context) error {
	if now := t.executor.Record().Now(); now.Instance() != nil && now.Instance().GetDeletionTimestamp() == nil && ctx.Err() == nil {
		t.executor.Append(history.Step{Verb: history.Delete, Target: history.Instance})
		err := t.executor.Next(ctx)
		j := &judgement{checks: passive(t.Checks)}
		t.judge(j, t.executor.Record())
		// Nobody waits here, so only what is evident counts.
		for i := range j.verdicts {
			j.verdicts[i] = checks.Verdict{Problems: slices.DeleteFunc(j.verdicts[i].Problems, func(p checks.Problem) bool { return !p.Certain })}
		}
		t.note(j)
		if err != nil && !j.record.Now().Crashed() {
			return err
		}
	}
	return t.executor.Clear(ctx)
}

// run takes a history's steps until one is refused, or the operator is in no state to go on.
func (t *Trial) run(ctx context.Context, h history.History, all []checks.Check) (steps []*judgement, _ error) {
	x := t.executor
	if err := x.Begin(ctx, h); err != nil {
		return nil, err
	}
	for !x.Done() {
		stepErr := x.Next(ctx)
		record := x.Record()
		if !record.IsJudged() {
			// Another controller's object is a copy, which may be invalid. Its check says so.
			if refusal := record.Now().Refusal; refusal != nil && record.Birth() < 0 && record.Last().Owner == "" {
				t.Errors = append(t.Errors, fmt.Sprintf("the companion %s could not be created: %v", record.Last().Target, refusal))
			}
			if err := cmp.Or(stepErr, context.Cause(ctx)); err != nil {
				return steps, err
			}
			continue
		}
		j := &judgement{checks: all, scrutiny: map[[2]string]Scrutiny{}}
		if stepErr != nil || t.LastOnly && !x.Done() {
			j.checks = passive(all)
		}
		t.judge(j, record)
		if stepErr == nil {
			stepErr = t.await(ctx, j, steps)
		}
		steps = append(steps, j)
		now := j.record.Now()
		if err := cmp.Or(stepErr, context.Cause(ctx)); err != nil && (!now.Crashed() || now.Exit != nil) {
			return steps, err
		}
		isRefused := now.Refusal != nil && record.Last().Child == history.Child{} && !record.Last().Target.IsMember()
		if isRefused || now.Crashed() || now.StoppedWatching || now.Activity == sandbox.Looping {
			break
		}
	}
	return steps, nil
}

func passive(all []checks.Check) []checks.Check {
	return slices.DeleteFunc(slices.Clone(all), func(c checks.Check) bool { return !c.Passive })
}

// Careful is a Trial whose word can be taken: it remembers nothing, and judges the last step after the given silence.
func Careful(h history.History, quiet, patience time.Duration) *Trial {
	return &Trial{History: h, LastOnly: true, Pace: execute.Options{
		Quiet: quiet, Recovery: patience, FirstWrite: limits.Time.Recovery,
		LoopWindow: min(max(patience/2, limits.Time.HotLoop), limits.Time.ConfirmPatience),
	}}
}
