package applyset

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

const (
	partOfLabel    = "applyset.kubernetes.io/part-of"
	managedByLabel = "app.kubernetes.io/managed-by"
	managedBy      = "configmanagement.gke.io"

	managerAnnotation   = "configsync.gke.io/manager"
	managedAnnotation   = "configmanagement.gke.io/managed"
	inventoryAnnotation = "config.k8s.io/owning-inventory"
	deletionAnnotation  = "client.lifecycle.config.k8s.io/deletion"
)

// right is what a sync may do with a live object that it declares.
type right int

const (
	take    right = iota
	refuse        // it is someone else's
	contest       // it is another RootSync's, and neither outranks the other
)

// rightTo decides by the manager annotation, and by the label only where there
// is none: a member stays a member when somebody edits its label.
func (i identity) rightTo(live *unstructured.Unstructured) right {
	manager, set := live.GetAnnotations()[managerAnnotation], live.GetLabels()[partOfLabel]
	switch {
	case i.owns(live), manager == "" && set == "":
		return take
	case manager == "", !i.isRoot():
		return refuse
	case parseManager(manager).isRoot():
		return contest
	default:
		return take
	}
}

func (i identity) owns(live *unstructured.Unstructured) bool {
	if manager := live.GetAnnotations()[managerAnnotation]; manager != "" {
		return manager == i.manager()
	}
	return live.GetLabels()[partOfLabel] == i.id()
}

// marked returns the object as it is to be applied.
func (i identity) marked(o source.Object, repo, commit string) *unstructured.Unstructured {
	origin, _ := json.Marshal(map[string]string{"repo": repo, "rev": commit})
	u := o.DeepCopy()
	u.SetLabels(labels.Merge(u.GetLabels(), labels.Set{
		partOfLabel:                          i.id(),
		managedByLabel:                       managedBy,
		"configsync.gke.io/declared-version": u.GroupVersionKind().Version,
	}))
	u.SetAnnotations(labels.Merge(u.GetAnnotations(), labels.Set{
		managerAnnotation:                     i.manager(),
		managedAnnotation:                     "enabled",
		inventoryAnnotation:                   i.key().Namespace + "_" + i.name,
		"configsync.gke.io/resource-id":       resourceID(o.Key),
		"configsync.gke.io/git-context":       string(origin),
		"configmanagement.gke.io/token":       commit,
		"configmanagement.gke.io/source-path": o.Path,
	}))
	return u
}

func resourceID(k source.Key) string {
	parts := []string{k.Group, strings.ToLower(k.Kind), k.Namespace, k.Name}
	if k.Namespace == "" {
		parts = []string{k.Group, strings.ToLower(k.Kind), k.Name}
	}
	return strings.Join(parts, "_")
}

// unmark takes off what marked put on. A label of another set stays.
func (i identity) unmark(u *unstructured.Unstructured) {
	without := func(entries map[string]string) map[string]string {
		for key, value := range entries {
			if strings.HasPrefix(key, "configsync.gke.io/") || strings.HasPrefix(key, "configmanagement.gke.io/") ||
				key == inventoryAnnotation || key == managedByLabel && value == managedBy || key == partOfLabel && value == i.id() {
				delete(entries, key)
			}
		}
		return entries
	}
	u.SetLabels(without(u.GetLabels()))
	u.SetAnnotations(without(u.GetAnnotations()))
}

// disabled says that the object is declared only to be left alone.
func disabled(o source.Object) bool {
	return o.GetAnnotations()[managedAnnotation] == "disabled"
}
