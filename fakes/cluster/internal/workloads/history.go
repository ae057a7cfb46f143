package workloads

import (
	"cmp"
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

const revisionLabel = appsv1.ControllerRevisionHashLabelKey

// revisionData is a ControllerRevision's content: the patch that `kubectl rollout undo` sends.
type revisionData struct {
	Spec struct {
		Template struct {
			Directive string `json:"$patch"`
			corev1.PodTemplateSpec
		} `json:"template"`
	} `json:"spec"`
}

// A history describes the ControllerRevisions of a StatefulSet or DaemonSet.
type history struct {
	owner     metav1.Object
	kind      schema.GroupVersionKind
	hashLabel string
	hash      string // of the present template
	limit     *int32
	current   string // the name of a revision that must stay, though no Pod may have it
}

// recordRevision makes template the newest revision, and drops unused ones past the limit.
func (f *fake) recordRevision(p *control.Pass, h history, template corev1.PodTemplateSpec) error {
	name := suffixed(h.owner.GetName(), h.hash)
	revisions := f.revisions.ChildrenOf(h.owner)
	slices.SortFunc(revisions, func(a, b *appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
	var number int64 = 1
	if len(revisions) > 0 {
		number += revisions[len(revisions)-1].Revision
	}
	switch i := slices.IndexFunc(revisions, func(r *appsv1.ControllerRevision) bool { return r.Name == name }); {
	case i < 0:
		var data revisionData
		data.Spec.Template.Directive, data.Spec.Template.PodTemplateSpec = "replace", template
		raw, err := json.Marshal(data)
		if err != nil {
			return err
		}
		return f.revisions.Create(p, &appsv1.ControllerRevision{
			ObjectMeta: metav1.ObjectMeta{
				Name: name, Labels: control.With(template.Labels, h.hashLabel, h.hash), Annotations: h.owner.GetAnnotations(),
				OwnerReferences: control.OwnedBy(h.owner, h.kind),
			},
			Data: runtime.RawExtension{Raw: raw}, Revision: number,
		})
	case i < len(revisions)-1:
		again := revisions[i].DeepCopy()
		again.Revision = number
		return f.revisions.Update(p, revisions[i], again)
	}

	limit := int(ptr.Deref(h.limit, 10))
	if limit < 0 {
		return nil
	}
	members := f.pods.ControlledBy(h.owner)
	inUse := func(r *appsv1.ControllerRevision) bool {
		// A StatefulSet's Pods carry the revision's name, and a DaemonSet's its hash.
		return r.Name == h.current || slices.ContainsFunc(members, atRevision(r.Name)) || slices.ContainsFunc(members, atRevision(r.Labels[h.hashLabel]))
	}
	past := revisions[:len(revisions)-1]
	surplus := len(past) - limit
	unused := slices.DeleteFunc(past, inUse)
	if h.kind == statefulSetKind { // its limit does not count what is in use
		surplus = len(unused) - limit
	}
	return f.revisions.Delete(p, unused[:min(max(surplus, 0), len(unused))]...)
}

// templateOf returns the template in a ControllerRevision, or nil.
func (f *fake) templateOf(namespace, revision string) *corev1.PodTemplateSpec {
	var data revisionData
	if r := f.revisions.Get(namespace, revision); r == nil || json.Unmarshal(r.Data.Raw, &data) != nil {
		return nil
	}
	return &data.Spec.Template.PodTemplateSpec
}

func atRevision(revision string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Labels[revisionLabel] == revision }
}
