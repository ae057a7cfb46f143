package operator

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// healthy reports whether a workload has rolled out its current spec. Any other
// object is healthy once it exists. An error means that it never will be.
func healthy(object *unstructured.Unstructured) (bool, error) {
	number := func(fallback int64, path ...string) int64 {
		if n, found, _ := unstructured.NestedInt64(object.Object, path...); found {
			return n
		}
		return fallback
	}
	status := func(field string) int64 { return number(0, "status", field) }
	// With OnDelete, pods are only updated when someone deletes them.
	updated := func(have, want int64) bool {
		strategy, _, _ := unstructured.NestedString(object.Object, "spec", "updateStrategy", "type")
		return strategy == "OnDelete" || have >= want
	}
	observed := status("observedGeneration") >= object.GetGeneration()
	replicas := number(1, "spec", "replicas")

	switch object.GroupVersionKind().GroupKind().String() {
	case "Deployment.apps":
		return observed && status("updatedReplicas") == replicas && status("replicas") == replicas && status("availableReplicas") >= replicas, nil
	case "StatefulSet.apps":
		heldBack := number(0, "spec", "updateStrategy", "rollingUpdate", "partition")
		return observed && status("readyReplicas") >= replicas && updated(status("updatedReplicas"), replicas-heldBack), nil
	case "DaemonSet.apps":
		nodes := status("desiredNumberScheduled")
		return observed && status("numberAvailable") >= nodes && updated(status("updatedNumberScheduled"), nodes), nil
	case "Job.batch":
		if message, failed := condition(object, "Failed"); failed {
			return false, fmt.Errorf("the Job %s has failed: %s", object.GetName(), message)
		}
		_, complete := condition(object, "Complete")
		return complete, nil
	}
	return true, nil
}

// condition returns the message of a condition, and whether it is true.
func condition(object *unstructured.Unstructured, name string) (string, bool) {
	conditions, _, _ := unstructured.NestedSlice(object.Object, "status", "conditions")
	for _, c := range conditions {
		if c, ok := c.(map[string]any); ok && c["type"] == name && c["status"] == "True" {
			message, _ := c["message"].(string)
			return message, true
		}
	}
	return "", false
}
