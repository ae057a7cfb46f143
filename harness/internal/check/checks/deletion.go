package checks

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// deletion is the aspect of the faults check that strikes at the operator's writes while it cleans up.
const deletion = "deletion"

// injureDeletion finds what a deletion leaves only after a fault. An operator that cleans up without a finalizer never comes back to that.
// only, if set, names the one fault to try, as in "crash clusterroles.rbac.authorization.k8s.io 1".
func injureDeletion(p *probe.Probe, only string) []finding.Problem {
	p.Settle()
	current, mark := p.Current(), p.Sandbox.Trace.Len()
	p.Delete(p.Instance, metav1.DeletePropagationBackground)
	p.Settle()
	writes, usual := p.Sandbox.Trace.Since(mark), p.Children()
	if !p.Need(p.Get(p.Instance) == nil, "the deletion does not finish even without a fault") {
		return nil
	}
	remains := func() []finding.Problem {
		if stuck := stuckDeletion(p, p.Instance, "background"); stuck != nil {
			return stuck
		}
		return leftoverChildren(slices.DeleteFunc(p.Children(), func(o snapshot.Object) bool {
			return slices.ContainsFunc(usual, func(other snapshot.Object) bool { return other.Resource == o.Resource })
		}), "it")
	}
	for _, kind := range fault.Kinds() {
		// The other errors end as a 500 or a crash does.
		points := slices.DeleteFunc(kind.PlanWrites(writes, p.Sandbox.Namespace), func(at fault.Point) bool {
			return kind.Name != "crash" && at.Variant != "500" || only != "" && only != kind.Name+" "+pointName(at)
		})
		for _, at := range points[:min(len(points), maxPoints/2)] {
			p.Recreate(current)
			injected := kind.Inject(p.Sandbox, at, max(p.Patience, limits.Time.Hold))
			p.Delete(p.Instance, metav1.DeletePropagationBackground)
			problems := probe.Await(p, remains)
			if p.Sandbox.Detach(injected); problems != nil && injected.Describe() != "" {
				found := problems[0]
				found.Aspect = strings.Join([]string{deletion, kind.Name, pointName(at)}, " ")
				found.Summary, found.Details = "after a fault, "+found.Summary, append([]string{describe(injected)}, found.Details...)
				return []finding.Problem{found}
			}
		}
	}
	return nil
}
