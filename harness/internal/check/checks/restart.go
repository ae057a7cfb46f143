package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/checks/difference"
	"github.com/reconform/reconform/harness/internal/check/checks/finding"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// reconciles is how often the operator is made to look again. A map of two keys comes out in one order that often once in ten tries or so.
const reconciles = 20

// ReconcilesOnly is the aspect of the restart check that leaves the restart out.
const ReconcilesOnly = "reconciles"

var restartCheck = Check{
	Name: "restart", Aspects: []string{"restart"},
	Requirement: "A restart changes nothing, nor do twenty more reconciles.",
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		if !p.Need(p.Settle(), "the operator does not go quiet") {
			return nil
		}
		first := disturb(p, aspect)
		if first == nil || p.Memory != nil {
			return first
		}
		// A change that comes once may be the late end of the creation.
		return slices.DeleteFunc(disturb(p, aspect), func(again finding.Problem) bool { return again.Cause != first[0].Cause })
	},
}

func disturb(p *probe.Probe, aspect string) []finding.Problem {
	p.Settle()
	mark, targets, after := p.Sandbox.Trace.Len(), []tap.Ref{p.Instance}, "when it only reconciles again"
	// An operator may ignore a write to the instance that leaves its spec alone, and still heed one to a child.
	for _, child := range p.Children() {
		if len(targets) == 1 && child.Creator == tap.Subject && metav1.GetControllerOf(child.Content) != nil {
			targets = append(targets, child.Ref)
		}
	}
	changes := func() []finding.Problem { return unaskedChanges(p.Sandbox.Trace.Writes(), mark, p.IsInstance, after) }
	for i := range reconciles {
		p.Nudge(targets[i%len(targets)])
		if p.Sandbox.Gate.Settle(p.Context(), 0, limits.Time.Hold); changes() != nil {
			break
		}
	}
	if changes() == nil {
		p.Settle()
	}
	if problems := changes(); problems != nil || aspect == ReconcilesOnly {
		for i := range problems {
			problems[i].Aspect = ReconcilesOnly
		}
		return problems
	}
	p.Restart()
	p.Settle()
	return unaskedChanges(p.Sandbox.Trace.Writes(), mark, p.IsInstance, "when it is restarted")
}

// unaskedChanges finds the operator's first change, from the write at mark on, to a child that it had made before.
func unaskedChanges(writes []trace.Write, mark int, isInstance func(tap.Ref) bool, when string) []finding.Problem {
	children := map[tap.Ref]bool{}
	for i, w := range writes {
		if i < mark && w.Created && w.BySubject() {
			children[w.Unversioned()] = true
		}
		if i < mark || !w.BySubject() || !w.Changed || w.IsEvent() || isInstance(w.Ref) || !children[w.Unversioned()] && (!w.Created || len(w.Owners) == 0) {
			continue
		}
		kind := w.Resource.Resource
		if w.Created || w.Verb == "delete" {
			verb := map[bool]string{true: "creates", false: "deletes"}[w.Created]
			return []finding.Problem{{Cause: kind + " " + verb, Summary: fmt.Sprintf("the operator %s one of the %s %s", verb, kind, when), Details: []string{w.Verb + " of " + w.String()}}}
		}
		for _, change := range trace.Changes(writes, i) {
			// A time in a Pod's template rolls the workload out. Anywhere else it is a note.
			if strings.HasPrefix(change.Path, "status.") || snapshot.IsTime(change.To) && !strings.Contains(change.Path, "template.") {
				continue
			}
			detail := fmt.Sprintf("%s, %s: %.200s, then %.200s", w.Ref, change.Path, cmp.Or(change.From, snapshot.Absent), cmp.Or(change.To, snapshot.Absent))
			if kind == "secrets" {
				detail = fmt.Sprintf("%s, %s: it gets another value", w.Ref, change.Path)
			}
			return []finding.Problem{{Cause: kind + " " + difference.Field(change.Path), Summary: fmt.Sprintf("the operator changes %s of one of the %s %s", difference.Field(change.Path), kind, when), Details: []string{detail}}}
		}
	}
	return nil
}
