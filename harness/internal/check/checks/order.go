package checks

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/reports"
)

var orderCheck = Check{
	Name: "order", Aspects: []string{"late", "changed"},
	Requirement: "What the object refers to may be created after it, or changed.",
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		current := p.Current()
		// Kubernetes itself refuses a Pod whose ServiceAccount or class is missing, and takes its time to try again.
		companions := slices.DeleteFunc(p.Companions(), func(o snapshot.Object) bool { return o.Namespace == "" || o.Resource.Resource == "serviceaccounts" })
		if !p.Need(len(companions) > 0, "the object refers to nothing") {
			return nil
		}
		fresh := p.Fresh(current)
		if p.Memory == nil {
			p.Patience *= TimerFactor
		}
		if aspect == "changed" {
			return changeLater(p, companions, fresh)
		}
		differences, reached := p.Compare(fresh, func() {
			p.Clear()
			for _, o := range companions {
				p.Delete(o.Ref, metav1.DeletePropagationBackground)
			}
			p.Create(current)
			p.Settle()
			for _, o := range companions {
				// This is refused if the operator has made one of its own, and then there is nothing to judge.
				p.Create(probe.Input(o.Content))
			}
		})
		after := fmt.Sprintf("when its %s is created later", companions[0].Content.GetKind())
		if differences != nil {
			return comparison{after, fresh, reached}.problems(differences)
		}
		complaints := probe.Await(p, func() []diagnose.Complaint {
			return slices.DeleteFunc(p.Outcome().ComplaintsBeyond(fresh[0]), func(c diagnose.Complaint) bool { return c.Source != diagnose.BadCondition })
		})
		if complaints == nil {
			return nil
		}
		return []finding.Problem{{Cause: "status", Summary: "its status does not recover " + after, Details: quoted(complaints)}}
	},
}

// changeLater gives the companions their data only after the instance has been created with other data.
// A difference is advice, as an operator may mean to read a first password only once.
func changeLater(p *probe.Probe, companions []snapshot.Object, fresh probe.Fresh) []finding.Problem {
	differences, reached := p.Compare(fresh, func() {
		p.Clear()
		restore := p.ChangeData(companions)
		p.Create(p.Current())
		p.Settle()
		restore()
	})
	problems := comparison{fmt.Sprintf("when its %s is changed", companions[0].Content.GetKind()), fresh, reached}.problems(differences)
	for i := range problems {
		problems[i].Level = reports.Advice
	}
	return problems
}
