package explore

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// The ranks of tasks. Those of variants begin a little below zero.
const (
	confirmRank    = -100
	surveyRank     = -50
	knownRank      = -30
	changedRank    = -10
	substituteRank = 2
	// doubtDelay puts off a suspicion for each time that its cause has come to nothing on other inputs.
	doubtDelay = 2
	// followUpDelay puts off the less fruitful checks on any input but the base.
	followUpDelay = 2
	// otherSampleDelay puts off the variants of the other samples, since the base is the one that is known to reconcile.
	otherSampleDelay = 4
	// partDelay puts off all but partTurns of a part's histories.
	partDelay, partTurns = 4, 3
	// samplesPerRank keeps a project with many samples from spending its budget on them alone.
	samplesPerRank = 4
)

// planned is a history that is to be run.
type planned struct {
	rank int
	// build makes it when its turn comes, as a plan may have many thousands.
	build func() history.History
	// checks judge it, beside the passive ones.
	checks   []checks.Check
	lastOnly bool
	// variant is set if it varies a field.
	variant variant
	// isInput says that it begins with an input of its own, for which the checks may plan further histories.
	isInput bool
	// isSample says that it only creates the kind's base, and deletes it.
	isSample bool
	// given is the file and the line of the project's sample that it creates as it is, if it does.
	given string
	// ledBy is the field whose variant it follows up, if it does.
	ledBy string
	// then is as in a checks.Planned.
	then func(execute.Record) []checks.Planned
}

// variant is a change to a sample.
type variant struct {
	inputs.Variant
	sample samples.Sample
	// mayRepair says that a near relation is to be tried if it is refused.
	mayRepair bool
	// isForward says that the history only goes from From to To.
	isForward bool
	// comesBack says that it then returns to From.
	comesBack bool
	// isSlim says that it is tried with the base's counts lowered.
	isSlim bool
}

// ends returns To and From as they are tried.
func (k *kind) ends(v variant) (to, from inputs.Content) {
	if !v.isSlim {
		return v.To, v.From
	}
	others := k.slim.besides(v.Path)
	return others.apply(v.To), others.apply(v.From)
}

// field is empty for a history that varies none.
func (p planned) field() string { return p.variant.Path.String() }

// origin is the field that has led to it. It is empty for a history of a sample.
func (p planned) origin() string { return cmp.Or(p.field(), p.ledBy) }

func (p planned) isJudgedBy(check string) bool {
	return slices.ContainsFunc(p.checks, func(c checks.Check) bool { return c.Name == check })
}

// planOf lists a kind's histories. The same project gives the same list.
func (e *explorer) planOf(k *kind) []planned {
	if !k.isActive {
		return k.planIdle()
	}
	base := *k.base
	plan := e.planChecks(k, checks.Input{Record: k.baseRun}, 0)
	for rank, length := range []int{validation.DNS1123LabelMaxLength, validation.DNS1123SubdomainMaxLength} {
		long := k.baseRun.Objects[history.Instance].DeepCopy()
		long.SetName((long.GetName() + "-" + strings.Repeat("x", length))[:length])
		plan = append(plan, planned{rank: 1 + rank, build: func() history.History { return k.baseRun.WithObject(history.Instance, long) }})
	}
	for _, v := range k.generator(base).Variants(base.Object.Object, nil) {
		plan = append(plan, e.planVariant(k, variant{Variant: v, sample: base, mayRepair: true, isSlim: k.slim != nil}))
	}
	own := ownKeysIn(k.baseRun.Now())
	for _, v := range slices.Concat(inputs.MetadataVariants(base.Object.Object, own), k.generator(base).Clashes(base.Object.Object, own)) {
		// A selector that is made from labels breaks when one is added, and not when one is taken away.
		plan = append(plan, e.planVariant(k, variant{Variant: v, sample: base, isSlim: k.slim != nil, isForward: true, comesBack: true}))
	}
	plan = append(plan, e.planMembers(k)...)
	// Each further sample lends its values to the fields that no earlier one sets.
	covered := []inputs.Content{base.Object.Object}
	versions := sets.New(k.generator(base))
	for i, sample := range k.samples {
		if sample.Unstructured == base.Unstructured {
			continue
		}
		asItIs := planned{
			rank: 1 + i/samplesPerRank, isInput: true, checks: e.chosen(judgesVariants),
			build: func() history.History { return e.ended(k, k.creation(sample, sample.Object.Object)) },
		}
		if i < k.given {
			asItIs.given = fmt.Sprint(sample.File, ":", sample.Line)
		}
		plan = append(plan, asItIs)
		variants := k.generator(sample).Variants(sample.Object.Object, covered)
		// The first sample of another version stands for all the fields that only that version has.
		if !versions.Has(k.generator(sample)) {
			isShared := func(v inputs.Variant) bool { return k.generator(base).Names(v.Path.String()) }
			own := slices.DeleteFunc(k.generator(sample).Variants(sample.Object.Object, nil), isShared)
			variants = append(slices.DeleteFunc(variants, func(v inputs.Variant) bool { return !isShared(v) }), own...)
		}
		for _, v := range variants {
			v.Rank += otherSampleDelay
			plan = append(plan, e.planVariant(k, variant{Variant: v, sample: sample}))
		}
		covered = append(covered, sample.Object.Object)
		versions.Insert(k.generator(sample))
	}
	if k.baseRun.IsPart() {
		putOffAllButFirst(plan)
	}
	return plan
}

