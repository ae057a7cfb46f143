package explore

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/explore/queue"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/project/samples"
	"github.com/reconform/reconform/reports"
)

// The ranks of tasks. Those of variants begin a little below zero.
const (
	confirmRank = -100
	surveyRank  = -50
	standInRank = 2
	// followUpDelay puts off the less fruitful checks on any input but the base.
	followUpDelay = 2
	// farther puts off the variants of any sample but one that makes the operator work.
	farther = 4
	// samplesPerRank keeps a project with many samples from spending its budget on them alone.
	samplesPerRank = 4
)

// aspectRanks puts the checks that act on a sample in the order of their yield for their cost. Any other has rank zero.
var aspectRanks = map[string]int{
	"cleanup foreground": 3, "cleanup namespace": 3, "drift edit": 3, "neighbours name": 2, "order changed": 2,
	"faults crash": 2, "faults deletion": 2, "faults stale": 4, "faults error": 7, "faults watch": 7,
}

// planned is a history that is to be run.
type planned struct {
	rank int
	// build makes it when its turn comes, as a plan may have many thousands.
	build func() history.History
	// path is the field that it varies, if any.
	path string
	// followUp says that the sample's checks are to be run on its first object too, if that makes the operator do something new.
	followUp bool
	// onRefusal, if set, is called when its first object is refused.
	onRefusal func(context.Context)
}

// creation is the history that only creates a sample, or a variant of it. It provides what any of the contents refers to.
func (k *kind) creation(sample samples.Sample, contents ...inputs.Content) history.History {
	return history.History{Companions: k.placement.Companions(sample, contents...), Steps: []history.Step{{Verb: history.Create, Object: k.placement.Instance(contents[0])}}}
}

// plan lists a kind's histories. The same project gives the same list.
func (e *explorer) plan(k *kind) []planned {
	base := *k.base
	created := k.creation(base, base.Object.Object)
	plan := e.planChecks(k, created, 0, nil)
	for _, length := range []int{validation.DNS1123LabelMaxLength, validation.DNS1123SubdomainMaxLength} {
		long := created.Instance().DeepCopy()
		long.SetName((long.GetName() + "-" + strings.Repeat("x", length))[:length])
		h := history.History{Companions: created.Companions, Steps: []history.Step{{Verb: history.Create, Object: long}, {Verb: history.Delete}}}
		plan = append(plan, planned{rank: 2, build: func() history.History { return h }})
	}
	for _, v := range k.generator(base).Variants(base.Object.Object, nil) {
		plan = append(plan, e.planRepairable(k, base, v))
	}
	// Each further sample lends its values to the fields that no earlier one sets.
	covered := []inputs.Content{base.Object.Object}
	for i, sample := range k.samples {
		if sample.Unstructured == base.Unstructured {
			continue
		}
		plan = append(plan, planned{rank: 1 + i/samplesPerRank, followUp: true, build: func() history.History {
			return k.creation(sample, sample.Object.Object).With(e.check("conversion", "", k.hasVersions())...).With(history.Step{Verb: history.Delete})
		}})
		for _, v := range k.generator(sample).Variants(sample.Object.Object, covered) {
			v.Rank += farther
			plan = append(plan, e.planVariant(k, sample, v))
		}
		covered = append(covered, sample.Object.Object)
	}
	return plan
}

// planIdle only creates the variants of a sample for which the operator writes nothing. Its webhooks and its reconciles may still panic.
func (k *kind) planIdle() (plan []planned) {
	for _, v := range k.generator(*k.base).Variants(k.base.Object.Object, nil) {
		plan = append(plan, planned{rank: v.Rank + farther, path: v.Path.String(), build: func() history.History { return k.creation(*k.base, v.To) }})
	}
	return plan
}

func (e *explorer) planVariant(k *kind, sample samples.Sample, v inputs.Variant) planned {
	return planned{rank: v.Rank, path: v.Path.String(), followUp: true, build: func() history.History { return e.vary(k, sample, v) }}
}

func (e *explorer) planRepairable(k *kind, sample samples.Sample, v inputs.Variant) planned {
	p := e.planVariant(k, sample, v)
	p.onRefusal = func(ctx context.Context) { e.repair(ctx, k, sample, v) }
	return p
}

// check is the step for a check, if it has been chosen and applies.
func (e *explorer) check(name, aspect string, applies bool) []history.Step {
	if c, chosen := e.checks[name]; chosen && applies {
		return []history.Step{{Verb: history.Check, Check: c, Aspect: aspect}}
	}
	return nil
}

