package checks

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// cacheLag is how long an operator may go on seeing the status from before its own last write.
const cacheLag = 300 * time.Millisecond

var (
	// A transition time counts whole seconds, so only a reconcile in a later second can move it.
	nextSecond    = history.WaitFor(time.Second)
	reconcileOnce = history.Step{Verb: history.Reconcile, Target: history.Instance}
)

var statusCheck = Check{
	Name: "status",
	Requirement: "observedGeneration catches up, a transition time moves only with a transition, " +
		"and a child that Kubernetes rejects shows in the status or an Event.",
	Passive: true, FixedByRefusal: true, OfParts: true,
	Plan: func(in Input) []Planned {
		if in.Novel != nil {
			return nil
		}
		return []Planned{{History: in.creation().With(nextSecond, reconcileOnce)}}
	},
	Follow: func(in Input) []Planned {
		update := slices.IndexFunc(in.Steps, func(s history.Step) bool { return s.Is(history.Patch, history.Instance) })
		if update < 0 || in.Frames[update].Refusal != nil || !in.IsNew("a slow update") {
			return nil
		}
		return []Planned{{History: in.History.First(update+1).Inserting(update, nextSecond)}}
	},
	judge: func(c *Case) Verdict {
		now := c.Now()
		instance := now.Instance()
		// An operator that is shown an old status cannot know when a condition last changed.
		if c.Has(history.Inject) || now.Crashed() || instance == nil || instance.GetDeletionTimestamp() != nil {
			return Verdict{}
		}
		if !c.IsUndisturbed() || isIncomplete(c.Record) {
			return judged(movedTimes(c.Record)...)
		}
		return judged(slices.Concat(movedTimes(c.Record), laggingGeneration(now), silentRejection(now))...)
	},
}

// movedTimes looks at each two writes to the instance. While it works on an input, the operator may begin a reconcile
// with a status that it has itself replaced since, and that is no bug.
func movedTimes(r execute.Record) []Problem {
	now, instance := r.Now(), r.Now().Named[history.Instance].Unversioned()
	isIdle := r.Last().Verb == history.Reconcile || r.Last().Verb == history.Wait
	var last trace.Write
	for i, w := range now.Writes {
		if w.Unversioned() != instance || !w.Changed || w.Gone {
			continue
		}
		isLate := last.BySubject() && w.Time.Sub(last.Time) > cacheLag
		if i >= now.Start && last.Changed && (!last.BySubject() || isLate) {
			if p, found := needlessTransition(last.Object(), w.Object()); found {
				p.Symptom.Object = now.Named[history.Instance].Ref
				p.Witness = r.Inserting(len(r.Steps)-1, nextSecond)
				if last.BySubject() || r.Birth() == len(r.Steps)-1 {
					p.Tentative, p.Witness = !isIdle, r.With(nextSecond, reconcileOnce)
				}
				return []Problem{p}
			}
		}
		last = w
	}
	return nil
}

func needlessTransition(before, after *unstructured.Unstructured) (_ Problem, found bool) {
	if before == nil || after == nil || before.GetUID() != after.GetUID() {
		return Problem{}, false
	}
	conditions := diagnose.Conditions(after)
	for _, old := range diagnose.Conditions(before) {
		for _, now := range conditions {
			same := old.Type == now.Type && old.Status == now.Status && old.Reason == now.Reason && old.Message == now.Message
			// An operator that keeps a history of conditions adds a like one, and leaves the old one as it is.
			if same && !slices.Contains(conditions, old) && old.LastTransitionTime != now.LastTransitionTime {
				return newProblem("lastTransitionTime", "a condition's lastTransitionTime moves although the condition stays as it was",
					fmt.Sprintf("%s stayed %s, and its time went from %s to %s", now.Type, now.Status, old.LastTransitionTime, now.LastTransitionTime),
				).asLasting().seenAs(Symptom{Expect: AsBefore, Field: jsonPath(transitionTime(now.Type), after)}), true
			}
		}
	}
	return Problem{}, false
}

func transitionTime(condition string) fieldpath.Path {
	return fieldpath.Of("status", "conditions").Item(condition).Key("lastTransitionTime")
}

// laggingGeneration goes by status.observedGeneration, as kstatus does, and by the conditions' only where there is none.
func laggingGeneration(f *execute.Frame) []Problem {
	instance := f.Instance()
	observed, found, _ := unstructured.NestedInt64(instance.Object, "status", "observedGeneration")
	if !found {
		for _, condition := range diagnose.Conditions(instance) {
			observed = max(observed, condition.ObservedGeneration)
		}
	}
	// An operator that has given up on this generation may rightly not have got to the end of it.
	if observed == 0 || observed >= instance.GetGeneration() || len(rejections(f)) > 0 || len(statements(f)) > 0 {
		return nil
	}
	p := newProblem("observedGeneration", "observedGeneration does not catch up",
		fmt.Sprintf("the generation is %d, and the status has observed %d", instance.GetGeneration(), observed))
	p.Symptom = Symptom{Expect: CaughtUp, Object: f.Named[history.Instance].Ref, Field: "{.status..observedGeneration}"}
	return []Problem{p.asOmission()}
}

const silentRejectionCause = "silent rejection"

func silentRejection(f *execute.Frame) []Problem {
	invalid := slices.DeleteFunc(rejections(f), func(c diagnose.Complaint) bool { return c.Code != http.StatusUnprocessableEntity })
	if len(invalid) == 0 || hasSpoken(f) {
		return nil
	}
	summary := "Kubernetes rejects a child, and neither the status nor an Event says so"
	return []Problem{newProblem(silentRejectionCause, summary, quotation(invalid[0])).asAdvice().seenAs(unreported(f, "is invalid"))}
}
