package checks

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/reports"
)

// TimerFactor lengthens the patience of the checks for drift and order, as many operators see to those only when a timer brings them back.
const TimerFactor = 3

// neverRemade are children that an operator rightly makes only once: a job has run, and a claim's data cannot be brought back.
var neverRemade = []string{"jobs", "persistentvolumeclaims"}

var driftCheck = Check{
	Name: "drift", Aspects: []string{"delete", "edit"}, narrows: []string{"delete", "edit"},
	Requirement: "A deleted child comes back, and a field that the operator sets is put back.",
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		p.NeedUnfinished()
		action, only, _ := strings.Cut(aspect, " ")
		disturb, patience := deleteChild, p.Patience
		if action == "edit" {
			disturb = editChild
		}
		// One child of each resource is tried by itself, as the reconcile that one brings about would mend them all.
		p.Patience = min(patience, 2*p.Quiet)
		tried, unmended := sets.New[string](), []snapshot.Object(nil)
		for _, child := range p.Children() {
			resource := child.Resource.GroupResource().String()
			if child.Creator != tap.Subject || tried.Has(resource) || slices.Contains(neverRemade, child.Resource.Resource) || only != "" && !slices.Contains(strings.Split(only, ","), resource) {
				continue
			}
			if tried.Insert(resource); probe.Await(p, disturb(p, child)) != nil {
				unmended = append(unmended, child)
			}
		}
		if !p.Need(len(tried) > 0 || only != "", "the operator makes no children") || unmended == nil {
			return nil
		}
		if p.Patience = patience; p.Memory == nil {
			p.Patience *= TimerFactor
		}
		return awaitTimer(p, action, unmended, disturb)
	},
}

// A disturbance does something to a child, and returns the function that says whether it is still so.
type disturbance func(*probe.Probe, snapshot.Object) (look func() []finding.Problem)

// awaitTimer disturbs all the children that the operator has not seen to at once, and makes one problem of those that it then leaves so.
func awaitTimer(p *probe.Probe, action string, children []snapshot.Object, disturb disturbance) []finding.Problem {
	slices.SortFunc(children, func(a, b snapshot.Object) int { return strings.Compare(nameOf(a), nameOf(b)) })
	var looks []func() []finding.Problem
	var resources []string
	for _, child := range children {
		looks, resources = append(looks, disturb(p, child)), append(resources, child.Resource.GroupResource().String())
	}
	found := probe.Await(p, func() (all []finding.Problem) {
		for _, look := range looks {
			all = append(all, look()...)
		}
		return all
	})
	if found == nil {
		return nil
	}
	first := found[0]
	for _, other := range found[1:] {
		first.Also, first.Details = append(first.Also, other.Cause), append(first.Details, other.Details...)
	}
	first.Aspect = action + " " + strings.Join(resources, ",")
	return []finding.Problem{first}
}

func deleteChild(p *probe.Probe, child snapshot.Object) func() []finding.Problem {
	// A child with a generated name comes back under another.
	others := func() (n int) {
		for _, other := range p.Children() {
			n += rank(other.Resource == child.Resource && other.Ref != child.Ref && other.Content.GetDeletionTimestamp() == nil)
		}
		return n
	}
	before := others()
	p.Delete(child.Ref, metav1.DeletePropagationBackground)
	return func() []finding.Problem {
		if again := p.Get(child.Ref); again != nil && again.GetDeletionTimestamp() == nil || others() > before {
			return nil
		}
		kind := child.Content.GetKind()
		return []finding.Problem{{
			Cause: kind + " deleted", Summary: fmt.Sprintf("a %s that is deleted does not come back", kind),
			Details: []string{fmt.Sprintf("%s was deleted, and is still missing after %s", nameOf(child), p.Patience)},
		}}
	}
}

func editChild(p *probe.Probe, child snapshot.Object) func() []finding.Problem {
	field := p.Tamper(child.Ref)
	return func() []finding.Problem {
		if now := p.Get(child.Ref); field == nil || now == nil || !strings.Contains(fmt.Sprint(now.Object[field[0]]), probe.Drifted) {
			return nil
		}
		kind, at := child.Content.GetKind(), strings.Join(field, ".")
		return []finding.Problem{{
			Level: reports.Advice, Cause: kind + " edited", Summary: fmt.Sprintf("an edit to %s of a %s is not undone", at, kind),
			Details: []string{fmt.Sprintf("%s, %s: a value was changed to %q, and is still that after %s", nameOf(child), at, probe.Drifted, p.Patience)},
		}}
	}
}
