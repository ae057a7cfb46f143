package perturb

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/reports"
)

// Options describes a Campaign.
type Options struct {
	// Kinds is the result of the function of that name.
	Kinds []string
	// Seed fixes the order of the replays.
	Seed int64
	// Budget is the time after which no more replays start. Zero means no limit.
	Budget time.Duration
	// Only, if set, is the one replay to run.
	Only *ID
	// UntilFound ends the campaign at its first confirmed finding.
	UntilFound bool
	// Command makes the command line that repeats a replay.
	Command func(ID) string
	// Found, if set, is told of each finding, concurrently.
	Found func(reports.Finding)
	// Progress, if set, is told after each replay how many have been tried.
	Progress func(tried, planned int)
}

// Campaign is the replays of one run.
type Campaign struct {
	Options

	mu     sync.Mutex
	trials map[string]*trial
}

// New makes a Campaign.
func New(o Options) *Campaign { return &Campaign{Options: o, trials: map[string]*trial{}} }

func (c *Campaign) trial(job runner.Job) *trial {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trials[job.Dir] == nil {
		c.trials[job.Dir] = &trial{job: job}
	}
	return c.trials[job.Dir]
}

// Record is for runner.Runner.Hooks. It lets the ordinary run serve as the clean one.
func (c *Campaign) Record(job runner.Job) runner.Hooks { return c.trial(job).recorder() }

type replay struct {
	*trial
	id ID
}

// Run replays the jobs, which have passed. An error is a fault of the harness, and comes with what was found until then.
func (c *Campaign) Run(ctx context.Context, r *runner.Runner, jobs []runner.Job) (*reports.Perturbation, error) {
	started := time.Now()
	// A fault in a shared subject would hit every case that runs.
	shared := len(r.Env.Shared()) > 0
	replays := c.plan(ctx, r, jobs)
	result := &reports.Perturbation{Kinds: c.Kinds, Seed: c.Seed, Planned: len(replays)}

	var done atomic.Bool
	var firstErr error
	tried := 0
	r.Each(len(replays), func(i int) bool { return shared || replays[i].job.Exclusive != "" }, func(i int) {
		if done.Load() || ctx.Err() != nil || r.Env.Err() != nil || c.Budget > 0 && time.Since(started) > c.Budget {
			return
		}
		ran, finding, err := c.try(ctx, r, replays[i])
		if finding != nil && c.Found != nil {
			c.Found(*finding)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if err != nil {
			firstErr = cmp.Or(firstErr, fmt.Errorf("replay %s: %w", replays[i].id, err))
		}
		if ran {
			result.Ran++
		}
		if tried++; c.Progress != nil {
			c.Progress(tried, len(replays))
		}
		if finding != nil {
			result.Findings = append(result.Findings, *finding)
			done.Store(done.Load() || c.UntilFound && finding.Confirmed)
		}
	})
	slices.SortFunc(result.Findings, func(a, b reports.Finding) int { return cmp.Compare(a.ID, b.ID) })
	if c.Only != nil && result.Planned == 1 && result.Ran == 0 && firstErr == nil {
		firstErr = fmt.Errorf("the moment for the fault of %s never came", c.Only)
	}
	return result, firstErr
}

func (c *Campaign) plan(ctx context.Context, r *runner.Runner, jobs []runner.Job) (replays []replay) {
	for _, job := range jobs {
		t := c.trial(job)
		if t.recordings() == nil {
			r.Attempt(ctx, job, t.recorder())
		}
		if t.recordings() == nil {
			continue
		}
		if c.Only != nil {
			if c.Only.Scenario == job.ID() {
				replays = append(replays, replay{t, *c.Only})
			}
			continue
		}
		if t.troubled() {
			replays = append(replays, replay{t, ID{Scenario: job.ID()}})
		}
		for _, k := range kinds {
			if slices.Contains(c.Kinds, k.name) {
				for _, p := range k.plan(t.recordings()[0]) {
					replays = append(replays, replay{t, ID{Scenario: job.ID(), Kind: k.name, point: p}})
				}
			}
		}
	}
	// Sorting first makes the order independent of how the clean run's writes interleaved.
	slices.SortFunc(replays, func(a, b replay) int { return cmp.Compare(a.id.String(), b.id.String()) })
	rand.New(rand.NewPCG(uint64(c.Seed), 0)).Shuffle(len(replays), func(i, j int) { replays[i], replays[j] = replays[j], replays[i] })
	return replays
}

// try runs a replay, and again if it fails. One whose fault never struck has not run.
func (c *Campaign) try(ctx context.Context, r *runner.Runner, p replay) (ran bool, _ *reports.Finding, _ error) {
	first, err := p.replay(ctx, r, p.id)
	if err != nil || first.failure == nil {
		return err == nil && first.sentence != "", nil, err
	}
	finding := &reports.Finding{
		ID: p.id.String(), Profile: p.job.Profile.Name, Scenario: p.job.Name, Failure: *first.failure,
		Fault: cmp.Or(first.sentence, "The scenario failed before the fault's moment came."),
	}
	if c.Command != nil {
		finding.Command = c.Command(p.id)
	}
	second, err := p.replay(ctx, r, p.id)
	if second.failure != nil && second.sentence != "" && first.sentence != "" {
		finding.Confirmed, finding.Fault, finding.Failure = true, second.sentence, *second.failure
	}
	return true, finding, err
}
