package mutants

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/printable"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/tools/mutants/rewrite"
	"github.com/reconform/reconform/internal/mutant"
	"github.com/reconform/reconform/reports"
)

const (
	// firstTimeout is the limit of a step in a first attempt. The second has the scenario's own.
	firstTimeout = 3 * time.Second
	// likeliest is how many scenarios meet a mutant alone, before it joins the other survivors.
	likeliest = 3
)

// hunt is one call of Kill.
type hunt struct {
	*Trial
	run func(runner.Job) runner.Outcome
	w   io.Writer
	// turn is held for writing by a scenario that must run alone.
	turn sync.RWMutex
	// needsTime says for each job whether it fails within firstTimeout even with no mutant.
	needsTime []func() bool

	mu   sync.Mutex
	dead sets.Set[int]
	errs []error
}

func (t *Trial) newHunt(run func(runner.Job) runner.Outcome, w io.Writer) *hunt {
	h := &hunt{Trial: t, run: run, w: w, dead: sets.New[int]()}
	for i := range t.jobs {
		h.needsTime = append(h.needsTime, sync.OnceValue(func() bool { return h.attempt(i, firstTimeout, nil) != nil }))
	}
	return h
}

// Kill prints a line for each mutant, and returns how many were killed. An error means that some were not decided.
//
// A mutant that its likeliest scenarios have passed will mostly pass the others too. So each of those runs once with all such mutants,
// and again with halves of them only if it fails. Mutants that hide one another there can only lower the score.
func (t *Trial) Kill(ctx context.Context, r *runner.Runner, mutants []rewrite.Point, w io.Writer) (killed int, _ error) {
	h := t.newHunt(func(job runner.Job) runner.Outcome { return r.Attempt(ctx, job, runner.Hooks{}) }, w)
	ranked, others := make([][]int, len(mutants)), make([][]rewrite.Point, len(t.jobs))
	for i, p := range mutants {
		ranked[i] = t.jobsFor(p)
		for _, job := range ranked[i][min(likeliest, len(ranked[i])):] {
			others[job] = append(others[job], p)
		}
	}
	never := func(int) bool { return false }
	r.Each(len(mutants), never, func(i int) {
		for _, job := range ranked[i][:min(likeliest, len(ranked[i]))] {
			h.sift(job, mutants[i:i+1])
		}
	})
	r.Each(len(t.jobs), never, func(job int) { h.sift(job, others[job]) })
	if ctx.Err() != nil {
		return h.dead.Len(), context.Cause(ctx)
	}
	for i, p := range mutants {
		if !h.dead.Has(p.Number) {
			fmt.Fprintf(w, "SURVIVED  %s\n          it makes a difference in %d scenarios\n", p, len(ranked[i]))
		}
	}
	fmt.Fprintf(w, "%d of %d mutants killed (%.1f%%)\n", h.dead.Len(), len(mutants), 100*float64(h.dead.Len())/float64(len(mutants)))
	return h.dead.Len(), errors.Join(h.errs...)
}

// sift kills those of the mutants that make a job fail twice, alone. Mutants that spin slow the others down, and one failure would overstate the kills.
func (h *hunt) sift(job int, mutants []rewrite.Point) {
	if mutants = h.living(mutants); len(mutants) == 0 || h.attempt(job, firstTimeout, mutants) == nil {
		return
	}
	timeout := h.jobs[job].Timeout
	if len(mutants) == 1 {
		if failure := h.attempt(job, timeout, mutants); failure != nil {
			h.bury(mutants[0], strings.TrimSpace(h.jobs[job].ID()+" failed "+failure.Step))
		}
		return
	}
	if h.needsTime[job]() && h.attempt(job, timeout, mutants) == nil {
		return
	}
	// Neighbours in the source are parted first, as it is often only together that they do harm.
	var halves [2][]rewrite.Point
	for i, p := range mutants {
		halves[i%2] = append(halves[i%2], p)
	}
	h.sift(job, halves[0])
	h.sift(job, halves[1])
}

// attempt runs a job with some mutants switched on, and returns its failure.
func (h *hunt) attempt(i int, timeout time.Duration, mutants []rewrite.Point) *reports.Failure {
	var numbers []string
	for _, p := range mutants {
		numbers = append(numbers, strconv.Itoa(p.Number))
	}
	job, lock := h.with(h.jobs[i], mutant.Variable, strings.Join(numbers, " ")), h.turn.RLocker()
	if job.Exclusive != "" {
		lock = &h.turn
	}
	lock.Lock()
	o := h.run(h.scenarios[job.ID()].Job(job.Sandbox.Subject, min(timeout, job.Timeout)))
	lock.Unlock()
	if o.Error != "" || o.Skip != "" {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.errs = append(h.errs, fmt.Errorf("%s did not run with %s: %s", job.ID(), mutants, o.Error+o.Skip))
	}
	return o.Failure
}

func (h *hunt) living(mutants []rewrite.Point) []rewrite.Point {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(mutants), func(p rewrite.Point) bool { return h.dead.Has(p.Number) })
}

func (h *hunt) bury(p rewrite.Point, how string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.dead.Has(p.Number) {
		h.dead.Insert(p.Number)
		fmt.Fprintf(h.w, "killed    %s\n          %s\n", p, printable.Text(how))
	}
}

// jobsFor returns the indexes of the scenarios in which a mutant makes a difference. Those come first that reach
// the rarest code in its file, and above all in its function, as they are the likeliest to be about it.
func (t *Trial) jobsFor(p rewrite.Point) (order []int) {
	const sameFunction = 10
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
	return order
}
