package history

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Shrink returns the smallest History that it finds for which shows is still true. It asks that at most tries times.
func (h History) Shrink(tries int, shows func(History) bool) History {
	attempt := func(smaller History) bool {
		if tries--; tries < 0 || !shows(smaller) {
			return false
		}
		h = smaller
		return true
	}
	for _, fewer := range h.withFewerSteps() {
		if attempt(fewer) {
			break
		}
	}
	// A field that all writes have in common is no part of the change. At first all of them go at once, and then one by one.
	if common := h.commonFields(); len(common) > 0 && !attempt(h.without(common...)) && len(common) > 1 {
		for _, field := range common {
			attempt(h.without(field))
		}
	}
	if len(h.Companions) > 0 {
		tries = max(tries, 1)
		attempt(History{Steps: h.Steps})
	}
	return h
}

// Essence leaves out the steps that cannot matter to its last check.
func (h History) Essence() History {
	if h.Steps[len(h.Steps)-1].Check.ComparesLastTwo() {
		return append(h.withFewerSteps(), h)[0]
	}
	return h
}

// withFewerSteps lists shorter histories that end in the same check, the shortest first.
func (h History) withFewerSteps() (candidates []History) {
	last := len(h.Steps) - 1
	var writes []*unstructured.Unstructured
	var tail []Step
	for _, step := range h.Steps[:last] {
		if step.Object != nil {
			writes, tail = append(writes, step.Object), nil
		} else {
			tail = []Step{step}
		}
	}
	final := []Step{{Verb: Create, Object: writes[len(writes)-1]}}
	starts := [][]Step{final}
	if len(writes) > 1 {
		starts = append(starts, []Step{{Verb: Create, Object: writes[len(writes)-2]}, {Verb: Update, Object: writes[len(writes)-1]}})
	}
	check := h.Steps[last].Check
	if check.ComparesLastTwo() {
		starts = starts[len(starts)-1:]
	}
	// A passive check may have seen what the step before it has caused, such as a panic at the deletion.
	tails := [][]Step{nil}
	if check.Passive && tail != nil {
		tails = append(tails, tail)
	}
	for _, start := range starts {
		for _, tail := range tails {
			if steps := slices.Concat(start, tail, h.Steps[last:]); len(steps) < len(h.Steps) {
				candidates = append(candidates, History{h.Companions, steps})
			}
		}
	}
	return candidates
}

// commonFields lists the fields of the spec that are the same in all writes.
func (h History) commonFields() (names []string) {
	spec, _ := h.Instance().Object["spec"].(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if !slices.ContainsFunc(h.Steps, func(step Step) bool {
			if step.Object == nil {
				return false
			}
			other, _, _ := unstructured.NestedFieldNoCopy(step.Object.Object, "spec", name)
			return !reflect.DeepEqual(other, spec[name])
		}) {
			names = append(names, name)
		}
	}
	return names
}

func (h History) without(fields ...string) History {
	h.Steps = slices.Clone(h.Steps)
	for i, step := range h.Steps {
		if step.Object != nil {
			h.Steps[i].Object = step.Object.DeepCopy()
			for _, name := range fields {
				unstructured.RemoveNestedField(h.Steps[i].Object.Object, "spec", name)
			}
		}
	}
	return h
}
