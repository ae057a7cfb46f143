package explore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/check/trial"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// A setting is what an instance needs around it before the operator works on it. In the zero setting it is alone, in any namespace.
type setting struct {
	namespace string
	labels    map[string]string
	members   []member
}

// A member is an object of another of the project's kinds.
type member struct {
	kind   *kind
	sample samples.Sample
}

// An attempt is a sample in a setting.
type attempt struct {
	setting
	sample samples.Sample
}

// labelledNamespace is the instances' if their samples give their namespace labels.
const labelledNamespace = "rc-labelled"

// placerOf places the objects of a kind.
func (s setting) placerOf(k *kind) placer { return k.place(s.namespace, s.labels) }

// creation is the history that creates the members and then a sample, or a variant of it. It provides what any of them refers to.
func (s setting) creation(k *kind, sample samples.Sample, contents ...inputs.Content) (h history.History) {
	add := func(companions []*unstructured.Unstructured) {
		for _, o := range companions {
			if name := history.CompanionName(o); h.Objects[name] == nil {
				h = h.Creating(name, o)
			}
		}
	}
	add(s.placerOf(k).Companions(sample, contents...))
	for _, m := range s.members {
		add(s.placerOf(m.kind).Companions(m.sample, m.sample.Object.Object))
	}
	for _, m := range s.members {
		o := s.instance(m.kind, m.sample.Object.Object)
		h = h.Creating(history.MemberName(o), o)
	}
	h.Linger.Duration = k.linger
	return h.Creating(history.Instance, s.instance(k, contents[0]))
}

func (s setting) instance(k *kind, content inputs.Content) *unstructured.Unstructured {
	o := s.placerOf(k).Instance(content)
	k.prune(o)
	return o
}

// String is empty for the zero setting.
func (s setting) String() string {
	var parts []string
	for _, m := range s.members {
		parts = append(parts, article.A(m.kind.name()))
	}
	text := ""
	if parts != nil {
		text = " beside " + strings.Join(parts, " and ")
	}
	switch {
	case s.labels != nil:
		return text + " in a namespace with the labels " + strings.Join(slices.Sorted(maps.Keys(s.labels)), ", ")
	case s.namespace != "":
		return text + " in the namespace " + s.namespace
	}
	return text
}

// ownSetting gives the instances' namespace the labels that a sample's own has in its file.
func ownSetting(all []samples.Sample) setting {
	for _, sample := range all {
		for _, o := range sample.Companions {
			if o.GetKind() == "Namespace" && o.GetName() == sample.GetNamespace() && o.GetLabels() != nil {
				return setting{namespace: labelledNamespace, labels: o.GetLabels()}
			}
		}
	}
	return setting{}
}

// The bounds of the search for a setting.
const maxLabelSets, maxFiles, maxSiblings, maxSets = 4, 2, 6, 8

// attempts lists the settings that may make a kind work, the likeliest first.
// Sets are tried in the operator's own namespace, since some operators serve no other.
func (e *explorer) attempts(k *kind, isTroubled bool) (all []attempt) {
	home := setting{}
	if e.Project.Workload != nil {
		home.namespace = e.Project.Workload.Namespace
	}
	if k.setting.namespace != "" {
		home = k.setting
	}
	if !isTroubled {
		for _, labels := range namespaceLabels(e.Project.Samples) {
			all = append(all, attempt{setting{namespace: labelledNamespace, labels: labels}, *k.base})
		}
	}
	add := func(set []*kind, sample samples.Sample) {
		wired := wire(set, sample)
		all = append(all, attempt{setting{home.namespace, home.labels, wired[1:]}, wired[0].sample})
	}
	for i, set := range setsAround(k, isTroubled) {
		add(set, k.model)
		// The likeliest set gets another chance, as the fault may be the sample's.
		if sound := k.soundSamples(); i == 0 && len(sound) > 1 {
			add(set, sound[1])
		}
	}
	files := 0
	for _, sample := range k.samples {
		if members := e.siblingsOf(k, sample); members != nil && files < maxFiles {
			files++
			all = append(all, attempt{setting{home.namespace, home.labels, members}, sample})
		}
	}
	if !isTroubled && !k.isForeign {
		all = append(all, attempt{home, k.model})
	}
	return all
}

