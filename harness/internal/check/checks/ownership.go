package checks

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var ownershipCheck = Check{
	Name: "ownership",
	Requirement: "What others have added survives, another controller's object is not taken, " +
		"and nothing is made for an owner that is being deleted. The user's spec is left alone.",
	Passive: true,
	Plan:    func(in Input) []Planned { return slices.Concat(planAdditions(in), planForeign(in), planDying(in)) },
	judge: func(c *Case) Verdict {
		switch {
		case c.Now().Crashed() || c.Now().State == nil || c.Has(history.Inject):
			return Verdict{}
		case slices.ContainsFunc(c.Steps, isAddition):
			return judgeAdditions(c.Record)
		case slices.ContainsFunc(c.Companions(), c.IsForeign):
			return judgeForeign(c.Record)
		case slices.ContainsFunc(c.Steps, func(s history.Step) bool { return s.Held }):
			return judgeDying(c.Record)
		}
		return Verdict{Judged: c.Now().Refusal == nil, Problems: joined(overwrittenSpec(c.Record))}
	},
}

// overwrittenSpec finds a value of the user's that the operator has replaced. To fill in a default or to respell a value is not that.
func overwrittenSpec(r execute.Record) (problems []Problem) {
	now, instance := r.Now(), r.Now().Named[history.Instance].Unversioned()
	for i := now.Start; i < len(now.Writes); i++ {
		if w := now.Writes[i]; !w.IsWork() || w.Subresource != "" || w.Unversioned() != instance {
			continue
		}
		for _, change := range trace.Changes(now.Writes, i) {
			d := snapshot.Changed(snapshot.Key{}, change)
			if d.Path.Under("spec") && d.Got != snapshot.Absent && (noise.Context{Comparison: noise.RoundTrip}).Label(d).Weight != noise.Ignored {
				setting := SettingOf(d.Path.String())
				p := newProblem(setting+" overwritten", "the operator overwrites "+setting,
					fmt.Sprintf("%s was %s, and the operator has set it to %s", d.Path, brief(d.Want), brief(d.Got)))
				// A value of the user's own may be a secret.
				if given, _ := strconv.Unquote(d.Want); inputs.HasMadeUp(given) {
					p.Symptom = Symptom{Expect: Has, Object: now.Writes[i].Ref, Field: jsonPath(d.Path, now.Writes[i].Object()), Text: given}
				}
				problems = append(problems, p.asAdvice().asLasting())
			}
		}
	}
	return problems
}

// added is the key, and the value, of what another manager adds to a child.
const added = "added-by-another"

func isAddition(s history.Step) bool {
	return s.Child != history.Child{} && strings.Contains(fmt.Sprint(s.Patch), added)
}

func planAdditions(in Input) []Planned {
	var steps []history.Step
	for _, child := range keptChildren(in) {
		note := map[string]any{"example.test/" + added: added}
		patch := map[string]any{"metadata": map[string]any{"labels": note, "annotations": note}}
		// OpenShift and older releases of Kubernetes do this, and make another token each time that it is undone.
		if child.Is("serviceaccounts") {
			patch["secrets"] = []any{map[string]any{"name": added}}
		}
		steps = append(steps, history.Step{Verb: history.Patch, Target: history.Instance, Child: child.AsChild(), Patch: patch, Hurry: true})
	}
	if steps == nil {
		return nil
	}
	return []Planned{{History: in.creation().With(steps...).With(reconcileOnce), Aspect: "additions", Rank: 1}}
}

func judgeAdditions(r execute.Record) Verdict {
	var problems []Problem
	for i, step := range r.Steps {
		child, exists := r.Now().Product(r.Frames[i].Target)
		if !isAddition(step) || r.Frames[i].Refusal != nil || !exists {
			continue
		}
		for _, path := range []fieldpath.Path{"metadata.labels", "metadata.annotations", "secrets"} {
			_, wasAdded, _ := unstructured.NestedFieldNoCopy(step.Patch, path.Keys()...)
			value, _, _ := unstructured.NestedFieldNoCopy(child.Content.Object, path.Keys()...)
			if !wasAdded || strings.Contains(fmt.Sprint(value), added) {
				continue
			}
			detail := fmt.Sprintf("%s: what another manager added to %s is gone", nameOf(child.Object), path)
			kept := Symptom{Expect: Has, Object: refOf(child), Field: jsonPath(path), Text: added}
			if path.Under("metadata") {
				// An operator that has to remove its own keys may have chosen to own them all.
				p := newProblem("metadata wiped", "the operator wipes others' labels or annotations", detail)
				problems = append(problems, p.asAdvice().asLasting().seenAs(kept))
				continue
			}
			kind := child.Content.GetKind()
			summary := fmt.Sprintf("the operator wipes what another manager adds to %s of its %s", path, kind)
			p := newProblem(fmt.Sprint(kind, " ", path, " wiped"), summary, detail).asLasting().seenAs(kept)
			p.Witness = r.Without(func(s history.Step) bool { return isAddition(s) && s.Child != step.Child })
			problems = append(problems, p)
		}
	}
	return judged(problems...)
}

