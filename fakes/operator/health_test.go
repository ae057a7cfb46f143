package operator

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestHealthy(t *testing.T) {
	const deployment, statefulSet, daemonSet = "apiVersion: apps/v1, kind: Deployment", "apiVersion: apps/v1, kind: StatefulSet", "apiVersion: apps/v1, kind: DaemonSet"
	const job = "apiVersion: batch/v1, kind: Job"
	for _, c := range []struct {
		name, kind, spec, status string
		healthy, failed          bool
	}{
		{"rolled out", deployment, "replicas: 2", "observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2", true, false},
		{"status of an older spec", deployment, "replicas: 2", "observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2", false, false},
		{"an old pod remains", deployment, "replicas: 2", "observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2", false, false},
		{"a pod is unavailable", deployment, "replicas: 2", "observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 1", false, false},
		{"scaled to zero", deployment, "replicas: 0", "observedGeneration: 2", true, false},
		{"half updated", statefulSet, "replicas: 2", "observedGeneration: 2, readyReplicas: 2, updatedReplicas: 1", false, false},
		{"updated down to the partition", statefulSet, "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", "observedGeneration: 2, readyReplicas: 2, updatedReplicas: 1", true, false},
		{"updated on delete", statefulSet, "replicas: 2, updateStrategy: {type: OnDelete}", "observedGeneration: 2, readyReplicas: 2", true, false},
		{"on every node", daemonSet, "", "observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 2", true, false},
		{"a node to go", daemonSet, "", "observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 1", false, false},
		{"running", job, "", `conditions: [{type: Failed, status: "False"}]`, false, false},
		{"complete", job, "", `conditions: [{type: Complete, status: "True"}]`, true, false},
		{"failed", job, "", `conditions: [{type: Failed, status: "True"}]`, false, true},
		{"a namesake in another group", "apiVersion: example.test/v1, kind: Job", "", "", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			object := &unstructured.Unstructured{}
			text := "{" + c.kind + ", metadata: {generation: 2}, spec: {" + c.spec + "}, status: {" + c.status + "}}"
			if err := yaml.Unmarshal([]byte(text), &object.Object); err != nil {
				t.Fatal(err)
			}
			if got, err := healthy(object); got != c.healthy || (err != nil) != c.failed {
				t.Errorf("got %v, %v; want healthy %v, failed %v", got, err, c.healthy, c.failed)
			}
		})
	}
}
