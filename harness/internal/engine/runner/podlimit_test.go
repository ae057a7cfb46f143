package runner

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func TestPodLimitIsNamedOnlyIfItWasReached(t *testing.T) {
	pod := tap.Ref{Resource: corev1.SchemeGroupVersion.WithResource("pods"), Namespace: "crowded"}
	created, gone := trace.Write{Ref: pod, Created: true}, trace.Write{Ref: pod, Gone: true}
	nearly := slices.Repeat([]trace.Write{created}, cluster.PodLimit-1)
	binding := trace.Write{Ref: pod, Created: true, Subresource: "binding"}
	if note := podLimitNote(append(slices.Clone(nearly), gone, created, binding)); note != "" {
		t.Errorf("below the limit: %q", note)
	}
	if note := podLimitNote(append(nearly, created, gone)); !strings.Contains(note, "namespace crowded reached 500 Pods") {
		t.Errorf("at the limit: %q", note)
	}
}
