package checks

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// This file makes problems of a comparison's differences.

func (k *comparison) kindOf(resource string) string {
	return cmp.Or(k.Now().State.Kind(resource), k.twin().State.Kind(resource), resource)
}

func (k *comparison) causeOf(d snapshot.Difference) string {
	what := map[snapshot.Type]string{snapshot.Missing: "missing", snapshot.Extra: "stays", snapshot.Number: "number"}[d.Type]
	return k.kindOf(d.Key.Kind) + " " + cmp.Or(what, k.settingOf(d))
}

// settingOf makes one setting of a container that only one side has, and not one of each of its fields.
func (k *comparison) settingOf(d snapshot.Difference) string {
	// Kubernetes keeps this deprecated field equal to its successor.
	if d.Path.Last() == "serviceAccount" && d.Path.Under("**.template.spec") {
		return snapshot.Setting(d.Path) + "Name"
	}
	segments := d.Path.Segments()
	i := slices.IndexFunc(segments, func(s fieldpath.Segment) bool { return s.Name == "containers" || s.Name == "initContainers" })
	if i < 0 || i+1 == len(segments) {
		return snapshot.Setting(d.Path)
	}
	container := fieldpath.Join(segments[:i+2]...)
	for _, f := range []*execute.Frame{k.Now(), k.twin()} {
		if f.State.Items[d.Key][container.Key("name")] == nil {
			return snapshot.Setting(container)
		}
	}
	return snapshot.Setting(d.Path)
}

func (k *comparison) summaryOf(d snapshot.Difference) string {
	switch kind := k.kindOf(d.Key.Kind); {
	case d.Type == snapshot.Missing:
		return fmt.Sprintf("%s is missing %s", article.A(kind), k.after)
	case d.Type != snapshot.Field:
		return fmt.Sprintf("%s is left %s, which %s does not have", article.A(kind), k.after, k.baseline)
	case d.Want == snapshot.Absent:
		return fmt.Sprintf("something stays in %s of the %s %s", k.settingOf(d), kind, k.after)
	default:
		return fmt.Sprintf("%s of the %s is not brought up to date %s", k.settingOf(d), kind, k.after)
	}
}

// maxValue cuts a long value, such as a whole file in a ConfigMap.
const maxValue = 200

func (k *comparison) detailOf(d snapshot.Difference) string {
	d.Got, d.Want = reports.Excerpts(d.Got, d.Want, maxValue)
	return d.Describe(strings.TrimSuffix(k.kindOf(d.Key.Kind)+" "+path.Base("/"+d.Key.Name), " /"), k.baseline)
}

// ownerOf returns the nearest product that controls another, on whichever side has it. A Pod that Kubernetes has made may stand between.
func (k *comparison) ownerOf(key snapshot.Key) (_ snapshot.Key, found bool) {
	for _, f := range []*execute.Frame{k.Now(), k.twin()} {
		i := slices.IndexFunc(f.Products, func(p execute.Product) bool { return p.Key == key })
		if i < 0 {
			continue
		}
		seen := sets.New[types.UID]("")
		for uid := controllerIn(f.Products[i].Content.GetOwnerReferences()); !seen.Has(uid); uid = controllerOf(uid, f.Writes) {
			seen.Insert(uid)
			if owner := slices.IndexFunc(f.Products, func(p execute.Product) bool { return p.Content.GetUID() == uid }); owner >= 0 {
				return f.Products[owner].Key, true
			}
		}
	}
	return key, false
}

func controllerIn(owners []metav1.OwnerReference) types.UID {
	if controller := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: owners}); controller != nil {
		return controller.UID
	}
	return ""
}

func controllerOf(uid types.UID, writes []trace.Write) types.UID {
	if i := slices.IndexFunc(writes, func(w trace.Write) bool { return w.UID == uid }); i >= 0 {
		return controllerIn(writes[i].Owners)
	}
	return ""
}

