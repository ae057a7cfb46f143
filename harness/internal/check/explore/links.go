package explore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// This file finds out from the schemas which kinds may belong together, and ties objects of them to each other.

// A link is a field of one kind that may name or select others.
type link struct {
	inputs.Link
	targets []*kind
}

// connect gives each kind its model and its links. A kind of the same API group is preferred to one of another.
func connect(all []*kind) {
	for _, k := range all {
		k.model = modelOf(k, all)
	}
	for _, k := range all {
		for _, l := range k.generator(k.model).Links() {
			// A field that is called like the kind itself, as the type of a parser may be, names nothing.
			if l.MayMean(k.name()) && strings.EqualFold(l.Path.Last(), l.Word) {
				continue
			}
			targets := slices.DeleteFunc(slices.Clone(all), func(o *kind) bool { return o == k || o.isForeign || !l.MayMean(o.name()) })
			near := slices.DeleteFunc(slices.Clone(targets), func(o *kind) bool { return o.crd.Spec.Group != k.crd.Spec.Group })
			if len(near) > 0 {
				targets = near
			}
			for _, target := range targets {
				if !slices.Contains(target.referrers, k) {
					target.referrers = append(target.referrers, k)
				}
			}
			if len(targets) > 0 {
				k.links = append(k.links, link{l, targets})
			}
		}
	}
}

func asks(content inputs.Content) bool {
	spec, _ := content["spec"].(inputs.Content)
	return len(spec) > 0
}

// soundSamples are the project's that ask for something and fit the schema.
func (k *kind) soundSamples() []samples.Sample {
	return slices.DeleteFunc(slices.Clone(k.samples[:k.given]), func(s samples.Sample) bool {
		return !k.isForeign && (len(k.prune(s.DeepCopy())) > 0 || !asks(s.Object.Object))
	})
}

// modelOf picks the sample that stands for a kind in a set.
// Where none is sound, the least object borrows from its neighbours' samples, or else gets one setting.
func modelOf(k *kind, all []*kind) samples.Sample {
	if sound := k.soundSamples(); len(sound) > 0 {
		return sound[0]
	}
	model := k.samples[k.given]
	var lenders []inputs.Content
	for _, other := range all {
		if other.crd.Spec.Group == k.crd.Spec.Group && other.given > 0 {
			lenders = append(lenders, other.samples[0].Object.Object)
		}
	}
	content := k.generator(model).Borrowing(model.Object.Object, lenders...)
	if settings := k.generator(model).Settings(content); !asks(content) && settings != nil {
		content = settings[0].To
	}
	model.Unstructured = &unstructured.Unstructured{Object: maps.Clone(content)}
	// Some operators select their Pods by the instance's labels.
	model.SetLabels(map[string]string{"app": strings.ToLower(k.name())})
	return model
}

// withNamed adds to a set a kind, and all that it may name. What it only selects may be absent.
func withNamed(set []*kind, k *kind) []*kind {
	if slices.Contains(set, k) {
		return set
	}
	set = append(slices.Clip(set), k)
	for _, l := range k.links {
		for _, target := range l.targets {
			if !l.IsSelector && target.isWatched {
				set = withNamed(set, target)
			}
		}
	}
	return set
}

// maxHops is how many referrers are added one after another, as from a filter over a configuration to the workload.
const maxHops = 2

// setsAround lists sets that begin with a kind: that with all that it names, and then those with kinds that refer to these.
func setsAround(k *kind, onlyNamed bool) (all [][]*kind) {
	add := func(set []*kind) bool {
		isKnown := slices.ContainsFunc(all, func(other []*kind) bool {
			return len(other) == len(set) && !slices.ContainsFunc(set, func(one *kind) bool { return !slices.Contains(other, one) })
		})
		if !isKnown && len(set) > 1 && len(set) <= maxSiblings {
			all = append(all, set)
		}
		return !isKnown
	}
	last := [][]*kind{withNamed(nil, k)}
	add(last[0])
	named := len(all)
	for hop := 0; hop < maxHops && !onlyNamed; hop++ {
		var next [][]*kind
		for _, set := range last {
			for _, one := range set {
				for _, referrer := range one.referrers {
					if larger := withNamed(set, referrer); referrer.isWatched && add(larger) {
						next = append(next, larger)
					}
				}
			}
		}
		last = next
	}
	// The kind that nothing refers to is mostly the one that gets a workload. One that has a sample is the likelier to work.
	doubt := func(set []*kind) int {
		roots := slices.DeleteFunc(slices.Clone(set[1:]), func(one *kind) bool { return one.referrers != nil })
		switch {
		case len(roots) == 0:
			return 2
		case slices.ContainsFunc(roots, func(one *kind) bool { return one.given == 0 }):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all[named:], func(a, b []*kind) int { return cmp.Or(doubt(a)-doubt(b), len(a)-len(b)) })
	all = all[:min(len(all), maxSets)]
	// A kind that only selects others does nothing without one of them.
	if i := slices.IndexFunc(k.links, func(l link) bool { return l.IsSelector }); i >= 0 && len(all) > named {
		all = slices.Insert(all, named+1, withNamed(all[named], k.links[i].targets[len(k.links[i].targets)-1]))
	}
	return all
}

// wire makes an object of each kind of a set, in which each link leads to the others that it may mean.
// The first is made from the given sample.
func wire(set []*kind, first samples.Sample) []member {
	objects, isNamed := map[*kind]*unstructured.Unstructured{}, map[*kind]bool{}
	for _, k := range set {
		objects[k] = k.model.DeepCopy()
		objects[k].SetName("other-" + strings.ToLower(k.name()))
	}
	objects[set[0]] = first.DeepCopy()
	for _, k := range set {
		for _, l := range k.links {
			targets := slices.DeleteFunc(slices.Clone(l.targets), func(target *kind) bool { return objects[target] == nil })
			if len(targets) == 0 {
				continue
			}
			var value any
			if l.IsSelector {
				key := "selected-as-" + l.Word
				value = inputs.Content{"matchLabels": inputs.Content{key: key}}
				for _, target := range targets {
					objects[target].SetLabels(labels.Merge(objects[target].GetLabels(), labels.Set{key: key}))
				}
			} else {
				name := "the-" + l.Word
				if i := slices.IndexFunc(targets, func(target *kind) bool { return isNamed[target] }); i >= 0 {
					name = objects[targets[i]].GetName()
				}
				for _, target := range slices.DeleteFunc(targets, func(target *kind) bool { return isNamed[target] }) {
					objects[target].SetName(name)
					isNamed[target] = true
				}
				value = name
			}
			objects[k].Object = k.generator(k.model).With(objects[k].Object, l.Path, value)
		}
	}
	members := make([]member, len(set))
	for i, k := range set {
		members[i] = member{k, k.model}
		members[i].sample.Unstructured = objects[k]
	}
	members[0].sample = first
	members[0].sample.Unstructured = objects[set[0]]
	// What is named comes before what names it, as a webhook may insist.
	slices.Reverse(members[1:])
	return members
}
