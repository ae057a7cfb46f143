package explore

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/reports"
)

// A history costs what the apiserver has to write, and a sample with many replicas makes it write the same things many times.
// So the variants of such a sample are tried slim, with its counts lowered. What a slim one cannot show is tried again at full size.

// ceilings has the highest value of each count in a slim input, by the keys of its path.
type ceilings map[fieldpath.Path]int64

const (
	// heavyWrites is the cost of a creation from which it pays to look for a slim one.
	heavyWrites = 40
	// largestCount is the largest number that is taken for a count, and maxCounts how many fields are tried as one.
	largestCount, maxCounts = 20, 5
)

// apply returns a copy of an input with the counts lowered.
func (c ceilings) apply(content inputs.Content) inputs.Content {
	content = runtime.DeepCopyJSON(content)
	var lower func(at fieldpath.Path, value any)
	lower = func(at fieldpath.Path, value any) {
		if items, isList := value.([]any); isList {
			for _, item := range items {
				lower(at, item)
			}
		}
		fields, _ := value.(map[string]any)
		for key, inner := range fields {
			count, isNumber := inner.(int64)
			if ceiling, isCount := c[at.Key(key)]; isCount && isNumber {
				fields[key] = min(count, ceiling)
			}
			lower(at.Key(key), inner)
		}
	}
	lower("", content)
	return content
}

// besides leaves a varied field as it is.
func (c ceilings) besides(field fieldpath.Path) ceilings {
	others := maps.Clone(c)
	delete(others, fieldpath.Of(field.Keys()...))
	return others
}

// countsIn lists the fields of a spec that may be counts, the shallow ones first.
func countsIn(content inputs.Content) []fieldpath.Path {
	found := sets.New[fieldpath.Path]()
	fieldpath.Leaves(content, nil, func(at fieldpath.Path, value any) {
		if count, isNumber := value.(int64); isNumber && count > 1 && count <= largestCount && at.Under("spec") {
			found.Insert(fieldpath.Of(at.Keys()...))
		}
	})
	paths := sets.List(found)
	slices.SortStableFunc(paths, func(a, b fieldpath.Path) int { return len(a.Keys()) - len(b.Keys()) })
	return paths[:min(len(paths), maxCounts)]
}

// learnSlim lowers each count of the base as far as the operator then makes the same sorts of children with fewer writes.
func (e *explorer) learnSlim(ctx context.Context, k *kind) {
	full, content := k.baseRun, k.base.Object.Object
	if cost(full) < heavyWrites {
		return
	}
	best, lowest := full, ceilings{}
	for _, path := range countsIn(content) {
		for _, ceiling := range []int64{1, 2} {
			lower := maps.Clone(lowest)
			lower[path] = ceiling
			t := k.quickTrial(k.creation(*k.base, lower.apply(content)), k.quietPeriod())
			if t.History.Digest() == best.Digest() || e.try(ctx, k.name(), t) != nil || !standsFor(t.Record, full) {
				continue
			}
			if cost(t.Record) < cost(best)*9/10 {
				best, lowest = t.Record, lower
			}
			break
		}
	}
	if cost(best) < cost(full)*3/4 {
		k.slim, k.slimRun = lowest, best
		k.memory.Keep(best)
		k.novelChildren(best.Now())
	}
}

func cost(r execute.Record) int { return len(r.Now().StepWrites()) }

// standsFor reports whether a creation has gone as well as another, and has made each resource that the other has.
// Where that has made several, it must make at least two, since a loop may go wrong after its first round.
func standsFor(slim, full execute.Record) bool {
	resources := func(r execute.Record) map[string]int {
		counts := map[string]int{}
		for _, child := range r.Now().Children(history.Instance) {
			counts[child.Key.Kind] = min(counts[child.Key.Kind]+1, 2)
		}
		return counts
	}
	return fitnessOf(slim) >= fitnessOf(full) && maps.Equal(resources(slim), resources(full))
}

// needsFullSize reports whether the history of a slim variant has left a doubt. The field may have no effect, or be refused,
// only because a count is low. And an update that reaches a new sort of child is to reach all the children of that sort once.
func (k *kind) needsFullSize(v variant, t *trial.Trial) (isVoid, isNew bool) {
	evidence, _ := k.evidenceIn(t.Result)
	if evidence == reports.NotReached || evidence == reports.NoEffect && v.Meaningful {
		return true, false
	}
	for i, step := range t.Record.Steps {
		for _, w := range t.Record.Frames[i].StepWrites() {
			isUpdate := step.Verb == history.Patch && w.IsWork() && w.Subresource == ""
			isNew = isUpdate && k.isNew("an update of "+w.Resource.String()) || isNew
		}
	}
	return false, isNew
}