// namespaceLabels lists the different labels that Namespaces have anywhere among the samples.
func namespaceLabels(all []samples.Sample) (found []map[string]string) {
	for _, sample := range all {
		for _, o := range append(slices.Clip(sample.Companions), sample.Object) {
			labels := o.GetLabels()
			maps.DeleteFunc(labels, func(_, value string) bool { return strings.ContainsAny(value, "<>{}$ ") })
			isKnown := slices.ContainsFunc(found, func(other map[string]string) bool { return maps.Equal(other, labels) })
			if o.GetKind() == "Namespace" && len(labels) > 0 && !isKnown && len(found) < maxLabelSets {
				found = append(found, labels)
			}
		}
	}
	return found
}

// siblingsOf returns the objects of other kinds in a sample's file. It is nil if there are too many for them to be one example.
func (e *explorer) siblingsOf(k *kind, sample samples.Sample) (members []member) {
	for _, o := range sample.Siblings {
		i := slices.IndexFunc(e.all, func(other *kind) bool { return other != k && other.defines(o.Unstructured) })
		if i >= 0 {
			members = append(members, member{e.all[i], samples.Sample{Object: o}})
		}
	}
	if len(members) > maxSiblings {
		return nil
	}
	return members
}

// findSetting looks for the least setting in which the operator works on a kind, or works on it without trouble.
// If there is one, it becomes the kind's, and the trial of the base in it is returned.
func (e *explorer) findSetting(ctx context.Context, k *kind, alone fitness) *trial.Trial {
	least := troubled
	if alone == troubled {
		least = working
	}
	try := func(a attempt) *trial.Trial {
		t := k.quickTrial(a.creation(k, a.sample, a.sample.Object.Object), max(k.leastQuiet, limits.Time.ThrottledQuiet))
		t.Checks = e.chosen(isPassive)
		// An attempt may fail in any way, and that is no error of the run.
		if e.cluster.run(ctx, k.name(), t) != nil || t.Errors != nil || !takesPart(t.Record) || fitnessOf(t.Record) < least {
			return nil
		}
		return t
	}
	for _, a := range e.attempts(k, alone == troubled) {
		best := try(a)
		if best == nil {
			continue
		}
		keep := func(smaller attempt) {
			if t := try(smaller); t != nil && fitnessOf(t.Record) >= fitnessOf(best.Record) && kindsOwned(t.Record) >= kindsOwned(best.Record) {
				a, best = smaller, t
			}
		}
		for i := len(a.members) - 1; i >= 0; i-- {
			keep(attempt{setting{a.namespace, a.labels, slices.Delete(slices.Clone(a.members), i, i+1)}, a.sample})
		}
		// The children of a part are its members', so it makes no difference where they are.
		if a.labels == nil && len(a.members) > 0 && !best.Record.IsPart() {
			keep(attempt{setting{members: a.members}, a.sample})
		}
		k.moveTo(a)
		return best
	}
	return nil
}

// takesPart reports whether the instance's creation has made the operator change any object but those of the history.
func takesPart(r execute.Record) bool {
	if r.Birth() < 0 {
		return false
	}
	now := r.Now()
	return len(now.Entities) > 0 || slices.ContainsFunc(now.StepWrites(), func(w trace.Write) bool {
		_, isProduct := now.Product(w.Ref)
		return w.IsWork() && isProduct
	})
}

func kindsOwned(r execute.Record) int {
	resources := sets.New[string]()
	for _, child := range r.Now().OwnChildren() {
		resources.Insert(child.Key.Kind)
	}
	return resources.Len()
}

// moveTo makes an attempt the kind's base, and ties the other samples to its members in the same way.
func (k *kind) moveTo(a attempt) {
	k.setting = a.setting
	if a.labels == nil && a.namespace != "" {
		k.facts.SeesAllNamespaces = false
	}
	if len(a.members) == 0 && a.sample.Unstructured == k.base.Unstructured {
		return
	}
	k.base = &a.sample
	ties := sets.New[string]()
	for _, m := range a.members {
		ties.Insert(m.sample.GetName()).Insert(slices.Collect(maps.Values(m.sample.GetLabels()))...)
	}
	k.samples = slices.Clone(k.samples)
	for i, sample := range k.samples {
		if sample.Unstructured == a.sample.Unstructured || len(a.members) == 0 {
			continue
		}
		content := sample.DeepCopy().Object
		fieldpath.Leaves(inputs.Content{"spec": a.sample.Object.Object["spec"]}, nil, func(at fieldpath.Path, value any) {
			if _, isText := value.(string); isText && ties.Has(fmt.Sprint(value)) {
				content = k.generator(sample).With(content, at, value)
			}
		})
		k.samples[i].Unstructured = &unstructured.Unstructured{Object: content}
		k.samples[i].SetName(a.sample.GetName())
		k.samples[i].SetLabels(a.sample.GetLabels())
	}
}
