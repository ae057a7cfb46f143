package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// setDeletionConditions reports what holds a namespace, in the words that
// Kubernetes uses, because tests and tools match them. It returns whether
// anything changed.
func setDeletionConditions(status *corev1.NamespaceStatus, remaining []object, failure error, now metav1.Time) (changed bool) {
	set := func(kind corev1.NamespaceConditionType, holds corev1.ConditionStatus, reason, message string) {
		i := slices.IndexFunc(status.Conditions, func(c corev1.NamespaceCondition) bool { return c.Type == kind })
		if i < 0 {
			i = len(status.Conditions)
			status.Conditions = append(status.Conditions, corev1.NamespaceCondition{Type: kind})
		}
		c := &status.Conditions[i]
		if c.Status != holds {
			c.LastTransitionTime = now
		}
		changed = changed || c.Status != holds || c.Reason != reason || c.Message != message
		c.Status, c.Reason, c.Message = holds, reason, message
	}
	resources, finalizers := map[string]int{}, map[string]int{}
	for _, o := range remaining {
		resources[o.kind.resource.Resource+"."+o.kind.resource.Group]++
		for _, finalizer := range o.Finalizers {
			finalizers[finalizer]++
		}
	}

	const yes, no = corev1.ConditionTrue, corev1.ConditionFalse
	set(corev1.NamespaceDeletionDiscoveryFailure, no, "ResourcesDiscovered", "All resources successfully discovered")
	set(corev1.NamespaceDeletionGVParsingFailure, no, "ParsedGroupVersions", "All legacy kube types successfully parsed")
	if failure != nil {
		set(corev1.NamespaceDeletionContentFailure, yes, "ContentDeletionFailed", "Failed to delete all resource types: "+failure.Error())
	} else {
		set(corev1.NamespaceDeletionContentFailure, no, "ContentDeleted", "All content successfully deleted, may be waiting on finalization")
	}
	if len(resources) > 0 {
		set(corev1.NamespaceContentRemaining, yes, "SomeResourcesRemain", "Some resources are remaining: "+tally(resources, "has"))
	} else {
		set(corev1.NamespaceContentRemaining, no, "ContentRemoved", "All content successfully removed")
	}
	if len(finalizers) > 0 {
		set(corev1.NamespaceFinalizersRemaining, yes, "SomeFinalizersRemain", "Some content in the namespace has finalizers remaining: "+tally(finalizers, "in"))
	} else {
		set(corev1.NamespaceFinalizersRemaining, no, "ContentHasNoFinalizers", "All content-preserving finalizers finished")
	}
	return changed
}

func tally(counts map[string]int, link string) string {
	var parts []string
	for name, n := range counts {
		parts = append(parts, fmt.Sprintf("%s %s %d resource instances", name, link, n))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}