// planChecks lists a history for each way in which a check can act on an object that has been created.
// If resources is not nil, the rest of what the operator makes has been checked before.
func (e *explorer) planChecks(k *kind, created history.History, rank int, resources []schema.GroupResource) (plan []planned) {
	for _, c := range checks.All() {
		applies, listed := map[string]bool{"conversion": k.hasVersions(), "upgrade": e.Project.Older != nil, "order": len(created.Companions) > 0}[c.Name]
		for _, aspect := range c.Aspects {
			at, narrowed := rank+aspectRanks[c.Name+" "+aspect], c.Narrow(aspect, resources)
			if narrowed != aspect {
				at -= min(2, at-rank) // It is now as cheap as any.
			} else if resources != nil && at > rank {
				at += followUpDelay
			}
			if step := e.check(c.Name, narrowed, applies || !listed); step != nil {
				plan = append(plan, planned{rank: at, build: func() history.History { return created.With(step...) }})
			}
		}
	}
	return plan
}

// vary creates the variant, goes to what it is a variant of, and comes back. An operator that ignores the field is back where it began, so the first update is judged too.
func (e *explorer) vary(k *kind, sample samples.Sample, v inputs.Variant) history.History {
	h := k.creation(sample, v.To, v.From)
	fromBase := sample.Unstructured == k.base.Unstructured && reflect.DeepEqual(v.From, sample.Object.Object)
	return h.With(slices.Concat(
		e.check("restart", checks.ReconcilesOnly, v.Unordered),
		[]history.Step{{Verb: history.Update, Object: k.placement.Instance(v.From)}}, e.check("update", "", v.FromSample),
		[]history.Step{{Verb: history.Update, Object: h.Instance()}}, e.check("update", "", true),
		e.check("effect", v.Path.String(), v.Meaningful && fromBase), e.check("conversion", "", k.hasVersions()),
		[]history.Step{{Verb: history.Delete}},
	)...)
}

// share shuffles a plan by the seed, and keeps this shard's part of it.
func (e *explorer) share(plan []planned) (own []planned) {
	rand.New(rand.NewPCG(uint64(e.Seed), 0)).Shuffle(len(plan), func(i, j int) { plan[i], plan[j] = plan[j], plan[i] })
	slices.SortStableFunc(plan, func(a, b planned) int { return a.rank - b.rank })
	for i, p := range plan {
		if e.Shards == 0 || i%e.Shards == e.Shard {
			own = append(own, p)
		}
	}
	return own
}

func (e *explorer) newRun(k *kind, h history.History) *history.Run {
	return &history.Run{History: h, Pace: k.pace(), Children: k.expectedChildren(h), Memory: &probe.Memory{Shared: &k.memory}, Passive: e.passive()}
}

func (e *explorer) schedule(k *kind, plan []planned) {
	e.ledger.notePlanned(k, len(plan))
	tasks := make([]queue.Task, len(plan))
	for i, p := range plan {
		tasks[i] = queue.Task{Group: k.name(), Rank: p.rank, Run: func(ctx context.Context) {
			run := e.newRun(k, p.build())
			if run.Hasty = true; e.attempt(ctx, k.name()+" "+p.path, run) {
				if run.Refusal == nil {
					e.ledger.noteRan(k, p.path)
				} else if e.ledger.noteRan(k, ""); p.onRefusal != nil {
					p.onRefusal(ctx)
				}
				e.review(k, p, run)
			}
		}}
	}
	e.queue.Push(tasks...)
}

// review takes account of a run: it has its suspicions confirmed, and looks closer at an input that has made the operator do something new.
func (e *explorer) review(k *kind, p planned, run *history.Run) {
	e.ledger.noteJudged(k, p.path, run)
	for _, s := range run.Suspicions {
		if s = k.weigh(p.path, s); !e.ledger.claim(k, p.path, s.Problem) {
			continue
		}
		t := queue.Task{Group: k.name(), Rank: confirmRank, Urgent: true, Run: func(ctx context.Context) { e.confirm(ctx, k, p.path, s) }}
		if !e.checks[s.Check].Passive {
			t.Rank++ // What a passive check has seen is surer, and quicker to confirm.
		}
		if s.Level == reports.Advice {
			// The most promising inputs go first, and all advice together gets no more time than one kind.
			t.Rank, t.Urgent, t.Group = max(1, p.rank-1), false, string(reports.Advice)
		}
		e.queue.Push(t)
	}
	if !p.followUp || merit(run) < soundMerit {
		return
	}
	created := history.History{Companions: run.Companions, Steps: run.Steps[:1]}
	if resources := e.ledger.newResources(k, run); resources != nil {
		e.schedule(k, e.planChecks(k, created, max(1, p.rank), resources))
	} else if len(run.Companions) > 0 && e.ledger.isNew(k, "refers by "+checks.EffectCause(p.path)) {
		for _, aspect := range e.checks["order"].Aspects {
			e.schedule(k, []planned{{rank: p.rank + 2 + aspectRanks["order "+aspect], build: func() history.History { return created.With(e.check("order", aspect, true)...) }}})
		}
	}
}
