package checks

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

var faultsCheck = Check{
	Name:        "faults",
	Requirement: "Crashes, errors, missed events and stale caches change no outcome.",
	PerWrite:    true,
	Plan: func(in Input) []Planned {
		plan := faultsOfWrites(in, in.First(in.Birth()+1), "")
		plan = append(plan, Planned{History: in.creation().With(deleteIt), Rank: 2, Then: func(clean execute.Record) []Planned {
			return faultsOfWrites(in, clean, "deletion ")
		}})
		if in.Novel == nil {
			// A missed event or an old view matters most if the name has been used before.
			plan = append(plan, Planned{History: in.creation().With(deleteIt, createIt), Rank: 3, Then: faultsOfViews})
		}
		return plan
	},
	Follow: func(in Input) (plan []Planned) {
		for i, step := range in.Steps {
			if !step.Is(history.Patch, history.Instance) || in.Frames[i].Refusal != nil {
				continue
			}
			// Work can be lost only between two writes. Updates that bring the same writes are alike.
			written := writtenBy(in.Frames[i])
			if len(written) > 1 && in.IsNew("update writes "+strings.Join(written, ", ")) {
				update := in.History.First(i).Afresh().With(step)
				plan = append(plan, Planned{History: update, Rank: 2, Then: func(clean execute.Record) []Planned {
					return faultsOfWrites(Input{IsNew: in.IsNew}, clean, "update ")
				}})
			}
		}
		return plan
	},
	twins: func(h history.History) []history.History {
		if h.Last().Verb != history.Recover {
			return nil
		}
		return []history.History{withoutFault(h)}
	},
	judge: judgeFault,
}

var recoverFromIt = history.Step{Verb: history.Recover}

func withoutFault(h history.History) history.History {
	return h.Without(func(s history.Step) bool { return s.Verb == history.Inject || s.Verb == history.Recover })
}

// writtenBy names the operator's changes in a step, without those to a status.
func writtenBy(f *execute.Frame) []string {
	written := sets.New[string]()
	for _, w := range f.StepWrites() {
		if w.IsWork() && w.Subresource == "" {
			written.Insert(fmt.Sprint(w.Resource.GroupResource(), " ", w.Created, " ", w.Gone))
		}
	}
	return sets.List(written)
}

// faultRanks puts the faults in the order of their yield. A 429 is left out, since client-go hides it from the operator.
var faultRanks = map[string]int{"crash": 2, "error 500": 4, "error drop": 7, "error 409": 7, "stale": 4, "stale after": 4, "watch": 7}

// faultsOfWrites plans a crash and the errors at each write of the operator in the last step of a clean run.
func faultsOfWrites(in Input, clean execute.Record, prefix string) []Planned {
	last := len(clean.Steps) - 1
	return planFaults(clean, last, prefix, func(kind string, at fault.Point) bool {
		resource, _, _ := strings.Cut(at.Target, "/")
		isNovel := slices.ContainsFunc(in.Novel, func(p execute.Product) bool { return p.Key.Kind == resource })
		isWanted := (kind == "crash" || kind == "error") && (in.Novel == nil || isNovel)
		return isWanted && (in.IsNew == nil || in.IsNew(prefix+kind+" "+cutBy(at)))
	})
}

// cutBy is the same for two faults that strike the same write and cut off the same work. A status is written again and again
// while Pods come up, so there the number of the write does not count.
func cutBy(at fault.Point) string {
	if strings.HasSuffix(at.Target, "/status") {
		at.Nth = min(at.Nth, 2)
	}
	return fmt.Sprint(at.Variant, " ", at.Target, " ", at.Nth, " before ", at.Remaining)
}

// faultsOfViews plans the missed events and the stale caches of the instance's deletion, and of the creation that follows.
func faultsOfViews(clean execute.Record) []Planned {
	return planFaults(clean, clean.Birth(), "", func(kind string, at fault.Point) bool {
		return (kind == "stale" || kind == "watch") && at.Nth > 1
	})
}

