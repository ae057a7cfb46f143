package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/contrast"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/reports"
)

// This file is `reconform diff`. The base is surveyed and runs the plan, with no check. Then the head runs the same histories.
// The two then take turns to repeat the least input of each difference, until it has proved steady or has turned out to be noise.

// baseShare is the part of the budget in which the base runs its histories. The head needs as long, and then has to confirm.
const baseShare = 0.45

// side is one of the two versions.
type side int

const (
	baseSide side = iota
	headSide
)

// differ is one comparison. Its explorer's project is the base, and the other version is the head.
type differ struct {
	*explorer
	projects [2]*project.Project
	// budget and status are the whole comparison's, and the explorer's are for the base's part.
	budget time.Duration
	status func(line string)

	mu sync.Mutex
	// used has the rules that each side has used or lacked so far.
	used [2]sets.Set[string]
	// inputs are those that the base has run. samples has the one of each kind that the others are variants of.
	inputs  []*input
	samples map[*kind]*input
	// steady has the differences that the head has shown twice for some input.
	steady                    sets.Set[contrast.ID]
	compared, objects, values int
	// undecided counts the inputs that seemed to differ, and could not be run again.
	undecided int
}

// Diff compares o.Project with o.Base, and fills in the result. An error means that one of them could not be started.
func Diff(ctx context.Context, o Options, result *reports.Diff) error {
	if err := o.Base.Build(ctx); err != nil {
		return err
	}
	d, err := newDiffer(o)
	if err != nil {
		return err
	}
	return d.run(ctx, result)
}

func newDiffer(o Options) (*differ, error) {
	head := o.Project
	d := &differ{projects: [2]*project.Project{o.Base.Project, head}, budget: o.Budget, status: o.Status}
	d.samples, d.steady = map[*kind]*input{}, sets.New[contrast.ID]()
	d.used = [2]sets.Set[string]{{}, {}}
	// Here the other version is the later one.
	o.Project, o.Base, o.Checks = o.Base.Project, &Base{Project: head}, []string{}
	o.Budget = time.Duration(baseShare * float64(d.budget))
	o.Status = func(string) {
		if planned, ran := d.counts(); planned > 0 {
			d.status(fmt.Sprintf("%d of %d inputs have run on the base", ran, planned))
		}
	}
	e, err := newExplorer(o)
	if err != nil {
		return nil, err
	}
	e.Base, e.known = nil, nil
	for _, k := range e.others {
		e.redactor.Keep(k.names()...)
	}
	d.explorer, e.take, e.planKind = e, d.record, d.plan
	return d, nil
}

func (d *differ) run(ctx context.Context, result *reports.Diff) error {
	end := time.Now().Add(d.budget)
	if err := d.onSide(ctx, baseSide, func() {
		result.Versions.Kubernetes = d.cluster.kubernetes()
		_ = d.work(ctx) // The counts tell whether it has ended early.
	}); err != nil {
		return err
	}
	// A difference is still confirmed when the budget has run out.
	ctx, cancel := context.WithDeadlineCause(ctx, end.Add(d.budget/2+limits.Time.Overtime), errOvertime)
	defer cancel()
	var narrowed []*input
	err := d.onSide(ctx, headSide, func() {
		d.replay(ctx, end)
		d.confirm(ctx, headSide)
		narrowed = d.narrowOnHead(ctx)
	})
	for turn := baseSide; err == nil && ctx.Err() == nil && d.lost == nil && d.wanting(baseSide, headSide) != nil; turn = 1 - turn {
		err = d.onSide(ctx, turn, func() {
			d.narrowOnBase(ctx, narrowed)
			narrowed = nil
			d.confirm(ctx, turn)
		})
	}
	if err != nil && ctx.Err() == nil {
		return err
	}
	d.sumUp(result, context.Cause(ctx))
	return nil
}

var errOvertime = errors.New("the time ran out")

func (d *differ) onSide(ctx context.Context, s side, use func()) error {
	d.announce([]string{"the base", "the change"}[s])
	used, err := d.on(ctx, d.projects[s], func() {
		use()
		d.lost = cmp.Or(d.lost, d.cluster.lost())
	})
	d.noteUsed(s, used)
	if err != nil && s == baseSide {
		return fmt.Errorf("the base: %w", err)
	}
	return err
}

func (d *differ) noteUsed(s side, used []reports.Permission) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.used[s].Insert(contrast.Rules(used)...)
}

