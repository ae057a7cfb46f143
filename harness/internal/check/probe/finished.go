package probe

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// NeedUnfinished is Need for a check that expects the operator to go on caring for the instance.
// One that stands for a batch of work ends at once here, and is then rightly left alone.
func (p *Probe) NeedUnfinished() bool {
	finished := saysFinished(p.Get(p.Instance)) && slices.ContainsFunc(p.Children(), func(o snapshot.Object) bool {
		return o.Resource.Resource == "jobs" || o.Resource.Resource == "pods"
	})
	return p.Need(!finished, "the instance has run to its end")
}

var finalState = regexp.MustCompile(`^(Completed?|Succeeded|Finished)$`)

func saysFinished(instance *unstructured.Unstructured) bool {
	if instance == nil {
		return false
	}
	phase, _, _ := unstructured.NestedString(instance.Object, "status", "phase")
	return finalState.MatchString(phase) || slices.ContainsFunc(diagnose.Conditions(instance), func(c diagnose.Condition) bool {
		return c.Status == "True" && finalState.MatchString(c.Type)
	})
}
