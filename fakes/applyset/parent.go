package applyset

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const (
	idLabel              = "applyset.kubernetes.io/id"
	toolingAnnotation    = "applyset.kubernetes.io/tooling"
	kindsAnnotation      = "applyset.kubernetes.io/contains-group-kinds"
	namespacesAnnotation = "applyset.kubernetes.io/additional-namespaces"
	membersAnnotation    = "applyset.kubernetes.io/inventory"

	toolName  = "configsync.gke.io"
	finalizer = "configsync.gke.io/reconciler"

	// maxMembersHint is half of what all annotations of an object may take.
	maxMembersHint = 128 << 10
)

func (i identity) parentRef() ref { return ref{i.resource(), i.key().Namespace, i.name} }

// foreign says why the sync object must not be used as a parent, if so.
func (i identity) foreign(parent *unstructured.Unstructured) string {
	if tooling, set := parent.GetAnnotations()[toolingAnnotation]; set {
		if slash := strings.LastIndex(tooling, "/"); slash < 0 || tooling[:slash] != toolName {
			return fmt.Sprintf("%s applyset owned by %s: remove the %s annotation to allow adoption", i.key().Kind, tooling, toolingAnnotation)
		}
	}
	if id, set := parent.GetLabels()[idLabel]; set && id != i.id() {
		return fmt.Sprintf("%s has the ApplySet ID %s where %s belongs: remove the %s label", i.key().Kind, id, i.id(), idLabel)
	}
	return ""
}

// claimParent makes the sync object the parent of these members.
func (p *pass) claimParent(ctx context.Context, members inventory) error {
	kinds, namespaces, names := sets.New[string](), sets.New[string](), sets.New[string]()
	for key := range members {
		kinds.Insert(key.GroupKind().String())
		namespaces.Insert(key.Namespace)
		names.Insert(strings.TrimSuffix(fmt.Sprintf("%s/%s.%s", key.GroupKind(), key.Name, key.Namespace), "."))
	}
	namespaces.Delete("", p.key().Namespace)

	parent := p.parent.DeepCopy()
	annotations := labels.Merge(parent.GetAnnotations(), labels.Set{
		toolingAnnotation:    toolName + "/v1",
		kindsAnnotation:      strings.Join(sets.List(kinds), ","),
		namespacesAnnotation: strings.Join(sets.List(namespaces), ","),
		membersAnnotation:    strings.Join(sets.List(names), ","),
	})
	if namespaces.Len() == 0 {
		delete(annotations, namespacesAnnotation)
	}
	if len(annotations[membersAnnotation]) > maxMembersHint {
		delete(annotations, membersAnnotation) // only a hint, and a partial one would mislead
	}
	parent.SetAnnotations(annotations)
	parent.SetLabels(labels.Merge(parent.GetLabels(), labels.Set{idLabel: p.id()}))
	controllerutil.AddFinalizer(parent, finalizer)
	return p.patchParent(ctx, parent)
}

func (p *pass) releaseParent(ctx context.Context) error {
	parent := p.parent.DeepCopy()
	controllerutil.RemoveFinalizer(parent, finalizer)
	return p.patchParent(ctx, parent)
}

func (p *pass) patchParent(ctx context.Context, changed *unstructured.Unstructured) (err error) {
	if !reflect.DeepEqual(changed, p.parent) {
		p.parent, err = p.patch(ctx, p.parentRef(), p.parent, changed)
	}
	return err
}
