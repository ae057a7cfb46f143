package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

func withStatus(t *testing.T, status string) *unstructured.Unstructured {
	t.Helper()
	objects, err := manifest.Parse("test", []byte("{apiVersion: v1, kind: Cache, metadata: {name: a}, status: {"+status+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return objects[0].Unstructured
}

func conditionIs(text string) string {
	parts := append(strings.Fields(text), "")
	return fmt.Sprintf("conditions: [{type: %s, status: %q, reason: %q}]", parts[0], parts[1], parts[2])
}

func TestWhatIsAComplaint(t *testing.T) {
	for want, statuses := range map[bool][]string{
		true: {
			conditionIs("Ready False"), conditionIs("Unhealthy True"), conditionIs("NotReady True"), conditionIs("NoErrors False"),
			conditionIs("Progressing False ProgressDeadlineExceeded"), conditionIs("Resized False ShrinkNotSupported"),
			"phase: Failed", "state: error", "phase: Running, message: the size cannot be changed", "error: no room",
		},
		false: {
			conditionIs("UpdateInProgress False"), conditionIs("Unhealthy False"), conditionIs("NotReady False"), conditionIs("Active False"),
			conditionIs("Completed False"), conditionIs("NoErrors True"), conditionIs("FailoverReady True"),
			conditionIs("Upgrading False NoErrors"), "phase: Running, message: all is well", "phase: Pending",
		},
	} {
		for _, status := range statuses {
			var c Complaints
			c.Object(withStatus(t, status))
			if got := c.Ranked(); (len(got) > 0) != want {
				t.Errorf("%s: got %v", status, got)
			}
		}
	}
}

func TestReadiness(t *testing.T) {
	for status, want := range map[string]Readiness{
		"": Unstated, conditionIs("UpdateInProgress False"): Unstated, conditionIs("NotReady False"): Unstated, "phase: Blue": Unstated,
		conditionIs("AllReplicasReady True"): Ready, "ready: true": Ready, "phase: Running": Ready,
		conditionIs("Ready Unknown"): NotReady, conditionIs("Progressing True"): NotReady,
		"ready: false": NotReady, "phase: Pending": NotReady,
		"stage: error": NotReady, "PostgresClusterStatus: Creating": NotReady, "backupStatus: Pending": Unstated,
		`conditions: [{type: PodsReady, status: "True"}, {type: Ready, status: "False"}]`: NotReady,
	} {
		if got, _ := ReadinessOf(withStatus(t, status)); got != want {
			t.Errorf("%s: got %v, want %v", status, got, want)
		}
	}
}

func TestFinished(t *testing.T) {
	for status, want := range map[string]bool{
		"phase: completed": true, "state: Succeeded": true, "status: Done": true, conditionIs("Complete True"): true,
		"phase: Running": false, conditionIs("Complete False"): false, conditionIs("RolloutCompleted True"): false,
	} {
		if SaysFinished(withStatus(t, status)) != want {
			t.Errorf("%s: want %t", status, want)
		}
	}
}
