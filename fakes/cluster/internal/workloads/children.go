package workloads

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/rand"
)

// maxPods bounds what a mistyped replica count can cost.
const maxPods = 500

// childrenOf returns what owner controls, leaving out what is being deleted.
func childrenOf[T object](t *table[T], owner metav1.Object) []T {
	return slices.DeleteFunc(t.In(owner.GetNamespace()), func(o T) bool {
		return !metav1.IsControlledBy(o, owner) || o.GetDeletionTimestamp() != nil
	})
}

// controllerOf returns the object in t that controls o, or nil.
func controllerOf[T object](t *table[T], o metav1.Object) (owner T) {
	var none T
	if ref := metav1.GetControllerOfNoCopy(o); ref != nil {
		if owner = t.Get(o.GetNamespace(), ref.Name); owner != none && owner.GetUID() == ref.UID {
			return owner
		}
	}
	return none
}

func controlledBy(owner metav1.Object, kind schema.GroupVersionKind) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(owner, kind)}
}

// claim adopts the orphans that match a selector, releases the children that no
// longer do, and returns owner's children.
func claim[O, T object](p *pass, owners *table[O], owner O, kind schema.GroupVersionKind, selector *metav1.LabelSelector, children *table[T]) ([]T, error) {
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, err
	}
	for _, o := range children.In(p.namespace) {
		refs := o.GetOwnerReferences()
		others := func() []metav1.OwnerReference {
			return slices.DeleteFunc(slices.Clone(refs), func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
		}
		switch matches := matcher.Matches(labels.Set(o.GetLabels())); {
		case o.GetDeletionTimestamp() != nil:
		case !matches && metav1.IsControlledBy(o, owner):
			err = children.setOwners(p, o, others())
		case matches && metav1.GetControllerOfNoCopy(o) == nil:
			// The owner's own orphan deletion may be why the child is free.
			if err = stillThere(p, owners, owner); err == nil {
				err = children.setOwners(p, o, append(others(), controlledBy(owner, kind)...))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return childrenOf(children, owner), nil
}

func stillThere[T object](p *pass, t *table[T], o T) error {
	live, err := t.client(p.namespace).Get(p.ctx, o.GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) || err == nil && (live.GetUID() != o.GetUID() || live.GetDeletionTimestamp() != nil) {
		return errOutdated
	}
	return err
}

func newPod(owner metav1.Object, kind schema.GroupVersionKind, template *corev1.PodTemplateSpec) *corev1.Pod {
	template = template.DeepCopy()
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName:    owner.GetName() + "-",
			Labels:          template.Labels,
			Annotations:     template.Annotations,
			Finalizers:      template.Finalizers,
			OwnerReferences: controlledBy(owner, kind),
		},
		Spec: template.Spec,
	}
}

func (p *pass) createPod(pod *corev1.Pod) (err error) {
	if len(p.pods.In(p.namespace)) >= maxPods {
		err = fmt.Errorf("the cluster fakes create at most %d Pods in a namespace", maxPods)
	} else {
		err = p.pods.create(p, pod)
	}
	if err != nil {
		p.refused[pod.OwnerReferences[0].UID] = err
	}
	return err
}

// hashOf returns a digest of an API value that is fit for names and labels.
func hashOf[T any](value T) string {
	digest := fnv.New32a()
	_ = json.NewEncoder(digest).Encode(value) // API types always encode
	return rand.SafeEncodeString(strconv.FormatUint(uint64(digest.Sum32()), 10))
}

// suffixed joins a name and a hash within the length of an object's name.
func suffixed(name, hash string) string {
	const maxName = 253
	return name[:min(len(name), maxName-len(hash)-1)] + "-" + hash
}

func count[T any](items []T, matches func(T) bool) (n int32) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

func conditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
