package checks

import (
	"cmp"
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

var cleanupCheck = Check{
	Name: "cleanup", Aspects: []string{"background", "foreground", "namespace"},
	Requirement: "Background, foreground and namespace deletion all finish, and leave nothing. The same name can then be created again.",
	judge: func(p *probe.Probe, aspect string) []finding.Problem {
		if aspect == "namespace" {
			return deleteNamespace(p)
		}
		first, how := p.Outcome(), metav1.DeletePropagationBackground
		if aspect == "foreground" {
			how = metav1.DeletePropagationForeground
		}
		p.Delete(p.Instance, how)
		if problems := probe.Await(p, func() []finding.Problem { return leftovers(p, p.Instance, cmp.Or(aspect, "background")) }); problems != nil {
			return problems
		}
		again, reached := p.Compare(probe.Fresh{first}, func() { p.Create(p.Current()) })
		again = slices.DeleteFunc(again, func(d snapshot.Difference) bool { return d.Type != snapshot.Missing })
		return comparison{"when the same name is created again", probe.Fresh{first}, reached}.problems(again)
	},
}

func deleteNamespace(p *probe.Probe) []finding.Problem {
	if !p.Need(p.SeesAllNamespaces(), "the operator does not watch all namespaces") {
		return nil
	}
	p.Clear()
	namespace, instance := p.CopyToNamespace()
	p.Instance = p.Create(instance)
	p.Settle()
	p.Delete(namespace, metav1.DeletePropagationBackground)
	return probe.Await(p, func() []finding.Problem { return leftovers(p, p.Instance, "namespace") })
}

// leftovers names the instance if it is still there, and otherwise one child of each kind that is.
func leftovers(p *probe.Probe, instance tap.Ref, how string) (problems []finding.Problem) {
	if stuck := stuckDeletion(p, instance, how); stuck != nil {
		return stuck
	}
	return leftoverChildren(p.Children(), cmp.Or(map[string]string{"namespace": "its namespace", "foreground": "it in the foreground"}[how], "it"))
}

func stuckDeletion(p *probe.Probe, instance tap.Ref, how string) []finding.Problem {
	live := p.Get(instance)
	if live == nil {
		return nil
	}
	return []finding.Problem{{
		Cause: "stuck", Summary: fmt.Sprintf("its %s deletion never finishes", how),
		Details: []string{fmt.Sprintf("%s %s is still held by %s", live.GetKind(), live.GetName(), strings.Join(live.GetFinalizers(), " and "))},
	}}
}

// leftoverChildren makes one problem of the claims, and one of all the rest, since those mostly share a cause.
func leftoverChildren(children []snapshot.Object, deleted string) (problems []finding.Problem) {
	for _, claims := range []bool{false, true} {
		kinds, details := sets.New[string](), []string(nil)
		for _, child := range children {
			if probe.IsClaim(child.Ref) == claims {
				kinds.Insert(child.Content.GetKind())
				details = append(details, nameOf(child)+" is still there")
			}
		}
		if details == nil {
			continue
		}
		problem := finding.Problem{Cause: sets.List(kinds)[0] + " stays", Summary: "deleting " + deleted + " leaves behind: " + strings.Join(sets.List(kinds), ", "), Details: details[:min(len(details), finding.MaxDetails)]}
		if claims {
			problem.Level = reports.Advice
		}
		problems = append(problems, problem)
	}
	return problems
}
