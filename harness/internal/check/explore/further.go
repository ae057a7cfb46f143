package explore

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/checks"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
)

// This file plans the inputs that depend on what the operator has been seen to do.

const (
	// pairDelay puts off two fields together, since one alone is the likelier to matter.
	pairDelay = 3
	// maxFeatures bounds the variants of a kind that are tried together with other fields.
	maxFeatures = 8
)

// ownKeysIn lists the labels by which the children select Pods, and the variables of their containers.
func ownKeysIn(f *execute.Frame) inputs.OwnKeys {
	labels, variables := sets.New[string](), sets.New[string]()
	for _, child := range f.OwnChildren() {
		fieldpath.Leaves(child.Content.Object["spec"], nil, func(at fieldpath.Path, value any) {
			name, _ := value.(string)
			switch {
			case at.Under("selector") && !at.Under("selector.matchExpressions"):
				labels.Insert(at.Last())
			case at.Under("**.containers.env.name"):
				variables.Insert(name)
			}
		})
	}
	return inputs.OwnKeys{Labels: slices.Sorted(maps.Keys(labels)), Variables: slices.Sorted(maps.Keys(variables))}
}

// planCreation only creates an input, and deletes it.
func (e *explorer) planCreation(rank int, build func() history.History) planned {
	return planned{rank: rank, checks: e.chosen(judgesVariants), build: func() history.History {
		return build().With(history.Step{Verb: history.Delete, Target: history.Instance})
	}}
}

// planMembers creates the base beside each choice that a member has, as that may decide how the instance is rendered.
func (e *explorer) planMembers(k *kind) (plan []planned) {
	for i, m := range k.setting.members {
		for _, choice := range m.kind.generator(m.sample).Choices(m.sample.Object.Object) {
			other := k.setting
			other.members = slices.Clone(other.members)
			other.members[i].sample.Unstructured = &unstructured.Unstructured{Object: choice.To}
			plan = append(plan, e.planCreation(1, func() history.History { return other.creation(k, *k.base, k.base.Object.Object) }))
		}
	}
	return plan
}

// planFurther follows a variant up. isFeature says that it has made the operator create something new.
func (e *explorer) planFurther(k *kind, v variant, created *execute.Frame, isFeature bool) (plan []planned) {
	generator, rank := k.generator(v.sample), max(1, v.Rank)
	create := func(rank int, content inputs.Content) {
		plan = append(plan, e.planCreation(rank, func() history.History { return k.creation(v.sample, content) }))
	}
	if awkward, ok := generator.Awkwardly(v.Variant); ok && checks.WritesIntoText(created, inputs.Plain) {
		create(rank+1, awkward)
	}
	if !isFeature && !v.IsSwitch() || v.Path.Under("metadata") {
		return plan
	}
	// What the operator notes while a feature is on may keep it from going off again.
	there := v
	there.isForward, there.comesBack, there.mayRepair, there.Rank = true, true, false, rank+followUpDelay
	plan = append(plan, e.planVariant(k, there))

	k.mu.Lock()
	defer k.mu.Unlock()
	if !isFeature || len(k.features) == maxFeatures {
		return plan
	}
	to, _ := k.ends(v)
	pair := func(rank int, others []inputs.Variant) {
		for _, other := range others {
			if !other.Path.Under(v.Path) && !v.Path.Under(other.Path) {
				create(rank, generator.Beside(to, other))
			}
		}
	}
	pair(rank+1, k.features)
	pair(rank+pairDelay, generator.Settings(v.From))
	k.features = append(k.features, v.Variant)
	return plan
}
