package checks

import (
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// This file is the part of update that deletes a Pod in mid-rollout.

// planPodLoss is for an operator that follows Pods. One that makes children for each Pod gets it for every update that rolls out.
func planPodLoss(in Input) []Planned {
	pods := in.created().Pods
	if in.Update.Steps == nil || pods == nil || !rollsOut(in.Record) {
		return nil
	}
	behaviour := "a Pod that is lost in a rollout"
	if podOwned(in.created()) != nil {
		behaviour += " of " + SettingOf(in.Field)
	}
	if !in.IsNew(behaviour) {
		return nil
	}
	// A StatefulSet gets to its first Pod last.
	first := slices.MinFunc(pods, func(a, b execute.Product) int { return strings.Compare(a.Name, b.Name) })
	h := inStuckRollout(in.Update).With(history.Step{Verb: history.Delete, Target: history.Instance, Child: first.AsChild()}, healIt)
	return []Planned{{History: h, Aspect: "rollout", Rank: 1}}
}

// podOwned returns the children whose controller is a Pod.
func podOwned(f *execute.Frame) (children []execute.Product) {
	for _, child := range f.OwnChildren() {
		uid := controllerIn(child.Content.GetOwnerReferences())
		if slices.ContainsFunc(f.Pods, func(pod execute.Product) bool { return pod.Content.GetUID() == uid }) {
			children = append(children, child)
		}
	}
	return children
}

func isInRollout(h history.History) bool {
	return h.Has(history.Patch) && (h.Last().Verb == history.Heal || h.Last().Verb == history.Delete && h.Trouble() != "")
}

func judgeRollout(c *Case) Verdict {
	if c.Now().Refusal != nil {
		return Verdict{}
	}
	k, reason := c.compare(c.Afresh(), "after an update in which a Pod is lost", freshCreate)
	switch {
	case k == nil:
		return notJudged(reason)
	case c.Last().Verb != history.Heal:
		return judged(k.mixtures()...)
	}
	// What a plain update fails to do is found without a lost Pod.
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool { return d.Type != snapshot.Missing })
	return judged(k.problems()...)
}

// mixtures finds a child that was made again for the new Pod, and is neither as it was nor as a fresh create makes it.
func (k *comparison) mixtures() (problems []Problem) {
	before, now := k.Before().Now(), k.Now()
	fromOld := k.noise(now).Weigh(snapshot.Baseline{before.State}.Differences(now.State))
	for _, child := range podOwned(now) {
		isAbout := func(d noise.Labelled) bool { return d.Key == child.Key && d.Type == snapshot.Field }
		isRemade := slices.ContainsFunc(before.Products, func(p execute.Product) bool { return p.Key == child.Key && p.UID != child.UID })
		changed, stale := slices.IndexFunc(fromOld, isAbout), slices.IndexFunc(k.differences, isAbout)
		if !isRemade || changed < 0 || stale < 0 {
			continue
		}
		kind := child.Content.GetKind()
		problems = append(problems, newProblem(kind+" mixed",
			article.A(kind)+" that is made again in mid-rollout mixes the old spec and the new",
			fromOld[changed].Describe(nameOf(child.Object), "the update alone"), k.detailOf(k.differences[stale].Difference)).asLasting())
	}
	return problems
}