// rootOf returns the difference that another follows from: that of the highest child above its object, or else itself.
// Such an object is made from its owner, and not from the instance.
func (k *comparison) rootOf(d noise.Labelled) noise.Labelled {
	root, seen := d, sets.New(d.Key)
	for owner, found := k.ownerOf(d.Key); found && !seen.Has(owner); owner, found = k.ownerOf(owner) {
		seen.Insert(owner)
		if i := slices.IndexFunc(k.differences, func(o noise.Labelled) bool { return o.Key == owner && o.Weight <= d.Weight }); i >= 0 {
			root = k.differences[i]
		}
	}
	return root
}

// problems makes one of each cause.
func (k *comparison) problems() (all []Problem) {
	for _, own := range k.differences {
		d := k.rootOf(own)
		p := newProblem(k.causeOf(d.Difference), k.summaryOf(d.Difference), k.detailOf(d.Difference))
		p.Symptom = k.symptomOf(d.Difference)
		if !k.isAbandoned(d.Difference) {
			p = p.asOmission()
		}
		p.Explains = []string{k.causeOf(own.Difference)}
		if own.Type == snapshot.Field {
			p.Explains = append(p.Explains, k.kindOf(own.Key.Kind)+" "+snapshot.Setting(own.Path))
		}
		if d.Weight == noise.Advice || k.keepsCredentials(d.Difference) {
			p = p.asAdvice()
		}
		all = append(all, p)
	}
	return joined(all)
}

// isAbandoned is true of a leftover that no waiting excuses. It has no owner, and the instance no finalizer,
// so it would stay for good if the instance were deleted now.
func (k *comparison) isAbandoned(d snapshot.Difference) bool {
	now := k.Now()
	isUnowned := func(p execute.Product) bool { return p.Key == d.Key && p.Content.GetOwnerReferences() == nil }
	return d.Type == snapshot.Extra && slices.ContainsFunc(now.Products, isUnowned) &&
		now.Instance() != nil && now.Instance().GetFinalizers() == nil
}

// asOne makes a single problem of all the differences, for when they are known to have one cause. It is led by the gravest.
func (k *comparison) asOne() Problem {
	all := k.problems()
	one := all[0].explaining(all[1:]...)
	for _, p := range all[1:] {
		one.Details = firstFew(slices.Concat(one.Details, p.Details[:1]))
	}
	return one
}

// rejectedField finds the field in the apiserver's answer to an invalid object.
var rejectedField = regexp.MustCompile(`is invalid: \[?([a-zA-Z][^\s:]*):`)

// wedge finds that Kubernetes keeps rejecting a write that the twin has not needed. The differences then all follow from that.
func (k *comparison) wedge() (_ Problem, found bool) {
	stuck := slices.DeleteFunc(rejections(k.Now()), func(c diagnose.Complaint) bool {
		return slices.ContainsFunc(rejections(k.twin()), func(other diagnose.Complaint) bool { return other.Kind == c.Kind })
	})
	if len(stuck) == 0 || len(k.differences) == 0 {
		return Problem{}, false
	}
	// A volume cannot shrink. All that an operator can do about that is to say so.
	unexcused := slices.DeleteFunc(slices.Clone(stuck), func(c diagnose.Complaint) bool {
		return c.Kind == "persistentvolumeclaims" && len(statements(k.Now())) > 0
	})
	if len(unexcused) > 0 {
		stuck = unexcused
	}
	first := slices.MinFunc(stuck, func(a, b diagnose.Complaint) int { return strings.Compare(a.Kind, b.Kind) })
	kind := k.kindOf(first.Kind)
	cause := kind + " rejected"
	if m := rejectedField.FindStringSubmatch(first.Message()); m != nil {
		cause += " " + snapshot.Setting(fieldpath.Path(m[1]))
	}
	one := k.asOne()
	summary := fmt.Sprintf("the instance is wedged %s: Kubernetes keeps rejecting the operator's write of %s", k.after, article.A(kind))
	p := newProblem(cause, summary)
	p.Details = append([]string{quotation(first)}, one.Details...)
	p.Explains = append(one.Explains, one.Cause)
	if len(unexcused) == 0 {
		p = p.asAdvice()
	}
	return p.seenAs(one.Symptom), true
}
