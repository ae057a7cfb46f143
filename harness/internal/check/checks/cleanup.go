package checks

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/project/samples"
)

// doomedNamespace is the one that is deleted with an instance in it.
const doomedNamespace = "rc-deleting"

var cleanupCheck = Check{
	Name:           "cleanup",
	Requirement:    "Background, foreground and namespace deletion all finish, and leave nothing. The same name can then be created again.",
	JudgesVariants: true, AnyTime: true, OfParts: true,
	Plan: planCleanup,
	twins: func(h history.History) []history.History {
		if isRecreation(h) {
			return []history.History{h.First(h.Birth() + 1)}
		}
		return nil
	},
	judge: func(c *Case) Verdict {
		switch step := c.Last(); {
		case c.Now().Refusal != nil && c.Objects[history.Neighbour] != nil && step.Verb == history.Delete:
			return judged() // To refuse the deletion is one way to keep it from getting stuck.
		case c.Now().Refusal != nil || c.Trouble() != "":
			return Verdict{}
		case isRecreation(c.History):
			return judgeRecreation(c)
		case step.Is(history.Delete, history.Instance) && c.IsPart():
			return judged(lingeringPart(c)...)
		case step.Verb == history.Delete && step.Target.IsMember():
			return judged(leftoversOfSet(c)...)
		case step.Verb == history.Delete && !hasWorkToUndo(c.Before().Now()):
			return inapplicable("the operator has made nothing for the instance, and has given it no finalizer")
		case step.Is(history.Delete, history.Instance):
			deleted := map[bool]string{true: "it in the foreground", false: "it"}[step.Propagation != ""]
			problems := append(leftovers(c, c.Now().OwnChildren(), deleted), leftEntities(c.Record, deleted)...)
			if c.Objects[history.Neighbour] != nil && c.Now().Instance() != nil {
				problems[0].Cause, problems[0].Summary = "stuck when nested", "deleting it never finishes while its Namespace has another instance"
			}
			return judged(problems...)
		case step.Is(history.Delete, step.Target) && c.Objects[step.Target].GetKind() == "Namespace":
			return judged(leftovers(c, c.Now().OwnChildren(), "its namespace")...)
		}
		return Verdict{}
	},
}

func planCleanup(in Input) []Planned {
	plan := []Planned{{History: in.creation().With(deleteIt, createIt), Aspect: "background"}}
	if in.IsPart() {
		return plan
	}
	foreground := deleteIt
	foreground.Propagation = metav1.DeletePropagationForeground
	plan = append(plan,
		Planned{History: in.creation().With(foreground, createIt), Aspect: "foreground", Rank: 3},
		Planned{History: in.creation().With(impair(history.SlowGarbage), deleteIt, createIt, healIt), Aspect: "early", Rank: 3},
	)
	members := in.creation().Members()
	if len(members) > 0 {
		h := in.creation()
		for _, member := range members {
			h = h.With(history.Step{Verb: history.Delete, Target: member})
		}
		last := history.Step{Verb: history.Delete, Target: members[len(members)-1]}
		plan = append(plan,
			Planned{History: h.With(deleteIt), Aspect: "members first", Rank: 1},
			Planned{History: h.First(len(h.Steps)-1).With(deleteIt, last), Aspect: "members last", Rank: 1},
		)
	}
	if in.SeesAllNamespaces && len(members) == 0 {
		h := in.inNamespace(in.History.First(in.Birth()), doomedNamespace, history.Instance)
		namespace := history.CompanionName(apiclient.Namespace(doomedNamespace))
		plan = append(plan, Planned{History: h.With(history.Step{Verb: history.Delete, Target: namespace}), Aspect: "namespace", Rank: 3})
	}
	// An instance that makes a Namespace may have another one inside it.
	for _, child := range in.unchecked() {
		if child.Is("namespaces") && in.SeesAllNamespaces {
			inner := in.Objects[history.Instance].DeepCopy()
			inner.SetNamespace(child.Name)
			inner.SetName(neighbourName)
			plan = append(plan, Planned{History: in.creation().Creating(history.Neighbour, inner).With(deleteIt), Aspect: "nested", Rank: 1})
		}
	}
	return plan
}

func judgeRecreation(c *Case) Verdict {
	k, reason := c.compare(c.History.First(c.Birth()+1), "when the same name is created again", "the first creation")
	if k == nil {
		return notJudged(reason)
	}
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool { return d.Type != snapshot.Missing })
	if c.Last().Verb != history.Heal || len(k.differences) == 0 {
		return judged(k.problems()...)
	}
	p := k.asOne()
	p.Cause, p.Summary = "early recreation", "it ends without children if it is created again before the old ones are collected"
	// To find a Job that has prepared the servers, and not to run it again, does no harm. A single run would report another's result.
	if !isSingleRun(k.twin()) && !slices.ContainsFunc(k.differences, func(d noise.Labelled) bool { return d.Key.Kind != "jobs.batch" }) {
		p = p.asAdvice()
	}
	return judged(p)
}