// plan adds the sample itself to a kind's plan, and the inputs that only the head's schema and samples suggest. Those come first.
func (d *differ) plan(k *kind) []planned {
	sample := planned{rank: knownRank, isSample: true, build: func() history.History { return d.ended(k, k.baseRun.History) }}
	plan, later := append(d.planOf(k), sample), d.counterpart(k)
	if later.generator(*k.base) == nil {
		return updatingOnce(plan)
	}
	later.place, later.setting, later.linger, later.slim = k.place, k.setting, k.linger, k.slim
	seen := sets.New[string]()
	for _, p := range plan {
		seen.Insert(inputs.Show(p.variant.To))
	}
	for _, s := range k.samples {
		seen.Insert(inputs.Show(s.Object.Object))
	}
	for _, v := range later.generator(*k.base).Variants(k.base.Object.Object, nil) {
		if !seen.Has(inputs.Show(v.To)) {
			v.Rank = changedRank
			plan = append(plan, d.planVariant(later, variant{Variant: v, sample: *k.base, isSlim: k.slim != nil}))
		}
	}
	for _, s := range later.samples[:later.given] {
		if !seen.Has(inputs.Show(s.Object.Object)) {
			plan = append(plan, planned{rank: changedRank, build: func() history.History { return d.ended(k, later.creation(s, s.Object.Object)) }})
		}
	}
	return updatingOnce(plan)
}

// updatingOnce leaves one variant of each field its updates, and has the others only created and deleted. An update costs a rollout.
func updatingOnce(plan []planned) []planned {
	isMeaningful := func(p planned) int { return map[bool]int{true: 0, false: 1}[p.variant.Meaningful] }
	slices.SortStableFunc(plan, func(a, b planned) int { return isMeaningful(a) - isMeaningful(b) })
	updated := sets.New[string]()
	for i, p := range plan {
		if updated.Has(p.field()) && p.isInput {
			plan[i].build = func() history.History {
				return p.build().Without(func(s history.Step) bool { return s.Verb == history.Patch })
			}
		}
		updated.Insert(p.field())
	}
	return plan
}

// record runs a history of the plan on the base.
func (d *differ) record(ctx context.Context, k *kind, p planned) {
	in := &input{kind: k, History: p.build(), field: p.field()}
	if !d.runOnce(ctx, in, baseSide) {
		return
	}
	k.countRun()
	d.mu.Lock()
	d.inputs = append(d.inputs, in)
	if p.isSample {
		d.samples[k] = in
	}
	d.mu.Unlock()
	if in.runs[baseSide][0].IsRefused() && p.variant.mayRepair {
		d.repair(ctx, k, p.variant)
	}
}

// replay runs the base's inputs on the head, until a deadline.
func (d *differ) replay(ctx context.Context, end time.Time) {
	sideBySide(d.explorer, d.inputs, func(in *input) {
		if time.Now().After(end) || !d.runOnce(ctx, in, headSide) {
			return
		}
		// A second run shows most random values for what they are.
		if in.compare(); in == d.samples[in.kind] || d.hasUnsteady(in) {
			d.runOnce(ctx, in, headSide)
			in.compare()
		}
		objects, values := in.runs[headSide][0].Size()
		d.mu.Lock()
		defer d.mu.Unlock()
		d.compared, d.objects, d.values = d.compared+1, d.objects+objects, d.values+values
		for _, found := range in.differences {
			d.steady.Insert(found.ID)
		}
		if in.differences == nil && in != d.samples[in.kind] {
			in.runs = [2][]contrast.Run{}
		}
		d.status(fmt.Sprintf("%d of %d inputs compared", d.compared, len(d.inputs)))
	})
}

func (d *differ) hasUnsteady(in *input) bool {
	open := slices.DeleteFunc(slices.Clone(in.differences), d.isUsedAnyway)
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(open, func(found contrast.Difference) bool { return !d.steady.Has(found.ID) })
}

// confirm repeats on one side what has to be repeated there. Each run may make another input the least of a difference.
func (d *differ) confirm(ctx context.Context, s side) {
	for wanted := d.wanting(s); wanted != nil && ctx.Err() == nil; wanted = d.wanting(s) {
		d.status(fmt.Sprintf("repeating %d inputs that differ", len(wanted)))
		sideBySide(d.explorer, wanted, func(in *input) {
			if d.runOnce(ctx, in, s) {
				in.compare()
			} else if ctx.Err() == nil {
				d.mu.Lock()
				defer d.mu.Unlock()
				in.differences = nil
				d.undecided++
			}
		})
	}
}

// wanting lists the least inputs of the differences that have not been run often enough on any of some sides.
func (d *differ) wanting(sides ...side) (wanted []*input) {
	for _, shown := range d.shown() {
		in := shown[0].input
		if !slices.Contains(wanted, in) && slices.ContainsFunc(sides, func(s side) bool { return len(in.runs[s]) < steadyRuns }) {
			wanted = append(wanted, in)
		}
	}
	return wanted
}