// putOffAllButFirst leaves the first turns to the kinds that have children. A part only adds to a file of theirs, so less can go wrong.
func putOffAllButFirst(plan []planned) {
	// The first are those that ask for something, as they show best whether the kind has an effect.
	isTelling := func(p planned) int { return map[bool]int{true: 0, false: 1}[p.variant.Meaningful] }
	slices.SortStableFunc(plan, func(a, b planned) int { return cmp.Or(isTelling(a)-isTelling(b), a.rank-b.rank) })
	for i := range plan {
		if plan[i].rank += partDelay; i < partTurns {
			plan[i].rank = 0
		}
	}
}

func judgesVariants(c checks.Check) bool { return c.JudgesVariants }

// planIdle only creates the variants of a sample for which the operator makes nothing. Its webhooks and its reconciles may still panic.
func (k *kind) planIdle() (plan []planned) {
	for _, v := range k.generator(*k.base).Variants(k.base.Object.Object, nil) {
		plan = append(plan, planned{
			rank: v.Rank + otherSampleDelay, variant: variant{Variant: v, sample: *k.base},
			build: func() history.History { return k.creation(*k.base, v.To) },
		})
	}
	return plan
}

// planVariant creates the variant, goes to what it is a variant of, and comes back.
// An operator that ignores the field is then back where it began, so the first update is judged too.
func (e *explorer) planVariant(k *kind, v variant) planned {
	// A link has an effect only if there is something at its other end.
	if slices.ContainsFunc(k.links, func(l link) bool { return l.Path.Under(v.Path) }) {
		v.Meaningful = false
		// To cut the instance off from its members says little of the field.
		if k.setting.members != nil {
			v.Rank += otherSampleDelay
		}
	}
	return planned{rank: v.Rank, variant: v, isInput: !v.isForward, checks: e.chosen(judgesVariants), build: func() history.History {
		end, start := k.ends(v)
		h := k.creation(v.sample, end, start)
		to, from := h.Objects[history.Instance], k.instance(start)
		switch {
		case v.comesBack:
			return e.ended(k, k.forward(v).Updating(history.Instance, from))
		case v.isForward:
			return e.ended(k, k.forward(v))
		}
		return e.ended(k, h.Updating(history.Instance, from).Updating(history.Instance, to))
	}}
}

// forward creates what a variant is a variant of, and changes it.
func (k *kind) forward(v variant) history.History {
	end, start := k.ends(v)
	return k.creation(v.sample, end, start).WithObject(history.Instance, k.instance(start)).Updating(history.Instance, k.instance(end))
}

// ended adds what the checks want done to every input, and its deletion.
func (e *explorer) ended(k *kind, h history.History) history.History {
	for _, c := range e.chosen(func(c checks.Check) bool { return c.Extend != nil }) {
		h = h.With(c.Extend(checks.Input{Record: execute.Record{History: h}, Facts: k.facts})...)
	}
	return h.With(history.Step{Verb: history.Delete, Target: history.Instance})
}

// planChecks lists the histories that the checks want for an input.
func (e *explorer) planChecks(k *kind, in checks.Input, rank int) (plan []planned) {
	in.Facts, in.IsNew = k.facts, k.isNew
	for _, c := range e.chosen(func(c checks.Check) bool { return c.Plan != nil && (c.OfParts || !in.IsPart()) }) {
		input := in
		if c.PerWrite && in.Novel == nil && k.slim != nil {
			input.Record = k.slimRun
		}
		// A check that has planned and cannot run counts as one that has judged nothing.
		own := e.adopt(c, c.Plan(input), rank)
		if !c.AppliesTo(in.History) {
			continue
		}
		for _, p := range own {
			if in.Novel != nil && p.rank > rank {
				p.rank += followUpDelay
			}
			plan = append(plan, p)
		}
	}
	return plan
}

// adopt makes a check's histories a part of the plan.
func (e *explorer) adopt(c checks.Check, histories []checks.Planned, rank int) (plan []planned) {
	for _, p := range histories {
		e.notes.addPlanned(c.Name)
		plan = append(plan, planned{
			rank: rank + p.Rank, checks: []checks.Check{c}, lastOnly: p.LastOnly, then: p.Then,
			build: func() history.History { return p.History },
		})
	}
	return plan
}

// share shuffles a plan by the seed, and keeps this shard's part of it. A history's shard depends on nothing but the history,
// since shards may see the operator write in another order, and so plan other faults.
func (e *explorer) share(plan []planned) []planned {
	rand.New(rand.NewPCG(uint64(e.Seed), 0)).Shuffle(len(plan), func(i, j int) { plan[i], plan[j] = plan[j], plan[i] })
	return slices.DeleteFunc(plan, func(p planned) bool {
		return e.Shards > 1 && int(crc32.ChecksumIEEE([]byte(p.identity()))%uint32(e.Shards)) != e.Shard
	})
}

// identity leaves out the companions, whose keys are drawn anew by each run.
func (p planned) identity() string {
	if p.field() != "" {
		return p.field() + inputs.Show(p.variant.To)
	}
	h := p.build()
	steps := slices.DeleteFunc(slices.Clone(h.Steps), func(s history.Step) bool { return s.Patch != nil })
	return fmt.Sprint(steps, len(h.Steps), inputs.Show(h.Objects[history.Instance].Object))
}
