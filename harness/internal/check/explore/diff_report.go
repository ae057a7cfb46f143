package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/check/contrast"
	"github.com/reconform/reconform/reports"
)

// sumUp fills in the result. cut is set if the run has ended before all was confirmed.
func (d *differ) sumUp(result *reports.Diff, cut error) {
	result.Planned, _ = d.counts()
	result.Compared, result.Objects, result.Values = d.compared, d.objects, d.values
	unconfirmed := d.wanting(baseSide, headSide)
	result.Differences = slices.Concat(d.changedKinds(), d.confirmed(unconfirmed), d.changedWatches())
	if left := result.Planned - result.Compared; left > 0 {
		d.notes.addLimit(fmt.Sprintf("%d inputs were not compared; a larger --budget gets to more", left))
	}
	open := len(unconfirmed) + d.undecided
	if open > 0 {
		d.notes.addLimit(fmt.Sprintf("%d inputs seemed to differ, and could not be run often enough to rule out chance", open))
	}
	var idle []string
	for _, k := range d.kinds {
		if waits := k.waits(); k.isActive && waits != "" {
			d.notes.addLimit(fmt.Sprintf("what the operator would go on to do for %s is not compared, as it waits for %s", article.A(k.name()), waits))
		} else if !k.isActive && !k.isIgnored {
			idle = append(idle, k.name()+": "+cmp.Or(k.note, "the budget ran out"))
			d.notes.addLimit("the base makes nothing to compare for " + idle[len(idle)-1])
		}
	}
	for _, text := range d.notes.errors {
		d.notes.addLimit("an error: " + text)
	}
	result.Limits = d.notes.limits
	switch {
	case cut != nil && !errors.Is(cut, errOvertime):
		result.Incomplete = cut.Error()
	case result.Differences != nil:
	case d.lost != nil:
		result.Incomplete = d.lost.Error()
	case open > 0:
		result.Incomplete = "some inputs seemed to differ, and that was neither confirmed nor refuted"
	case !slices.ContainsFunc(d.kinds, func(k *kind) bool { return k.isActive }):
		result.Incomplete = "no sample makes the operator do anything; give one with --sample, or what it needs with --install, --env or --arg"
	case d.compared == 0 || d.notes.failures > d.compared:
		result.Incomplete = "too few inputs could be run on both versions"
	}
}

// confirmed makes one entry of the differences in one object that have the same least input, and that as many inputs show.
func (d *differ) confirmed(unconfirmed []*input) (all []reports.Difference) {
	type entry struct {
		impact       reports.Impact
		object       string
		input        *input
		step, inputs int
	}
	shown, places := d.shown(), map[entry]int{}
	for _, in := range d.inputs {
		for _, found := range in.differences {
			list := shown[found.ID]
			if list == nil || list[0].input != in || slices.Contains(unconfirmed, in) {
				continue
			}
			inputs := max(1, len(slices.DeleteFunc(slices.Clone(list), func(s showing) bool { return s.input.isNarrowed })))
			key := entry{found.Impact, found.Object, in, found.Step, inputs}
			if _, isThere := places[key]; !isThere {
				places[key] = len(all)
				steps := in.First(in.Birth() + found.Step + 1).Story(in.kind.sampleFiles(d.Project.Dir))
				all = append(all, reports.Difference{
					Impact: found.Impact, Object: shortened([]string{found.Object})[0], Steps: shortened(steps), Inputs: inputs,
				})
			}
			one := &all[places[key]]
			one.Changes = append(one.Changes, found.Changes...)
			// What a new field does is what a reviewer wants to know of it.
			if sample := d.samples[in.kind]; found.Impact == reports.Accepts && found.Step == 0 && sample != nil && len(sample.runs[headSide]) > 0 {
				one.Changes = append(one.Changes, contrast.Effect(sample.runs[headSide], in.runs[headSide], in.History)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b reports.Difference) int {
		return cmp.Or(b.Inputs-a.Inputs, strings.Compare(a.Object, b.Object), strings.Compare(a.Changes[0].String(), b.Changes[0].String()))
	})
	return all
}

// changedKinds names the kinds that only the head has. One that only the base has shows by its inputs, which are now refused.
func (d *differ) changedKinds() (all []reports.Difference) {
	for _, k := range d.others {
		isOld := slices.ContainsFunc(d.all, func(old *kind) bool { return d.counterpart(old) == k })
		if !isOld && !k.isForeign && d.Kinds == nil {
			change := reports.Change{New: "the whole kind, which `reconform check` can try"}
			all = append(all, reports.Difference{Impact: reports.Accepts, Object: k.name() + "." + k.crd.Spec.Group, Changes: []reports.Change{change}})
		}
	}
	return all
}

// changedWatches compares the informers, which belong to no one input. Some start only when an input needs them.
func (d *differ) changedWatches() []reports.Difference {
	watches := func(s side) sets.Set[string] {
		return sets.New(slices.DeleteFunc(d.used[s].UnsortedList(), func(rule string) bool { return !contrast.IsWatch(rule) })...)
	}
	var changes []reports.Change
	for _, rule := range sets.List(watches(headSide).Difference(watches(baseSide))) {
		changes = append(changes, reports.Change{New: rule})
	}
	for _, rule := range sets.List(watches(baseSide).Difference(watches(headSide))) {
		if planned, _ := d.counts(); d.compared == planned {
			changes = append(changes, reports.Change{Old: rule})
		}
	}
	if changes == nil {
		return nil
	}
	return []reports.Difference{{Impact: reports.Permissions, Object: "the operator", Changes: changes}}
}
