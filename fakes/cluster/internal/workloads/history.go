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

// A history is the ControllerRevisions of a StatefulSet or DaemonSet.
type history struct {
	owner     metav1.Object
	kind      schema.GroupVersionKind
	revisions []*appsv1.ControllerRevision
	limit     *int32
	inUse     string // the name of a revision that must stay
}

// recordRevision makes template the newest revision, and drops those past the limit.
func (p *pass) recordRevision(h history, template corev1.PodTemplateSpec) error {
	hash := hashOf(template)
	name := suffixed(h.owner.GetName(), hash)
	slices.SortFunc(h.revisions, func(a, b *appsv1.ControllerRevision) int { return cmp.Compare(a.Revision, b.Revision) })
	var number int64 = 1
	if len(h.revisions) > 0 {
		number += h.revisions[len(h.revisions)-1].Revision
	}
	switch i := slices.IndexFunc(h.revisions, func(r *appsv1.ControllerRevision) bool { return r.Name == name }); {
	case i < 0:
		var data revisionData
		data.Spec.Template.Directive, data.Spec.Template.PodTemplateSpec = "replace", template
		raw, err := json.Marshal(data)
		if err != nil {
			return err
		}
		return p.revisions.create(p, &appsv1.ControllerRevision{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: with(template.Labels, revisionLabel, hash), OwnerReferences: controlledBy(h.owner, h.kind)},
			Data:       runtime.RawExtension{Raw: raw}, Revision: number,
		})
	case i < len(h.revisions)-1:
		again := h.revisions[i].DeepCopy()
		again.Revision = number
		return p.revisions.update(p, again)
	}
	past := slices.DeleteFunc(h.revisions, func(r *appsv1.ControllerRevision) bool { return r.Name == name || r.Name == h.inUse })
	return p.revisions.delete(p, past[:max(len(past)-int(max(ptr.Deref(h.limit, 10), 0)), 0)]...)
}

// templateOf returns the template in a ControllerRevision, or nil.
func (p *pass) templateOf(revision string) *corev1.PodTemplateSpec {
	var data revisionData
	if r := p.revisions.Get(p.namespace, revision); r == nil || json.Unmarshal(r.Data.Raw, &data) != nil {
		return nil
	}
	return &data.Spec.Template.PodTemplateSpec
}

func atRevision(revision string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Labels[revisionLabel] == revision }
}