// stranger is cluster-scoped, so that it can own any object.
var stranger = &unstructured.Unstructured{Object: map[string]any{
	"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": map[string]any{"name": "another-controller"},
}}

// maxForeign bounds the children of one input whose names are taken beforehand.
const maxForeign = 3

// harmOf ranks the children by what it costs their owner if they are taken. It is zero where that is little.
func harmOf(p execute.Product) int {
	_, hasReplicas, _ := unstructured.NestedInt64(p.Content.Object, "spec", "replicas")
	switch {
	case p.Content.GetGenerateName() != "":
		return 0
	case p.Is("namespaces"), hasReplicas, p.Is("daemonsets.apps"):
		return 2
	case p.Is("secrets"), p.Is("services"):
		return 1
	}
	return 0
}

func planForeign(in Input) (plan []Planned) {
	children := slices.DeleteFunc(keptChildren(in), func(p execute.Product) bool { return harmOf(p) == 0 })
	slices.SortStableFunc(children, func(a, b execute.Product) int { return cmp.Compare(harmOf(b), harmOf(a)) })
	for _, child := range children[:min(len(children), maxForeign)] {
		owner, foreign := history.CompanionName(stranger), foreignCopy(child, in.created().State.Namespace())
		name := history.CompanionName(foreign)
		h := in.History.First(in.Birth()).Creating(owner, stranger).WithObject(name, foreign)
		h = h.With(history.Step{Verb: history.Create, Target: name, Owner: owner}, createIt, history.Step{Verb: history.Delete, Target: name})
		plan = append(plan, Planned{History: h, Aspect: "foreign " + child.Resource.GroupResource().String(), Rank: 3 - harmOf(child)})
	}
	return plan
}

// foreignCopy is an object of a child's name and kind that the operator has reason to change.
func foreignCopy(child execute.Product, namespace string) *unstructured.Unstructured {
	o := history.Respelled(history.AsInput(child.Content), namespace, snapshot.NamespaceMask)
	o.SetLabels(nil)
	o.SetAnnotations(nil)
	spec, _ := o.Object["spec"].(map[string]any)
	// Another controller's workload has Pods of its own. Its selector cannot be changed, which keeps most operators from taking it.
	if child.Resource.Group == "apps" && spec["selector"] != nil {
		labels := map[string]any{"app": stranger.GetName()}
		spec["selector"] = map[string]any{"matchLabels": labels}
		execute.PodTemplate(o)["metadata"] = map[string]any{"labels": maps.Clone(labels)}
	}
	switch {
	case spec["replicas"] != nil:
		spec["replicas"] = int64(0)
	case child.Is("services"):
		o.Object["spec"] = map[string]any{"clusterIP": spec["clusterIP"], "ports": []any{map[string]any{"port": int64(1)}}}
		if spec["clusterIP"] != "None" {
			unstructured.RemoveNestedField(o.Object, "spec", "clusterIP")
		}
	case child.Is("secrets"):
		data, _ := o.Object["data"].(map[string]any)
		for key := range data {
			data[key] = base64.StdEncoding.EncodeToString([]byte("{}"))
		}
	}
	return o
}

func judgeForeign(r execute.Record) Verdict {
	made := slices.IndexFunc(r.Steps, func(s history.Step) bool { return s.Owner != "" })
	ref, kind := r.Frames[made].Target, r.Objects[r.Steps[made].Target].GetKind()
	if refusal := r.Frames[made].Refusal; refusal != nil {
		return notJudged(fmt.Sprintf("another controller's %s was refused: %s", kind, brief(refusal)))
	}
	switch {
	case r.Frames[r.Birth()].Refusal != nil:
		return judged()
	case r.Last().Is(history.Create, history.Instance):
		return judged(taken(r.Now(), ref, kind)...)
	case !r.Last().Is(history.Delete, r.Steps[made].Target):
		return Verdict{}
	}
	// An operator that has not noticed the conflict does not watch such children, which drift tells.
	_, hasOwn := r.Now().Product(ref)
	if hasOwn || len(statements(r.Before().Now())) == 0 || len(statements(r.Now())) == 0 {
		return judged()
	}
	summary := fmt.Sprintf("it does not get its %s once another's of that name is gone", kind)
	p := newProblem(kind+" conflict stays", summary, quoted(statements(r.Now()))...)
	// Many operators do not repeat a write that Kubernetes has called invalid. This one has told the user, who can start it again.
	if len(rejections(r.Before().Now())) > 0 {
		p = p.asAdvice()
	}
	return judged(p.asOmission().seenAs(Symptom{Expect: Exists, Object: ref}))
}

