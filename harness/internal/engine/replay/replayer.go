package replay

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/engine/finding"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/reports"
)

// Options describes a Replayer.
type Options struct {
	// Kinds are the kinds of fault to inject.
	Kinds Catalog
	// Seed fixes the order of the replays.
	Seed int64
	// Budget is the time after which no more replays start. Zero means no limit.
	Budget time.Duration
	// Only, if set, is the one replay to run. Its kind must be among Kinds.
	Only *ID
	// UntilFound ends the run at its first confirmed finding.
	UntilFound bool
	// Command, if set, makes the command line that repeats a replay.
	Command func(ID) string
	// Found, if set, is told of each new cause, and again if it is confirmed only later.
	Found func(reports.Finding)
	// Progress, if set, is told after each replay how many have been tried.
	Progress func(tried, planned int)
}

// Replayer runs passing scenarios again, with one fault at a time. It serves one run, and is a runner.Replays.
type Replayer struct {
	Options

	mu        sync.Mutex
	scenarios map[string]*scenario
	// short has the replays that may end early. It is set before any of them runs.
	short sets.Set[ID]
}

// New makes a Replayer.
func New(o Options) *Replayer { return &Replayer{Options: o, scenarios: map[string]*scenario{}} }

func (p *Replayer) scenario(job runner.Job) *scenario {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.scenarios[job.ID()] == nil {
		if recorder, ok := job.Driver.(driver.Recorder); ok {
			job.Driver = recorder.Recording()
		}
		script, scripted := job.Driver.(driver.Scripted)
		p.scenarios[job.ID()] = &scenario{job: job, kinds: p.Kinds, runsCommands: scripted && script.RunsCommands()}
	}
	return p.scenarios[job.ID()]
}

func (p *Replayer) scenarioNamed(id string) *scenario {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.scenarios[id]
}

// Record lets the ordinary run of a job serve as its clean run.
func (p *Replayer) Record(job runner.Job) runner.Hooks {
	return p.scenario(job).recorder(driver.RealTime)
}

// Run replays the jobs, which have passed. An error is a fault of the harness, or means that nothing
// was decided. It comes with what was found until then.
func (p *Replayer) Run(ctx context.Context, r *runner.Runner, jobs []runner.Job) (*reports.Perturbation, error) {
	results := &results{Replayer: p, report: &reports.Perturbation{Kinds: p.Kinds.Names(), Seed: p.Seed}}
	plans := make([][]ID, len(jobs))
	runsAlone := func(i int) bool { return jobs[i].Exclusive != "" }
	r.Each(len(jobs), runsAlone, func(i int) { plans[i] = p.plan(ctx, r, jobs[i], results) })
	ids := slices.Concat(plans...)
	results.expect(ids)

	firsts, rest := order(ids, p.Seed)
	p.short = shortOnes(slices.Concat(slices.Concat(firsts, rest)...))
	p.runChains(ctx, r, results, firsts, rest)
	return results.report, results.conclude(len(jobs))
}

// plan lists the replays of a job, and first makes its clean run if the ordinary one could not serve.
func (p *Replayer) plan(ctx context.Context, r *runner.Runner, job runner.Job, results *results) (ids []ID) {
	sc, faultless := p.scenario(job), ID{Scenario: job.ID()}
	if sc.isPaced() {
		if err := sc.reproduce(ctx, r); err != nil {
			results.giveUp(err)
			return nil
		}
	} else if len(sc.recordings()) == 0 {
		outcome := sc.runClean(ctx, r)
		if outcome.Error != "" {
			results.fail(faultless, errors.New(outcome.Error))
		} else if outcome.Failure != nil {
			const sentence = "There was no fault: the scenario passed once, and failed when it was run again. It cannot be replayed."
			results.addFailure(runResult{id: faultless, fault: sentence, failure: outcome.Failure}, finding.Unconfirmed, nil)
		}
	}
	if len(sc.recordings()) == 0 {
		return nil
	}
	if sc.failsWithoutFault() {
		ids = append(ids, faultless)
	}
	subject := ""
	if job.Sandbox.Subject != nil {
		subject = job.Sandbox.Subject.Name
	}
	for kind, points := range sc.recordings()[0].points {
		for _, at := range points {
			if !sc.canRejoin() {
				at.Step, at.AtEnd = "", false
			}
			at.Index = slices.Index(sc.recordings()[0].steps, at.Step) + 1
			if _, possible := sc.jobFor(at); possible {
				ids = append(ids, ID{Scenario: job.ID(), Kind: kind, Point: at, Subject: subject})
			}
		}
	}
	if p.Only == nil {
		return ids
	}
	// The planned replay knows what the text of an ID does not say, such as the step to leave unchecked.
	if i := slices.IndexFunc(ids, func(id ID) bool { return id.String() == p.Only.String() }); i >= 0 {
		return ids[i : i+1]
	}
	return []ID{*p.Only}
}
