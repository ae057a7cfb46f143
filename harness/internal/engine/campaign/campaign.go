// Package campaign runs passing scenarios again, with one fault at a time.
package campaign

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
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
	c.short = replay.Short(slices.Concat(slices.Concat(firsts, rest)...))
	c.work(ctx, r, replay.NewQueue(c.isSerial, slices.Concat(c.aloneLast(firsts), c.aloneLast(rest))...), tally)
	return tally.result, tally.conclude(len(jobs))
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
			if !t.canRejoin() {
				p.Step = ""
			}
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
	f := reports.Finding{ID: id.String(), Profile: t.job.Profile, Scenario: t.job.Name, Fault: fault, Failure: *failure}
	if c.Command != nil {
		f.Command = c.Command(id)
	}
	return f
}
