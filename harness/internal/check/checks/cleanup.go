package checks

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// doomedNamespace is the one that is deleted with an instance in it.
const doomedNamespace = "rc-deleting"

var cleanupCheck = Check{
	Name:           "cleanup",
	Requirement:    "Background, foreground and namespace deletion all finish, and leave nothing. The same name can then be created again.",
	JudgesVariants: true, AnyTime: true,
	Plan: func(in Input) []Planned {
		foreground := deleteIt
		foreground.Propagation = metav1.DeletePropagationForeground
		plan := []Planned{
			{History: in.creation().With(deleteIt, createIt), Aspect: "background"},
			{History: in.creation().With(foreground, createIt), Aspect: "foreground", Rank: 3},
		}
		if in.SeesAllNamespaces {
			h := in.inNamespace(in.History.First(in.Birth()), doomedNamespace, history.Instance)
			namespace := history.CompanionName(apiclient.Namespace(doomedNamespace))
			plan = append(plan, Planned{History: h.With(history.Step{Verb: history.Delete, Target: namespace}), Aspect: "namespace", Rank: 3})
		}
		return plan
	},
	twins: func(h history.History) []history.History {
		if isRecreation(h) {
			return []history.History{h.First(h.Birth() + 1)}
		}
		return nil
	},
	judge: func(c *Case) Verdict {
		switch step := c.Last(); {
		case c.Now().Refusal != nil:
			return Verdict{}
		case isRecreation(c.History):
			k, reason := c.compare(c.History.First(c.Birth()+1), "when the same name is created again", "the first creation")
			if k == nil {
				return notJudged(reason)
			}
			k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool { return d.Type != snapshot.Missing })
			return judged(k.problems()...)
		case step.Verb == history.Delete && !hasWorkToUndo(c.Before().Now()):
			return inapplicable("the operator has made nothing for the instance, and has given it no finalizer")
		case step.Is(history.Delete, history.Instance):
			return judged(leftovers(c.Now(), map[bool]string{true: "it in the foreground", false: "it"}[step.Propagation != ""])...)
		case step.Is(history.Delete, step.Target) && c.Objects[step.Target].GetKind() == "Namespace":
			return judged(leftovers(c.Now(), "its namespace")...)
		}
		return Verdict{}
	},
}

func hasWorkToUndo(f *execute.Frame) bool {
	return len(f.Children(history.Instance)) > 0 || f.Instance() != nil && len(f.Instance().GetFinalizers()) > 0
}

func isRecreation(h history.History) bool {
	return h.Last().Is(history.Create, history.Instance) && h.Birth() < len(h.Steps)-1
}

// leftovers names the instance if it is still there, and otherwise each kind of child that is.
func leftovers(f *execute.Frame, deleted string) (problems []Problem) {
	if f.Instance() != nil {
		return []Problem{stuck(f.Instance(), deleted)}
	}
	for _, child := range f.Children(history.Instance) {
		kind := child.Content.GetKind()
		p := newProblem(kind+" stays", "deleting "+deleted+" leaves behind: "+kind, nameOf(child.Object)+" is still there")
		if execute.IsClaim(child.Ref) {
			p = p.asAdvice()
		}
		problems = append(problems, p)
	}
	return problems
}

func stuck(instance *unstructured.Unstructured, deleted string) Problem {
	held := fmt.Sprintf("%s %s is still held by %s", instance.GetKind(), instance.GetName(), strings.Join(instance.GetFinalizers(), " and "))
	return newProblem("stuck", "deleting "+deleted+" never finishes", held).asOmission().asMask()
}
