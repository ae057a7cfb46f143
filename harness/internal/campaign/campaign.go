// Package campaign runs passing scenarios again, with one fault at a time.
package campaign

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/driver"
	"github.com/reconform/reconform/harness/internal/limits"
	"github.com/reconform/reconform/harness/internal/replay"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/reports"
)

// Options describes a Campaign.
type Options struct {
	// Kinds are the kinds of fault to inject.
	Kinds replay.Catalog
	// Seed fixes the order of the replays.
	Seed int64
	// Budget is the time after which no more replays start. Zero means no limit.
	Budget time.Duration
	// Only, if set, is the one replay to run. Its kind must be among Kinds.
	Only *replay.ID
	// UntilFound ends the campaign at its first confirmed finding.
	UntilFound bool
	// Command, if set, makes the command line that repeats a replay.
	Command func(replay.ID) string
	// Found, if set, is told of each new cause, and again if it is confirmed only later.
	Found func(reports.Finding)
	// Progress, if set, is told after each replay how many have been tried.
	Progress func(tried, planned int)
}

// Campaign is the replays of one run. It is a runner.Replays.
type Campaign struct {
	Options

	mu     sync.Mutex
	trials map[string]*trial
	// short has the replays that may end early. It is set before any of them runs.
	short sets.Set[replay.ID]
}

// New makes a Campaign.
func New(o Options) *Campaign { return &Campaign{Options: o, trials: map[string]*trial{}} }

func (c *Campaign) trial(job runner.Job) *trial {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trials[job.ID()] == nil {
		if recorder, ok := job.Driver.(driver.Recorder); ok {
			job.Driver = recorder.Recording()
		}
		script, scripted := job.Driver.(driver.Scripted)
		c.trials[job.ID()] = &trial{job: job, kinds: c.Kinds, runsCommands: scripted && script.RunsCommands()}
	}
	return c.trials[job.ID()]
}

// Record lets the ordinary run of a job serve as its clean run.
func (c *Campaign) Record(job runner.Job) runner.Hooks { return c.trial(job).recorder() }

// Run replays the jobs, which have passed. An error is a fault of the harness, or means that nothing
// was decided. It comes with what was found until then.
func (c *Campaign) Run(ctx context.Context, r *runner.Runner, jobs []runner.Job) (*reports.Perturbation, error) {
	tally := &tally{Campaign: c, result: &reports.Perturbation{Kinds: c.Kinds.Names(), Seed: c.Seed}}
	plans := make([][]replay.ID, len(jobs))
	r.Each(len(jobs), func(i int) bool { return jobs[i].Exclusive != "" }, func(i int) { plans[i] = c.plan(ctx, r, jobs[i], tally) })
	ids := slices.Concat(plans...)
	tally.expect(ids)

	firsts, rest := replay.Order(ids, c.Seed)
	c.short = replay.Short(slices.Concat(firsts, rest))
	started := time.Now()
	for _, ids := range [][]replay.ID{firsts, rest} {
		r.Each(len(ids), func(i int) bool { return c.trials[ids[i].Scenario].job.Exclusive != "" }, func(i int) { c.runOne(ctx, r, ids[i], started, tally) })
	}
	return tally.result, tally.conclude(len(jobs))
}

// runOne runs a replay with its confirmation, all on one control plane, unless the campaign has ended meanwhile.
func (c *Campaign) runOne(ctx context.Context, r *runner.Runner, id replay.ID, started time.Time, tally *tally) {
	ended := func() bool {
		if tally.done() || ctx.Err() != nil || r.Env.Err() != nil {
			return true
		}
		late := c.Budget > 0 && time.Since(started) > c.Budget
		if late {
			tally.skip()
		}
		return late
	}
	if ended() {
		return
	}
	defer c.trials[id.Scenario].takeTurn()()
	reserved, release, err := r.Reserve(ctx)
	if err != nil {
		tally.fail(id, err)
		return
	}
	defer release()
	if !ended() {
		ran, err := c.try(ctx, reserved, id, tally)
		tally.add(id, ran, err)
	}
}

// plan lists the replays of a job, and first makes its clean run if the ordinary one could not serve.
func (c *Campaign) plan(ctx context.Context, r *runner.Runner, job runner.Job, tally *tally) (ids []replay.ID) {
	t, faultless := c.trial(job), replay.ID{Scenario: job.ID()}
	if t.isPaced() {
		if err := t.reproduce(ctx, r); err != nil {
			tally.giveUp(err)
			return nil
		}
	} else if len(t.recordings()) == 0 {
		outcome := t.runClean(ctx, r)
		if outcome.Error != "" {
			tally.fail(faultless, errors.New(outcome.Error))
		} else if outcome.Failure != nil {
			tally.found(c.finding(t, faultless, "There was no fault: the scenario passed once, and failed when it was run again. It cannot be replayed.", outcome.Failure), nil)
		}
	}
	if len(t.recordings()) == 0 {
		return nil
	}
	if t.failsWithoutFault() {
		ids = append(ids, faultless)
	}
	subject := ""
	if job.Sandbox.Subject != nil {
		subject = job.Sandbox.Subject.Name
	}
	for kind, points := range t.recordings()[0].points {
		for _, p := range points {
			if _, possible := t.jobFor(p); possible {
				ids = append(ids, replay.ID{Scenario: job.ID(), Kind: kind, Point: p, Subject: subject})
			}
		}
	}
	if c.Only == nil {
		return ids
	}
	// The planned replay knows what the text of an ID does not say, such as the step to leave unchecked.
	if i := slices.IndexFunc(ids, func(id replay.ID) bool { return id.String() == c.Only.String() }); i >= 0 {
		return ids[i : i+1]
	}
	return []replay.ID{*c.Only}
}

func (c *Campaign) finding(t *trial, id replay.ID, fault string, failure *reports.Failure) reports.Finding {
	f := reports.Finding{ID: id.String(), Profile: t.job.Profile.Name, Scenario: t.job.Name, Fault: fault, Failure: *failure}
	if c.Command != nil {
		f.Command = c.Command(id)
	}
	return f
}

// try runs a replay, and again, whole and with more patience, if it fails for a cause that is not yet confirmed. One whose fault never struck has not run.
func (c *Campaign) try(ctx context.Context, r *runner.Runner, id replay.ID, tally *tally) (ran bool, _ error) {
	t, wait := c.trials[id.Scenario], patience{heal: limits.Time.Patience, recover: limits.Time.Recovery}
	first, err := t.replay(ctx, r, id, wait, c.short.Has(id))
	if err != nil || first.failure == nil {
		return err == nil && first.fault != "", err
	}
	finding, causes := c.finding(t, id, cmp.Or(first.fault, "The scenario failed before the fault's moment came."), first.failure), first.causes(id)
	if tally.isConfirmed(causes) {
		tally.found(finding, causes)
		return true, nil
	}
	// A subject that backs off gets as long as the scenario's own asserts would give it. No wait undoes a deletion, though.
	wait.recover = max(t.job.Timeout, wait.recover)
	if first.difference == nil || !first.difference.Lasts() {
		wait.heal = max(t.job.Timeout, wait.heal)
	}
	second, err := t.replay(ctx, r, id, wait, false)
	switch {
	case second.failure != nil && second.fault != "" && first.fault != "":
		finding, causes = c.finding(t, id, second.fault, second.failure), append(second.causes(id), causes...)
		finding.Confirmed = true
	case err == nil && second.failure == nil && second.slow:
		return true, nil
	}
	tally.found(finding, causes)
	return true, err
}