// planFaults plans a history for each wanted fault of a clean run, from the step at an index on.
func planFaults(clean execute.Record, from int, prefix string, wanted func(kind string, at fault.Point) bool) (plan []Planned) {
	if clean.Now().Refusal != nil || clean.Now().State == nil {
		return nil
	}
	writes := clean.Now().Writes[clean.Frames[from].Start:]
	for _, kind := range fault.Kinds() {
		for _, at := range kind.PlanWrites(writes, clean.Now().State.Namespace()) {
			sort := strings.TrimSpace(kind.Name + " " + at.Variant)
			rank, isUseful := faultRanks[sort]
			if !isUseful || !wanted(kind.Name, at) {
				continue
			}
			id := replay.ID{Kind: kind.Name, Point: at}
			inject := history.Step{Verb: history.Inject, Fault: strings.TrimPrefix(id.String(), ":")}
			plan = append(plan, Planned{
				History: clean.Inserting(from, inject).With(recoverFromIt), Rank: rank + int(at.Rank)/2, LastOnly: true,
				Aspect: fmt.Sprintf("%s%s %s %d", prefix, sort, at.Target, at.Nth),
			})
		}
	}
	return plan
}

func judgeFault(c *Case) Verdict {
	now := c.Now()
	if c.Last().Verb != history.Recover {
		return Verdict{}
	}
	if now.Fault == "" {
		return notJudged("the moment for the fault never came")
	}
	k, reason := c.compare(withoutFault(c.History), "after the fault", "a run without it")
	if k == nil {
		return notJudged(reason)
	}
	// Jobs succeed at once here, and so within any fault. What the operator had yet to note about them is then rightly left out.
	isOver := hasFinished(now) && hasFinished(k.twin())
	k.differences = slices.DeleteFunc(k.differences, func(d noise.Labelled) bool { return isOver && d.Type == snapshot.Field })
	var problems []Problem
	switch {
	case now.Instance() != nil && k.twin().Instance() == nil:
		problems = []Problem{stuck(now.Named[history.Instance], "it")}
	case len(k.differences) > 0:
		problems = k.afterFault()
		problems[0] = problems[0].explaining(k.lostStatus()...)
	case !isOver:
		problems = k.lostStatus()
	}
	for i := range problems {
		// A fault is no excuse for any difference: the operator could have created the object rightly.
		problems[i].Level = reports.Bug
	}
	if deletion, found := staleDeletion(c.Record, problems); found {
		problems = []Problem{deletion}
	}
	for i := range problems {
		problems[i].Details = append([]string{now.Fault}, problems[i].Details...)
	}
	return judged(problems...)
}

func faultOf(h history.History) string {
	return h.Steps[slices.IndexFunc(h.Steps, func(s history.Step) bool { return s.Verb == history.Inject })].Fault
}

// afterFault makes one problem of a failed write that is never repeated. An operator that overlooks one mostly overlooks them all.
func (k *comparison) afterFault() []Problem {
	parts := strings.Split(faultOf(k.History), ":")
	first := k.differences[0]
	hasStopped := first.Key.Kind == parts[1] || len(k.Now().Children(history.Instance)) == 0
	if !strings.HasPrefix(parts[0], "error") || first.Type != snapshot.Missing || !hasStopped {
		return k.problems()
	}
	return []Problem{k.asOne().renamed("not retried", "a write that has failed once is not tried again")}
}

// lostStatus finds what the operator notes in the status only when it creates a child, and so never if it is cut off in between.
// Any other difference in a status may rightly tell of the fault.
func (k *comparison) lostStatus() (problems []Problem) {
	if k.Now().Instance() == nil || len(rejections(k.twin())) > 0 {
		return nil
	}
	for _, d := range statesOf(k.twins).Differences(k.Now().State) {
		if d.Key == k.Now().InstanceKey() && d.Got == snapshot.Absent && d.Path.Under("status") && !d.Path.Under("status.conditions") {
			setting := snapshot.Setting(d.Path)
			problems = append(problems, newProblem(setting, "a part of "+setting+" is lost after the fault", k.detailOf(d)).asOmission())
		}
	}
	return problems
}

// staleDeletion finds that the operator, restarted on an old view, has deleted something. It may have made it again, but its data is lost.
// It explains the problems that the fault has left.
func staleDeletion(r execute.Record, left []Problem) (_ Problem, found bool) {
	deletions := slices.DeleteFunc(slices.Clone(r.Now().StepWrites()), func(w trace.Write) bool { return !w.IsWork() || w.Verb != "delete" })
	if len(deletions) == 0 || !strings.HasPrefix(faultOf(r.History), "stale") {
		return Problem{}, false
	}
	summary := "after a restart on an old view, the operator deletes the children of a new instance with the same name"
	harmful := slices.IndexFunc(deletions, func(w trace.Write) bool { return !isBookkeeping(w, r.Now()) })
	p := newProblem("stale deletion", summary, "delete of "+deletions[max(0, harmful)].String()).asCertain().explaining(left...)
	if harmful < 0 && left == nil {
		p = p.asAdvice()
	}
	return p, true
}