func taken(f *execute.Frame, ref tap.Ref, kind string) (problems []Problem) {
	isStranger := func(owner metav1.OwnerReference) bool { return owner.Name == stranger.GetName() }
	for _, w := range f.StepWrites() {
		if !w.IsWork() || w.Unversioned() != ref.Unversioned() {
			continue
		}
		detail := w.Verb + " of " + w.String()
		if w.Verb == "delete" || w.Subresource == "" && !slices.ContainsFunc(w.Owners, isStranger) {
			kept := Symptom{Expect: Has, Object: ref, Field: "{.metadata.ownerReferences}", Text: stranger.GetName()}
			summary := "the operator takes " + article.A(kind) + " from another controller"
			return []Problem{newProblem(kind+" taken", summary, detail).asLasting().seenAs(kept)}
		}
		if w.Subresource != "status" {
			summary := "the operator changes " + article.A(kind) + " that another controller owns"
			untouched := Symptom{Expect: AsBefore, Object: ref, Field: "{.spec}{.data}{.metadata.labels}"}
			problems = []Problem{newProblem(kind+" changed", summary, detail).asAdvice().asLasting().seenAs(untouched)}
		}
	}
	return problems
}

// planDying holds an owner in its deletion and takes its children away, as a deletion in the foreground does.
func planDying(in Input) (plan []Planned) {
	dying := func(owner history.Child, uid types.UID, aspect string) {
		h := in.creation().With(history.Step{Verb: history.Delete, Target: history.Instance, Child: owner, Held: true})
		// The children that the operator watches come last, as their deletion brings it back for the others too.
		owned := slices.DeleteFunc(in.created().OwnChildren(), func(p execute.Product) bool {
			return controllerIn(p.Content.GetOwnerReferences()) != uid || execute.IsClaim(p.Ref)
		})
		slices.SortStableFunc(owned, func(a, b execute.Product) int { return cmp.Compare(harmOf(a), harmOf(b)) })
		isUnchecked := func(p execute.Product) bool {
			return slices.ContainsFunc(in.unchecked(), func(o execute.Product) bool { return o.Ref == p.Ref })
		}
		if !slices.ContainsFunc(owned, isUnchecked) {
			return
		}
		for i, child := range owned {
			h = h.With(history.Step{Verb: history.Delete, Target: history.Instance, Child: child.AsChild(), Hurry: i < len(owned)-1})
		}
		plan = append(plan, Planned{History: h, Aspect: aspect, Rank: 1})
	}
	if instance := in.created().Instance(); instance != nil {
		dying(history.Child{}, instance.GetUID(), "deletion")
	}
	if children := podOwned(in.created()); children != nil {
		uid := controllerIn(children[0].Content.GetOwnerReferences())
		pod := in.created().Pods[slices.IndexFunc(in.created().Pods, func(p execute.Product) bool { return p.Content.GetUID() == uid })]
		dying(pod.AsChild(), uid, "deletion pods")
	}
	return plan
}

// judgeDying passes over the step in which the deletion begins, since a finalizer may start a Job then.
func judgeDying(r execute.Record) Verdict {
	began := slices.IndexFunc(r.Steps, func(s history.Step) bool { return s.Held })
	if began == len(r.Steps)-1 || r.Frames[began].Refusal != nil {
		return Verdict{}
	}
	before, writes := r.Frames[began-1], r.Now().Writes[r.Frames[began+1].Start:]
	owner := before.Instance()
	if i := slices.IndexFunc(before.Pods, func(p execute.Product) bool { return p.Ref == r.Frames[began].Target }); i >= 0 {
		owner = before.Pods[i].Content
	}
	var problems []Problem
	for _, w := range writes {
		if owner != nil && w.IsWork() && w.Created && controllerIn(w.Owners) == owner.GetUID() {
			p := newProblem("made for a deleted "+owner.GetKind(),
				"the operator makes children for "+article.A(owner.GetKind())+" that is being deleted", "create of "+w.String())
			// A finalizer that has not finished may need the child for its work.
			if isFinalizing(owner, r.Now().Instance()) {
				p = p.asAdvice()
			}
			problems = append(problems, p.asLasting().seenAs(Symptom{Expect: Gone, Object: refOfWrite(w)}))
		}
	}
	return judged(problems...)
}
