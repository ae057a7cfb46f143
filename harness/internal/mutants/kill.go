package mutants

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/mutants/rewrite"
	"github.com/reconform/reconform/harness/internal/runner"
	"github.com/reconform/reconform/harness/internal/terminal"
	"github.com/reconform/reconform/internal/mutant"
)

// firstTimeout is the limit of a step in a first attempt. The second has the scenario's own.
const firstTimeout = 3 * time.Second

// Kill prints a line for each mutant, and returns how many were killed. An error means that some were not decided.
func (t *Trial) Kill(ctx context.Context, r *runner.Runner, mutants []rewrite.Point, w io.Writer) (killed int, _ error) {
	// A scenario that must run alone takes the lock for writing.
	var turn sync.RWMutex
	attempt := func(job runner.Job) runner.Outcome {
		lock := turn.RLocker()
		if job.Exclusive != "" {
			lock = &turn
		}
		lock.Lock()
		defer lock.Unlock()
		return r.Attempt(ctx, job, runner.Hooks{})
	}
	var mu sync.Mutex
	var errs []error
	r.Each(len(mutants), func(int) bool { return false }, func(i int) {
		dead, how, err := t.try(mutants[i], attempt)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil:
			errs = append(errs, fmt.Errorf("%s: %w", mutants[i], err))
		case dead:
			killed++
			fmt.Fprintf(w, "killed    %s\n          %s\n", mutants[i], terminal.Text(how))
		default:
			fmt.Fprintf(w, "SURVIVED  %s\n          %s\n", mutants[i], how)
		}
	})
	if ctx.Err() != nil {
		return killed, context.Cause(ctx)
	}
	fmt.Fprintf(w, "%d of %d mutants killed (%.1f%%)\n", killed, len(mutants), 100*float64(killed)/float64(len(mutants)))
	return killed, errors.Join(errs...)
}

// try runs the mutant's scenarios until one fails twice. Mutants that spin slow the others down, and one failure would overstate the kills.
func (t *Trial) try(p rewrite.Point, attempt func(runner.Job) runner.Outcome) (killed bool, how string, _ error) {
	jobs := t.jobsFor(p)
	if jobs == nil {
		return false, "it makes a difference in no scenario", nil
	}
	for _, job := range jobs {
		job = t.with(job, mutant.Variable, strconv.Itoa(p.Number))
		o := attempt(runner.ScenarioJob(job.Scenario, job.Sandbox.Subject, min(firstTimeout, job.Timeout)))
		if o.Failure != nil {
			o = attempt(job)
		}
		switch {
		case o.Error != "" || o.Skip != "":
			return false, "", fmt.Errorf("%s did not run: %s", job.ID(), o.Error+o.Skip)
		case o.Failure != nil && o.Failure.Step == "":
			return true, job.ID() + " failed", nil
		case o.Failure != nil:
			return true, job.ID() + " failed at step " + o.Failure.Step, nil
		}
	}
	return false, fmt.Sprintf("all that reach it passed (%d)", len(jobs)), nil
}

// jobsFor returns the scenarios in which a mutant makes a difference. Those come first that reach
// the rarest code in its file, and above all in its function, as they are the likeliest to be about it.
func (t *Trial) jobsFor(p rewrite.Point) (jobs []runner.Job) {
	const sameFunction = 10
	var order []int
	for i, r := range t.reached {
		if r[p.Number] {
			order = append(order, i)
		}
	}
	score := make([]int, len(t.jobs))
	for _, near := range t.program.Points {
		if near.File != p.File {
			continue
		}
		weight := len(order)
		if near.Function == p.Function {
			weight *= sameFunction
		}
		reaching := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !t.reached[i][near.Number] })
		for _, i := range reaching {
			score[i] += weight / len(reaching)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return score[b] - score[a] })
	for _, i := range order {
		jobs = append(jobs, t.jobs[i])
	}
	return jobs
}
