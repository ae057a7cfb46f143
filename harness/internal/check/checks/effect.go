package checks

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

var effectCheck = Check{
	Name:           "effect",
	Requirement:    "A field changes something.",
	JudgesVariants: true, AnyInput: true, AnyTime: true, FixedByRefusal: true,
	twins: bothEnds,
	judge: func(c *Case) Verdict {
		if !c.Last().Is(history.Patch, history.Instance) {
			return Verdict{}
		}
		effect, reason := effectOf(c)
		verdict := Verdict{Judged: effect != reports.NotReached, Effect: effect, Reason: reason}
		switch {
		case c.Field == "":
		case effect == reports.Judged:
			verdict.Held = []string{SettingOf(c.Field)}
			verdict.Problems = droppedLeaves(c)
		case effect == reports.NoEffect:
			p := newProblem(SettingOf(c.Field), c.Field+" changes nothing",
				"the operator makes the same objects, and the same status, with this value as without it")
			p.Witness = c.Afresh().Updating(history.Instance, c.Before().Content(history.Instance))
			verdict.Problems = []Problem{p.asAdvice().asLasting()}
		}
		return verdict
	},
}

// droppedLeaves finds what the operator leaves out of one of Kubernetes' own types, of which it copies other fields one by one.
func droppedLeaves(c *Case) (problems []Problem) {
	for _, end := range bothEnds(c.History) {
		records := c.Twin(end)
		if len(records) == 0 {
			continue
		}
		value, _, _ := unstructured.NestedFieldNoCopy(end.Objects[history.Instance].Object, fieldpath.Path(c.Field).Keys()...)
		fields, _ := value.(map[string]any)
		copied := bestCopy(records[0].Now(), fields)
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			// One field in common may be chance.
			if len(copied) > 1 && !copied.Has(key) && !isAnywhere(records[0].Now(), key, fields[key]) {
				leaf := fieldpath.Path(c.Field).Key(key).String()
				p := newProblem(leaf+" dropped", leaf+" is dropped",
					fmt.Sprintf("the operator copies %s to a child, and not %s", strings.Join(sets.List(copied), " and "), key))
				p.Witness = c.Afresh().Updating(history.Instance, c.Before().Content(history.Instance))
				problems = append(problems, p.asAdvice().asLasting())
			}
		}
	}
	return joined(problems)
}

// bestCopy returns the keys of the fields that the most alike object within a child has too, with the same values.
func bestCopy(f *execute.Frame, fields map[string]any) (best sets.Set[string]) {
	eachObject(f, func(object map[string]any) {
		same := sets.New[string]()
		for key, value := range fields {
			if reflect.DeepEqual(object[key], value) {
				same.Insert(key)
			}
		}
		if same.Len() > best.Len() {
			best = same
		}
	})
	return best
}

// isAnywhere reports whether a child has a field of that name, or the value under another. It may have been merged or respelled.
func isAnywhere(f *execute.Frame, key string, value any) (found bool) {
	text, _ := value.(string)
	eachObject(f, func(object map[string]any) {
		found = found || object[key] != nil
		for _, other := range object {
			own, _ := other.(string)
			found = found || text != "" && strings.Contains(own, text)
		}
	})
	return found
}

// eachObject visits the JSON objects within the children that the operator has made itself.
func eachObject(f *execute.Frame, visit func(map[string]any)) {
	for _, p := range f.Products {
		if p.Creator == tap.Subject {
			fieldpath.Objects(p.Content.Object["spec"], visit)
		}
	}
}

// effectOf says whether the two ends of an update differ in more than the instance's own spec, when each is created afresh.
func effectOf(c *Case) (_ reports.Evidence, reason string) {
	ends := bothEnds(c.History)
	one, other := c.Twin(ends[0]), c.Twin(ends[1])
	if reason := cmp.Or(whyUnusable(one, ends[0], freshCreate), whyUnusable(other, ends[1], freshCreate)); reason != "" {
		return reports.NotReached, reason
	}
	// The end that has been created more often shows which values are random.
	if len(other) > len(one) {
		one, other = other, one
	}
	a, b := one[0].Now(), other[0].Now()
	labeller := c.noise(b)
	isEffect := func(d snapshot.Difference) bool {
		if d.Key == b.InstanceKey() && !d.Path.Under("metadata") {
			return d.Path.Under("status") && !c.Sample.Varies(d.Key, d.Path)
		}
		return labeller.Label(d).Weight != noise.Ignored
	}
	fewer, more := a, b
	if len(a.Children(history.Instance)) > len(b.Children(history.Instance)) {
		fewer, more = b, a
	}
	// That the operator gives up on a value says nothing of what the value would do.
	if reason := stopsShort(fewer, more); reason != "" && len(fewer.Products) < len(more.Products) {
		return reports.NotReached, reason
	}
	if slices.ContainsFunc(statesOf(one).Differences(b.State), isEffect) {
		return reports.Judged, ""
	}
	if len(rejections(a)) > 0 || !a.HasMade() {
		return reports.NotReached, stopsShort(a)
	}
	// A field that names another object has an effect if the operator needs that object, even if it copies nothing from it.
	for i, end := range ends {
		bare, names := withoutReferents(end, ends[1-i])
		if !names {
			continue
		}
		for _, r := range c.Twin(bare) {
			if r.Now().State != nil && slices.ContainsFunc(statesOf(one).Differences(r.Now().State), isEffect) {
				return reports.Judged, ""
			}
		}
	}
	return reports.NoEffect, ""
}

// withoutReferents takes out of a creation the companions that its instance names and another's does not.
func withoutReferents(h, other history.History) (_ history.History, found bool) {
	own := h.Values().Difference(other.Values())
	bare := h.Without(func(s history.Step) bool {
		o := h.Objects[s.Target]
		return !s.Target.IsInstance() && o.GetKind() != "Namespace" && own.HasAny(o.GetName(), o.GetNamespace())
	})
	return bare, len(bare.Steps) < len(h.Steps)
}

// SettingOf is the same for the fields of one setting, such as those of an object below the spec's top.
func SettingOf(field string) string {
	keys := fieldpath.Path(field).Keys()
	return strings.Join(keys[:min(len(keys), 3)], ".")
}