// lingeringPart compares the members' children with what they were before the instance was created.
func lingeringPart(c *Case) []Problem {
	now, alone := c.Now(), c.Frames[max(0, c.Birth()-1)]
	if now.Instance() != nil {
		return []Problem{stuck(now.Named[history.Instance], "it")}
	}
	if alone.State == nil {
		return nil
	}
	k := &comparison{Case: c, twins: []execute.Record{c.First(c.Birth())}, after: "when it is deleted", baseline: "its members' creation"}
	k.differences = c.noise(now).Weigh(snapshot.Baseline{alone.State}.Differences(now.State))
	// To keep a running workload whose configuration has gone may well be meant.
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool { return d.Type != snapshot.Field })
	if len(k.differences) == 0 {
		return nil
	}
	p := k.asOne()
	p.Cause, p.Summary = "lingers", "what it has brought to other objects' children stays when it is deleted"
	return []Problem{p.asAdvice()}
}

// leftoversOfSet judges the children only once the instance and all its members are gone.
func leftoversOfSet(c *Case) []Problem {
	now := c.Now()
	if member, exists := now.Named[c.Last().Target]; exists && len(now.Named) == 1 {
		p := stuck(member, "its "+member.Content.GetKind())
		p.Cause = member.Content.GetKind() + " stuck"
		return []Problem{p}
	}
	if len(now.Named) > 0 {
		return nil
	}
	return leftovers(c, now.Children(history.Instance), "it and its members")
}

func hasWorkToUndo(f *execute.Frame) bool {
	return f.HasMade() || f.Instance() != nil && len(f.Instance().GetFinalizers()) > 0
}

func isRecreation(h history.History) bool {
	return h.Last().Verb == history.Heal || h.Last().Is(history.Create, history.Instance) && h.Birth() < len(h.Steps)-1 && h.Trouble() == ""
}

// leftovers names the instance if it is still there, and otherwise each kind of child that is.
func leftovers(c *Case, children []execute.Product, deleted string) (problems []Problem) {
	if now := c.Now(); now.Instance() != nil {
		p := stuck(now.Named[history.Instance], deleted)
		p.Waits = awaitedPart(c.Record)
		return []Problem{p}
	}
	var meant []Problem
	waits := heldUpBy(c)
	for _, child := range children {
		kind := child.Content.GetKind()
		p := newProblem(kind+" stays", "deleting "+deleted+" leaves behind: "+kind, nameOf(child.Object)+" is still there")
		p.Symptom = Symptom{Expect: Gone, Object: refOf(child)}
		if execute.IsClaim(child.Ref) || guardsData(child, c.Before().Now()) || servesNamespace(child, c.Frames[c.Birth()]) {
			meant = append(meant, p.asAdvice())
		} else {
			p.Waits = waits
			problems = append(problems, p)
		}
	}
	// Problems of one kind are joined at the level of the first.
	return append(problems, meant...)
}

// heldUpBy says what keeps the operator from getting to a deletion, or is empty. With no finalizer, the instance goes while
// the operator's worker may still be in its creation, polling for something that never comes.
func heldUpBy(c *Case) string {
	instance := c.Before().Now().Instance()
	if instance == nil || instance.GetFinalizers() != nil {
		return ""
	}
	return WaitsFor(c.Before(), c.Polls || c.Now().Returned)
}

// awaitedPart names a child of one of the operator's own kinds that is not ready for lack of its operand, or is empty.
// A finalizer that works through such a child sends no request of its own while it waits.
func awaitedPart(r execute.Record) string {
	now := r.Now()
	if !slices.ContainsFunc(r.Frames, ReachesOperand) {
		return ""
	}
	for _, child := range now.OwnChildren() {
		readiness, _ := diagnose.ReadinessOf(child.Content)
		if readiness == diagnose.NotReady && isOfOwnAPI(child.Resource, now) {
			return nameOf(child.Object) + " to become ready"
		}
	}
	return ""
}

// isOfOwnAPI reports whether a resource is in the domain of the instance's API group.
func isOfOwnAPI(resource schema.GroupVersionResource, f *execute.Frame) bool {
	return strings.Contains(resource.Group, ".") && samples.Domain(resource.Group) == samples.Domain(f.Named[history.Instance].Resource.Group)
}

func stuck(o snapshot.Object, deleted string) Problem {
	held := nameOf(o) + " is still held by " + strings.Join(o.Content.GetFinalizers(), " and ")
	return newProblem("stuck", "deleting "+deleted+" never finishes", held).asOmission().asMask().seenAs(Symptom{Expect: Gone, Object: o.Ref})
}
