package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/engine/schedule"
	"github.com/reconform/reconform/reports"
)

// chainRunner runs the replays of one chain, and the confirmations of their failures, on one control plane.
type chainRunner struct {
	scenario *scenario
	runner   *runner.Runner
	results  *results
}

// run returns the replays that it did not get to.
func (c chainRunner) run(ctx context.Context, chain Chain, goOn func() bool) (left Chain) {
	reserved, release, err := c.runner.Reserve(ctx)
	if err != nil {
		c.results.fail(chain[0], err)
		return chain
	}
	defer release()
	c.runner = reserved
	for len(chain) > 0 && goOn() {
		chain = c.runOnce(ctx, chain, goOn)
	}
	return chain
}

// runOnce gives a chain one run, and returns the replays whose fault was not injected in it.
func (c chainRunner) runOnce(ctx context.Context, chain Chain, goOn func() bool) (left Chain) {
	result, err := c.scenario.replay(ctx, c.runner, runSpec{
		chain: chain, short: c.results.short.HasAll(chain...), isConfirmed: c.results.isConfirmed, goOn: goOn,
		wait: timeouts{convergence: limits.Time.Patience, recovery: limits.Time.Recovery},
	})
	if err == nil && result.failure != nil {
		err = c.results.confirm(ctx, result, func(id ID) (runResult, error) {
			schedule.StepAside(ctx) // A confirmation mostly waits.
			return c.scenario.replay(ctx, c.runner, c.confirmation(id, result))
		})
	}
	if err != nil {
		c.results.fail(result.id, err)
	}
	for i, id := range chain {
		injected := slices.ContainsFunc(result.injections, func(in injection) bool { return in.id == id })
		if i == 0 || injected || slices.Contains(result.missed, id) {
			c.results.add(id, injected || i == 0 && result.failure != nil)
		} else {
			left = append(left, id)
		}
	}
	return left
}

// confirmation is a run with one fault that goes to the scenario's end.
// A subject that backs off gets an hour, unless no wait could undo the difference.
// Where the clock cannot skip, it gets as long as the scenario's own asserts would give it.
func (c chainRunner) confirmation(id ID, failed runResult) runSpec {
	timeout := c.scenario.job.Timeout
	wait := timeouts{convergence: limits.Time.Patience, recovery: max(timeout, limits.Time.Recovery), patient: true}
	if failed.difference == nil || !failed.difference.Lasts() {
		wait.convergence, wait.mayHeal = max(timeout, wait.convergence), true
	}
	return runSpec{chain: Chain{id}, wait: wait, isConfirmed: c.results.isConfirmed}
}

// confirm finds the fault that a failure comes of, by running the scenario again with each of the run's faults alone, and reports it.
// The state was right before the last fault, so that is tried first. An earlier one may have left its harm in the subject's memory.
// A failure that does not recur is reported as unconfirmed.
func (r *results) confirm(ctx context.Context, failed runResult, rerun func(ID) (runResult, error)) error {
	if r.isConfirmed(failed.causes()) {
		r.addFailure(failed, finding.Unconfirmed, failed.causes()) // It only adds its ID to the confirmed finding.
		return nil
	}
	candidates := []ID{failed.id}
	var sentences []string
	for _, in := range failed.injections {
		sentences = append(sentences, in.sentence)
		if in.id != failed.id {
			candidates = append(candidates, in.id)
		}
	}
	var again runResult
	run := func(completed int, _ []ID) (_ map[ID]finding.Outcome, err error) {
		again, err = rerun(candidates[completed])
		return map[ID]finding.Outcome{failed.id: failed.outcome(again, completed == 0)}, err
	}
	standings, err := finding.Confirm(ctx, []ID{failed.id}, len(candidates), run)
	switch standing := standings[failed.id]; {
	case standing == finding.Confirmed && again.id == failed.id:
		r.addFailure(again, standing, append(again.causes(), failed.causes()...))
	case standing == finding.Confirmed:
		r.addFailure(again, standing, again.causes())
	case standing != finding.Refuted:
		failed.fault = strings.Join(sentences, " ")
		r.addFailure(failed, standing, failed.causes())
	case again.failure != nil:
		// The scenario also fails before any fault, which is reported in this failure's place.
		r.addFailure(again, finding.Unconfirmed, again.causes())
	}
	return err
}

// outcome says what a run with one fault has shown of a failed run. isLast says that the fault is the failed run's last.
func (v runResult) outcome(again runResult, isLast bool) finding.Outcome {
	switch {
	case again.failure != nil && again.fault != "" && v.fault != "":
		return finding.Recurred
	case isLast && again.failure == nil && again.slow, !isLast && again.failure != nil:
		return finding.Explained
	}
	return finding.Absent
}

// addFailure makes a finding of a failed run.
func (r *results) addFailure(v runResult, standing finding.Standing, causes []cause) {
	job := r.scenarioNamed(v.id.Scenario).job
	f := reports.Finding{
		ID: v.id.String(), Profile: job.Profile, Scenario: job.Name, Failure: *v.failure, Level: reports.Unproven,
		Fault: cmp.Or(v.fault, "The scenario failed before the fault's moment came."),
	}
	if v.obstacle != nil && v.fault != "" {
		f.Failure.Message += fmt.Sprintf("\nThe subject had %s to recover, in real time, since %v.", v.recovery, v.obstacle)
	}
	if standing == finding.Confirmed {
		f.Confirmed, f.Level = true, reports.Bug
	}
	if r.Command != nil {
		f.Command = r.Command(v.id)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.groups.add(f, standing, causes) && r.Found != nil {
		r.Found(f)
	}
}
