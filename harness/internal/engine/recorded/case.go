package recorded

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/engine/casefile"
)

// Case is the recording as a kuttl case, which fails for as long as the fault makes a difference.
// fault is as in a Replay object. The case ends with lastStep or, if that is empty, has all steps.
func (r *Recorder) Case(fault, lastStep string, patience time.Duration) casefile.Case {
	spec := v1alpha1.ReplaySpec{Fault: fault, Patience: metav1.Duration{Duration: patience}}
	for i, request := range r.script.Requests {
		spec.Requests = append(spec.Requests, request)
		if r.script.step(i) == lastStep {
			break
		}
	}
	want := v1alpha1.ReplayStatus{Verdict: v1alpha1.Holds}
	return casefile.Case{Files: map[string][]any{
		"01-replay.yaml": {casefile.HarnessObject("Replay", "replay", "spec", spec)},
		"01-assert.yaml": {casefile.AssertOnce(), casefile.HarnessObject("Replay", "replay", "status", want)},
	}}
}
