package checks

import (
	"fmt"
	"slices"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/engine/oracle"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// reconciles is how often the operator is made to reconcile again. Go walks a small map in its usual order up to seven times in eight.
const reconciles = 20

var (
	reconcileOften = history.Step{Verb: history.Reconcile, Target: history.Instance, Times: reconciles}
	restartIt      = history.Step{Verb: history.Restart}
)

var restartCheck = Check{
	Name:        "restart",
	Requirement: "A restart changes nothing, nor do twenty more reconciles.",
	Plan: func(in Input) []Planned {
		if in.Aspect == "reconciles" {
			return []Planned{{History: in.creation().With(reconcileOften), Aspect: in.Aspect}}
		}
		return []Planned{{History: in.creation().With(reconcileOften, restartIt), Aspect: "restart"}}
	},
	Follow: func(in Input) []Planned {
		if !in.Unordered {
			return nil
		}
		return []Planned{{History: in.creation().With(reconcileOften), Aspect: "reconciles"}}
	},
	judge: func(c *Case) Verdict {
		step, before := c.Last(), c.Before()
		if step.Verb != history.Reconcile && step.Verb != history.Restart {
			return Verdict{}
		}
		if before.Now().Activity == sandbox.Looping {
			return notJudged("the operator does not settle")
		}
		problems := append(unaskedChanges(c.Record), becameUnready(c.Now(), isReady(c.Frames[c.Birth()]), whenOf(step))...)
		problems = append(problems, c.changedEntities(c.Record)...)
		if before.Last().Verb == step.Verb {
			earlier := slices.Concat(unaskedChanges(before), becameUnready(before.Now(), true, ""), c.changedEntities(before))
			return judged(slices.DeleteFunc(problems, func(p Problem) bool {
				return !slices.ContainsFunc(earlier, func(other Problem) bool { return other.Cause == p.Cause })
			})...)
		}
		// A change that comes once may be the late end of the creation.
		for i := range problems {
			problems[i].Tentative, problems[i].Witness = true, c.History.First(c.Birth()+1).With(step, step)
		}
		return judged(problems...)
	},
}

func whenOf(s history.Step) string {
	return map[history.Verb]string{history.Reconcile: "when it only reconciles again", history.Restart: "when it is restarted"}[s.Verb]
}

// unaskedChanges finds the operator's changes to its children in the last step of a record.
// Waiting excuses most of them, as an operator that waits may take its next step at each reconcile, or try a cure.
func unaskedChanges(r execute.Record) (problems []Problem) {
	when, now := whenOf(r.Last()), r.Now()
	children := slices.Concat(r.Before().Now().Children(history.Instance), now.Children(history.Instance))
	for i := now.Start; i < len(now.Writes); i++ {
		w := now.Writes[i]
		isChild := slices.ContainsFunc(children, func(p execute.Product) bool { return p.Unversioned() == w.Unversioned() })
		// What it creates with no owner at its start is its own, such as a webhook's certificate.
		if !w.BySubject() || !w.Changed || !isChild || w.Created && len(w.Owners) == 0 {
			continue
		}
		resource := w.Resource.Resource
		if w.Created || w.Verb == "delete" {
			verb := map[bool]string{true: "creates", false: "deletes"}[w.Created]
			summary := fmt.Sprintf("the operator %s one of the %s %s", verb, resource, when)
			p := newProblem(resource+" "+verb, summary, w.Verb+" of "+w.String()).asOmission()
			return append(problems, p.asLasting().asMask().seenAs(Symptom{Expect: AsBefore, Object: refOfWrite(w), Field: "{.metadata.uid}"}))
		}
		// The first field is named. The others mostly follow from it, as a checksum does.
		if changes := oracle.UnaskedChanges(now.Writes, i); changes != nil {
			d := changes[0]
			detail := fmt.Sprintf("%s, %s: %s, then %s", w.Ref, d.Path, brief(d.Want), brief(d.Got))
			if resource == "secrets" {
				detail = fmt.Sprintf("%s, %s: it gets another value", w.Ref, d.Path)
			}
			summary := fmt.Sprintf("the operator changes %s of one of the %s %s", snapshot.Setting(d.Path), resource, when)
			p := newProblem(resource+" "+snapshot.Setting(d.Path), summary, detail)
			p.Symptom = Symptom{Expect: AsBefore, Object: refOfWrite(w), Field: jsonPath(d.Path, w.Object())}
			p.omission = !onlyReorders(changes)
			problems = append(problems, p.asLasting())
		}
	}
	return problems
}

// onlyReorders reports whether the changes to the first changed setting leave it with the same characters, as a walk over a Go map does.
func onlyReorders(changes []noise.Labelled) bool {
	var before, after []byte
	for _, d := range changes {
		if snapshot.Setting(d.Path) == snapshot.Setting(changes[0].Path) {
			before, after = append(before, d.Want...), append(after, d.Got...)
		}
	}
	slices.Sort(before)
	slices.Sort(after)
	return slices.Equal(before, after)
}
